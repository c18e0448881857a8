"""A sweep's analysis: each condition apart, stored as tables with a `condition` column."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import pandas as pd

from phonoprobe.analyses import gestures, saltation, speech
from phonoprobe.analyses.results import Results
from phonoprobe.files.atomic import staged
from phonoprobe.files.sizes import table_sizes
from phonoprobe.files.tables import Tables, write_table
from phonoprobe.runs.record import write_record
from phonoprobe.runs.sweep import TABLES_RECORD, Sweep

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
    _store(sweep, tables)
    return tables


def _store(sweep: Sweep, tables: Tables) -> None:
    folder, earlier = sweep.path / "analysis", sweep.recorded_tables
    with staged(folder, last="seeds.csv") as draft:  # that table marks the sweep analysed
        for name, table in tables.items():
            write_table(draft / f"{name}.csv", table)
        write_record(draft / TABLES_RECORD, {"sizes": table_sizes(draft)})
    for path in folder.glob("*.csv"):
        if path.name in earlier and path.stem not in tables:
            path.unlink(missing_ok=True)
