"""A sweep's analysis: each condition apart, stored as tables with a `condition` column."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import pandas as pd

from phonoprobe.analyses import gestures, saltation, speech
from phonoprobe.analyses.results import Results
from phonoprobe.files.tables import write_table
from phonoprobe.runs.sweep import Sweep

Tables = dict[str, pd.DataFrame]
STUDIES: dict[str, Callable[[Results], Tables]] = {
    "gestures": gestures.analyse,
    "speech": speech.analyse,
}
# These see all of a study's conditions, and file each comparison under one of them.
COMPARISONS: dict[str, Callable[[list[Results]], Iterator[tuple[Results, Tables]]]] = {
    "gestures": saltation.compare,
}


def analyse_sweep(sweep: Sweep) -> Tables:
    """Write `analysis/*.csv`, and return those tables. `seeds` says which seeds they leave out."""
    conditions = [Results(condition) for condition in sweep.conditions]
    found: list[tuple[Results, Tables]] = []
    for study, compare in COMPARISONS.items():
        found += compare([results for results in conditions if results.condition.study == study])
    for results in conditions:
        seeds = pd.DataFrame(results.outcomes.items(), columns=["seed", "outcome"])
        found.append((results, {**STUDIES[results.condition.study](results), "seeds": seeds}))
    parts = defaultdict(list)
    for results, own in found:
        for name, table in own.items():
            if not table.empty:
                parts[name].append(table.assign(condition=results.condition.label))
    tables = {name: pd.concat(part, ignore_index=True) for name, part in parts.items()}
    for name in sorted(tables, key=lambda name: name == "seeds"):  # last, because it marks the sweep analysed
        write_table(sweep.path / "analysis" / f"{name}.csv", tables[name])
    return tables
