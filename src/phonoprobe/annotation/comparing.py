"""Agreement between the model, Praat and each listener."""

import itertools
from typing import Any

import pandas as pd

from phonoprobe.annotation.labels import Labels, describe
from phonoprobe.annotation.listening.store import Segments, listeners_of
from phonoprobe.stats.agreement import agreement

_COLUMNS = ["first", "second", "blind", "label", "n", "agreement", "kappa"]


def compare(labels: Labels) -> pd.DataFrame:
    """Prefilled and blind judgements are kept apart: seeing the model's answer draws a listener toward it."""

    def described(segments: Segments) -> dict[str, Any]:
        return {"transcription": segments and tuple(segments), **describe(labels.language, segments)}

    model = {row["audio"]: described(row["segments"]) for row in labels.rows}
    checked = [name for name in labels.language.labels if f"praat_{name}" in labels.rows[0]]
    rows = [
        {"first": "model", "second": "Praat", "label": name}
        | agreement((model[row["audio"]][name], row[f"praat_{name}"]) for row in labels.rows)
        for name in checked
    ]
    judges = [("model", {code: (values, True) for code, values in model.items()})] + [
        (name, {code: (described(one.segments), one.blind) for code, one in heard.items() if code in model})
        for name, heard in listeners_of(labels.folder, labels.path).items()
    ]
    for (first, ones), (second, others) in itertools.combinations(judges, 2):
        for blind in (True, False):
            shared = [
                code for code in ones if code in others and (ones[code][1] and others[code][1]) == blind
            ]
            for name in ones[shared[0]][0] if shared else ():
                measures = agreement((ones[code][0][name], others[code][0][name]) for code in shared)
                rows.append(
                    {"first": first, "second": second, "blind": int(blind), "label": name, **measures}
                )
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"blind": "Int64"})
