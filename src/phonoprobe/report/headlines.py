"""The tables that open a page: published against obtained, and a study's own measures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phonoprobe.report import summary
from phonoprobe.report.entries import Entry
from phonoprobe.report.paper_tables import as_csv, as_latex

_MARGIN = 6  # per cent of a gauge, on each side


@dataclass(frozen=True)
class Headline:
    name: str
    rows: summary.Rows
    table: pd.DataFrame

    @property
    def files(self) -> dict[str, bytes]:
        return {"csv": as_csv(self.table), "tex": as_latex(pd.DataFrame(self.rows))}

    @property
    def gauges(self) -> list[dict[str, float]]:
        """Where each claim's figures lie, in per cent, on a scale of its own that includes zero."""
        if "published" not in self.table:
            return []
        figures = self.table[["published", "obtained", "low", "high"]].astype(float).assign(zero=0.0)
        figures = figures.where(np.isfinite(figures))
        least, span = figures.min(axis=1), figures.max(axis=1) - figures.min(axis=1)
        places = _MARGIN + (100 - 2 * _MARGIN) * figures.sub(least, axis=0).div(span.replace(0, 1), axis=0)
        places.loc[places["obtained"].isna()] = np.nan
        return [row.dropna().round(1).to_dict() for _, row in places.iterrows()]


def headlines(entry: Entry) -> list[Headline]:
    rows = {
        "replication": summary.replication_rows(entry.tables),
        "measures": summary.measure_rows(entry.tables),
    }
    return [Headline(name, rows[name], entry.tables[name]) for name in rows if rows[name]]


def side_by_side(entries: Sequence[Entry]) -> dict[str, list[dict[str, str] | None]]:
    """Each claim, then each measure, with its row in each entry."""
    rows = [
        {row["claim"]: row for row in summary.replication_rows(entry.tables)}
        | {row["measure"]: row for row in summary.measure_rows(entry.tables)}
        for entry in entries
    ]
    claims = [name for own in rows for name, row in own.items() if "claim" in row]
    names = dict.fromkeys([*claims, *(name for own in rows for name in own)])
    return {name: [own.get(name) for own in rows] for name in names}
