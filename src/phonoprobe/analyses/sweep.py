"""A sweep's analysis: each condition apart, stored as tables with a `condition` column."""

from collections import defaultdict
from collections.abc import Callable

import pandas as pd

from phonoprobe.analyses import gestures, speech
from phonoprobe.analyses.results import Results
from phonoprobe.files.tables import write_table
from phonoprobe.runs.sweep import Sweep

STUDIES: dict[str, Callable[[Results], dict[str, pd.DataFrame]]] = {
    "gestures": gestures.analyse,
    "speech": speech.analyse,
}


def analyse_sweep(sweep: Sweep) -> dict[str, pd.DataFrame]:
    """Write `analysis/*.csv`, and return those tables. `seeds` says which seeds they leave out."""
    parts = defaultdict(list)
    for condition in sweep.conditions:
        results = Results(condition)
        seeds = pd.DataFrame(results.outcomes.items(), columns=["seed", "outcome"])
        for name, table in {**STUDIES[condition.study](results), "seeds": seeds}.items():
            if not table.empty:
                parts[name].append(table.assign(condition=condition.label))
    tables = {name: pd.concat(part, ignore_index=True) for name, part in parts.items()}
    for name in sorted(tables, key=lambda name: name == "seeds"):  # last, because it marks the sweep analysed
        write_table(sweep.path / "analysis" / f"{name}.csv", tables[name])
    return tables
