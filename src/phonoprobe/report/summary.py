"""Published against obtained, in words and figures fit for a terminal or a page."""

import pandas as pd

from phonoprobe.errors import listing
from phonoprobe.files.tables import Tables

Rows = list[dict[str, str]]
_LEFT_OUT = {
    "diverged": "Left out because the loss became infinite or NaN",
    "unfinished": "This analysis is partial. Not finished",
}


def of_condition(tables: Tables, label: str) -> Tables:
    return filled({name: table[table["condition"] == label] for name, table in tables.items()})


def filled(tables: Tables) -> Tables:
    return {name: table for name, table in tables.items() if not table.empty}


def warnings(tables: Tables) -> list[str]:
    seeds = tables["seeds"]
    return [
        f"{text}: seed {listing(seeds.loc[seeds['outcome'] == outcome, 'seed'], most=20)}."
        for outcome, text in _LEFT_OUT.items()
        if (seeds["outcome"] == outcome).any()
    ]


def replication_rows(tables: Tables) -> Rows:
    return [
        {
            "claim": row["claim"],
            "published": number(row["published"]),
            "obtained": number(row["obtained"]),
            **_precision(row),
            "verdict": row["verdict"],
            "note": _note(row),
        }
        for _, row in tables.get("replication", pd.DataFrame()).iterrows()
    ]


def measure_rows(tables: Tables) -> Rows:
    return [
        {
            "measure": row["measure"],
            "estimate": number(row["estimate"]),
            **_precision(row),
            "note": _note(row),
        }
        for _, row in tables.get("measures", pd.DataFrame()).iterrows()
    ]


def as_text(tables: Tables) -> str:
    blocks = [_aligned(rows) for rows in (replication_rows(tables), measure_rows(tables)) if rows]
    return "\n".join(filter(None, ["\n\n".join(blocks), *warnings(tables)]))


def number(value: float) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.0f}" if 999 < abs(value) < 1e6 else f"{value:.3g}"


def _precision(row: pd.Series) -> dict[str, str]:
    interval = "" if pd.isna(row["low"]) else f"{number(row['low'])} to {number(row['high'])}"
    return {"95% interval": interval, "n": "" if pd.isna(row["n"]) else f"{row['n']:.0f}"}


def _note(row: pd.Series) -> str:
    return "" if pd.isna(row["reason"]) else str(row["reason"])


def _aligned(rows: Rows) -> str:
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)
