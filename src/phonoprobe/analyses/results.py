"""What the seeds of one condition have stored."""

import itertools
import logging

import pandas as pd

from phonoprobe.files.tables import read_stored_tables
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Condition

log = logging.getLogger(__name__)


class Results:
    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self.outcomes = {seed: self._outcome(run) for seed, run in condition.runs.items()}
        self.runs = {seed: run for seed, run in condition.runs.items() if self.outcomes[seed] == "finished"}

    def metrics(self) -> pd.DataFrame:
        """Of the seeds that have every step's: the last row of a file cut short is not the last step."""
        step, rows = self.condition.step, []
        for seed, run in self.runs.items():
            if len(own := run.metrics(step)) == step:
                rows += [{"seed": seed, **row} for row in own]
            elif "imported_from" not in run.record:
                log.warning(
                    "%s has metrics for %d of %d steps, so they are left out.", run.name, len(own), step
                )
        return pd.DataFrame(rows)

    def table(self, name: str, step: int | None = None) -> pd.DataFrame | None:
        """All finished seeds' tables of this name, from any probe, by default of the last step."""
        step = self.condition.step if step is None else step
        parts = []
        for result in self.condition.probes.values():
            paths = (run.probe_path(result, step) / f"{name}.csv" for run in self.runs.values())
            if stored := [path for path in paths if path.exists()]:
                parts.append(read_stored_tables(stored))
        return pd.concat(parts, ignore_index=True) if parts else None

    def history(self, name: str) -> pd.DataFrame | None:
        """The same for every probed step, with a `step` column."""
        tables = {step: self.table(name, step) for step in self.condition.steps}
        parts = [table.assign(step=step) for step, table in tables.items() if table is not None]
        return pd.concat(parts, ignore_index=True) if parts else None

    def _outcome(self, run: Run) -> str:
        step = self.condition.step
        if run.diverged_by(step):
            return "diverged"
        trained = run.exists and run.record["step"] >= step and run.snapshot_path(step).exists()
        missing = any(
            ProbeResult(run, key, one).is_missing
            for key, one in itertools.product(self.condition.probes.values(), self.condition.steps)
        )
        return "finished" if trained and not missing else "unfinished"
