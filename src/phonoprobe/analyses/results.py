"""What the seeds of one condition have stored."""

import pandas as pd

from phonoprobe.files.tables import read_stored_tables
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Condition


class Results:
    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self.outcomes = {seed: self._outcome(run) for seed, run in condition.runs.items()}
        self.runs = {seed: run for seed, run in condition.runs.items() if self.outcomes[seed] == "finished"}

    def metrics(self) -> pd.DataFrame:
        step = self.condition.step
        return pd.DataFrame(
            [{"seed": seed, **row} for seed, run in self.runs.items() for row in run.metrics()[:step]]
        )

    def table(self, name: str) -> pd.DataFrame | None:
        """A probe's table for all finished seeds, or None if no probe of the condition makes it."""
        for result in self.condition.probes.values():
            paths = [
                run.probe_path(result, self.condition.step) / f"{name}.csv" for run in self.runs.values()
            ]
            if paths and paths[0].exists():
                return read_stored_tables(paths)
        return None

    def _outcome(self, run: Run) -> str:
        step = self.condition.step
        if run.diverged_by(step):
            return "diverged"
        trained = run.exists and run.record["step"] >= step and run.snapshot_path(step).exists()
        probed = all(run.probe_path(result, step).exists() for result in self.condition.probes.values())
        return "finished" if trained and probed else "unfinished"
