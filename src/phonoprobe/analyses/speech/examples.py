"""The outputs for the paper's figures of spectrograms: always the first seed's first that fit."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from phonoprobe.files.tables import Tables

_COLUMNS = ["figure", "row", "seed", "file", "transcription", "title"]
_MOST_STEPS, _MOST_VALUES = 4, 5


def choose_examples(tables: Tables) -> pd.DataFrame:
    """Each chooser yields rows of its figure, as tables of seed, file, transcription and title."""
    figures = {
        "progression": ("progression", _changing),
        "repair": ("progression", _repaired),
        "local_errors": ("local_errors", _local_errors),
        "interpolated": ("interpolation", _interpolated),
        "nearest": ("innovation", _beside_training),
    }
    strips = []
    for figure, (name, choose) in figures.items():
        if name in tables:
            first_seed = tables[name][tables[name]["seed"] == tables[name]["seed"].min()]
            chosen = zip(range(2), choose(first_seed), strict=False)
            strips += [strip.assign(figure=figure, row=row)[_COLUMNS] for row, strip in chosen]
    return pd.concat(strips) if strips else pd.DataFrame(columns=_COLUMNS)


def _spread(values: pd.Series, most: int) -> pd.Series:
    """Whether each is among a few evenly spaced ones, the first and last included."""
    distinct = np.unique(values)
    return values.isin(distinct[np.linspace(0, len(distinct) - 1, most).round().astype(int)])


def _histories(progression: pd.DataFrame) -> Iterator[pd.DataFrame]:
    shown = progression[_spread(progression["step"], _MOST_STEPS)].sort_values("step")
    for _, history in shown.groupby("number"):
        if len(history) > 1 and history["transcription"].notna().all():
            yield history.assign(title=[f"step {step:,}" for step in history["step"]])


def _changing(progression: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (history for history in _histories(progression) if history["transcription"].nunique() > 1)


def _repaired(progression: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for history in _histories(progression):
        broken = [set(text.split()) - {"new_word"} for text in history["violations"].fillna("")]
        if broken[0] and not broken[-1]:
            yield history


def _local_errors(errors: pd.DataFrame) -> Iterator[pd.DataFrame]:
    yield errors.head(3).assign(title=[f"output {number}" for number in errors["number"].head(3)])


def _interpolated(outputs: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for _, words in outputs.dropna(subset="harmonic").groupby("set"):
        if list(words["trigger"].iloc[[0, -1]]) == [1, 0]:
            shown = words[_spread(words["value"], _MOST_VALUES)]
            yield shown.assign(title=[f"at {value:+d}" for value in shown["value"]])


def _beside_training(outputs: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for output in outputs.dropna(subset="training_file").sort_values("edits").itertuples():
        pair = [
            (output.training_file, output.nearest_word, "training"),
            (output.file, output.transcription, "generated"),
        ]
        yield pd.DataFrame(pair, columns=["file", "transcription", "title"]).assign(seed=output.seed)
