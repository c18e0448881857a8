"""One row for each run of a study: how it was set up, and how it ended."""

from collections.abc import Sequence

import pandas as pd

from phonoprobe.report.entries import Entry

_PREFIXES = {"effect_by_seed": "high_v2_"}  # for columns whose names say too little


def run_table(entries: Sequence[Entry]) -> pd.DataFrame:
    table = pd.concat(map(_rows, entries), ignore_index=True).dropna(axis=1, how="all")
    return table[[*table.columns.drop("run"), "run"]]


def _rows(entry: Entry) -> pd.DataFrame:
    tables = {name: table.drop(columns="condition") for name, table in entry.tables.items()}
    rows = tables["seeds"].set_index("seed")[["outcome"]]
    results = [
        table.set_index("seed").add_prefix(_PREFIXES.get(name, ""))
        for name, table in tables.items()
        if name.endswith("_by_seed") and not {"claim", "measure"} & set(table) and table["seed"].is_unique
    ]
    if "claims_by_seed" in tables:
        claims = tables["claims_by_seed"]
        if "step" in claims:
            claims = claims[claims["step"] == entry.condition.step]
        results.append(claims.pivot_table("obtained", "seed", "claim", sort=False))
    if "measures_by_seed" in tables:
        results.append(tables["measures_by_seed"].pivot_table("value", "seed", "measure", sort=False))
    if "losses" in tables:
        results.insert(0, tables["losses"].groupby("seed").last().drop(columns="step"))
    for result in results:
        rows = rows.join(result.drop(columns=rows.columns, errors="ignore"))
    leading = {"condition": entry.title, "seed": rows.index, **entry.settings}
    return pd.concat([pd.DataFrame(leading, rows.index), rows], axis=1).assign(
        run=entry.condition.folder.name
    )
