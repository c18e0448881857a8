"""Section 3.4: errors of vowel harmony, which is not local, against those of devoicing, which is."""

from math import isfinite

import pandas as pd

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import FEWEST, Finding, Models, rate, too_few
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.probes.speech.words import frontness
from phonoprobe.stats.fisher import fisher
from phonoprobe.stats.glm import glm
from phonoprobe.stats.intervals import share_interval


class Harmony(SpeechProbe):
    """`harmony_counts`: Table 2. `models`: Table A.10 and Fisher's test. `local_errors`: those outputs."""

    claims = ("harmony_rate", "harmony_logit", "devoicing_errors", "local_vs_nonlocal")

    @checked
    def __init__(self, *, samples: Samples = 500, annotator: Files = None, device: Device = "auto") -> None:
        super().__init__(annotator, device)
        self.samples = samples

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        words, language = outputs.random(self.samples), outputs.annotator.language
        affixed, local = words.dropna(subset=["harmonic", "trigger"]), words[words["local_context"] == 1]
        cells = affixed.assign(frontness=frontness(affixed), prefix=affixed["affix"].fillna("any"))
        models = Models()
        shape = " * C(prefix, sum)" * (language.study.affix in language.labels)
        models.fit("harmony", glm, f"harmonic ~ C(frontness, sum){shape}", cells)
        findings = [
            rate("harmony_rate", affixed, "harmonic", outputs.annotator),
            models.finding("harmony_logit", "harmony", "(Intercept)"),
            rate("devoicing_errors", local, "local_error", outputs.annotator),
            _odds_ratio(1 - affixed["harmonic"], local["local_error"], models),
        ]
        errors = local.loc[local["local_error"] == 1, ["number", "file", "transcription", "labelled_by"]]
        return findings, {"harmony_counts": _counts(cells), "local_errors": errors, **models.tables()}


def _counts(cells: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for cell, harmonic in cells.groupby(["prefix", "frontness"])["harmonic"]:
        yes = int(harmonic.sum())
        share = share_interval(yes, len(harmonic))
        rows.append((*cell, yes, len(harmonic) - yes, share.value, share.low, share.high))
    return pd.DataFrame(
        rows, columns=["prefix", "frontness", "harmonic", "disharmonic", "share", "low", "high"]
    )


def _odds_ratio(nonlocal_errors: pd.Series, local_errors: pd.Series, models: Models) -> Finding:
    claim = "local_vs_nonlocal"
    if (count := min(len(nonlocal_errors), len(local_errors))) < FEWEST:
        return too_few(claim, count)
    sides = [
        pd.DataFrame({"error": errors, "distant": side})
        for side, errors in enumerate([local_errors, nonlocal_errors])
    ]
    models.fit(claim, fisher, "error ~ distant", pd.concat(sides, ignore_index=True))
    found = models.finding(claim, claim, "distant")
    counts = " against ".join(
        f"{one.sum():.0f}:{(1 - one).sum():.0f}" for one in (nonlocal_errors, local_errors)
    )
    if found.n and not (found.value > 0 and isfinite(found.value)):
        found = Finding(
            claim, n=found.n, reason=f"separation leaves no finite odds ratio; p = {found.p_value:.2g}"
        )
    return found.remarking(counts)
