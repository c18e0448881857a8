"""Published against obtained, in words and figures fit for a terminal or a page."""

import pandas as pd

from phonoprobe.errors import listing
from phonoprobe.report.figure import Tables

_LEFT_OUT = {
    "diverged": "Left out because the loss became infinite or NaN",
    "unfinished": "This analysis is partial. Not finished",
}


def of_condition(tables: Tables, label: str) -> Tables:
    parts = {name: table[table["condition"] == label] for name, table in tables.items()}
    return {name: part for name, part in parts.items() if not part.empty}


def warnings(tables: Tables) -> list[str]:
    seeds = tables["seeds"]
    return [
        f"{text}: seed {listing(seeds.loc[seeds['outcome'] == outcome, 'seed'], most=20)}."
        for outcome, text in _LEFT_OUT.items()
        if (seeds["outcome"] == outcome).any()
    ]


def replication_rows(tables: Tables) -> list[dict[str, str]]:
    return [
        {
            "claim": row.claim,
            "published": _number(row.published),
            "obtained": _number(row.obtained),
            "95% interval": "" if pd.isna(row.low) else f"{_number(row.low)} to {_number(row.high)}",
            "n": str(row.n),
            "verdict": row.verdict,
            "note": "" if pd.isna(row.reason) else row.reason,
        }
        for row in tables.get("replication", pd.DataFrame()).itertuples()
    ]


def as_text(tables: Tables) -> str:
    rows = replication_rows(tables)
    lines = [list(rows[0]), *(list(row.values()) for row in rows)] if rows else []
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    return "\n".join([*aligned, *warnings(tables)])


def _number(value: float) -> str:
    return "" if pd.isna(value) else f"{value:.3g}"
