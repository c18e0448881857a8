"""Training curves of every seed, thinned to what a plot can show."""

from collections.abc import Iterator, Sequence

import pandas as pd

from phonoprobe.report import packing, stored
from phonoprobe.report.entries import Entry
from phonoprobe.runs.run import Metrics

_MOST_POINTS, _FEWEST_POINTS = 400, 10
_MOST_VALUES = 400_000  # on a page
BAND = (0.1, 0.9)  # quantiles across seeds


def packed_curves(entries: Sequence[Entry]) -> list[packing.Json | None]:
    """For each entry, its steps, its seeds, and each metric as [seed, step]."""
    tables = [losses(entry) for entry in entries]
    n_curves = sum(table["seed"].nunique() * len(metrics(table)) for table in tables if not table.empty)
    points = max(_FEWEST_POINTS, min(_MOST_POINTS, _MOST_VALUES // max(n_curves, 1)))
    return [None if table.empty else _packed(thinned(table, points)) for table in tables]


def losses(entry: Entry) -> pd.DataFrame:
    """The finished seeds' metrics; until one has finished, what the others have logged."""
    return entry.tables["losses"] if "losses" in entry.tables else pd.DataFrame(_logged(entry))


def metrics(table: pd.DataFrame) -> list[str]:
    return [
        name
        for name in table.select_dtypes("number").dropna(axis=1, how="all")
        if name not in ("seed", "step")
    ]


def thinned(table: pd.DataFrame, points: int = _MOST_POINTS) -> pd.DataFrame:
    """Means over equal stretches of steps, as [step, (metric, seed)]. A stretch is named by its last step."""
    last = table["step"].max()
    width = -(-last // points)
    ends = (-(-table["step"] // width) * width).clip(upper=last)
    return table.groupby([ends, "seed"])[metrics(table)].mean().unstack("seed")


def _logged(entry: Entry) -> Iterator[Metrics]:
    for seed, run in entry.condition.runs.items():
        stored.confined(run.path / "metrics.jsonl", run.path)
        yield from ({"seed": seed, **row} for row in run.metrics(entry.condition.step))


def _packed(curves: pd.DataFrame) -> packing.Json:
    return {
        "steps": curves.index.tolist(),
        "seeds": curves.columns.unique("seed").tolist(),
        "metrics": {name: packing.floats(curves[name].T) for name in curves.columns.unique(0)},
    }
