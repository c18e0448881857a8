"""Stored runs and analyses as data frames."""

from __future__ import annotations  # or showing a signature would look for the classes that need torch

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from phonoprobe.errors import UserError, listing, suggestion
from phonoprobe.files.tables import Tables, read_stored_tables
from phonoprobe.report.stored import analysis_tables
from phonoprobe.runs.names import EXPERIMENTS, not_found
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.run import Run, find_runs, step_name
from phonoprobe.runs.sweep import Sweep

if TYPE_CHECKING:  # tables need no torch, which takes seconds to import
    from phonoprobe.models.base import Model
    from phonoprobe.models.snapshot import Snapshot
    from phonoprobe.probes.base import Probe


def list_runs(root: str | Path = "multirun") -> pd.DataFrame:
    """A row for each seed under `root`."""
    runs = (Run(path.parent) for path in sorted(Path(root).expanduser().glob("runs/*/seed-*/run.json")))
    rows = [
        (run.path.parent.name, run.record["seed"], run.config["name"], run.status, run.record["step"])
        for run in runs
    ]
    return pd.DataFrame(rows, columns=["run", "seed", "experiment", "status", "step"])


def load_run(name: str | Path, root: str | Path = "multirun") -> StoredRun:
    """`name` is a run's or a seed's folder, or either as `phonoprobe ls` prints it."""
    return StoredRun({run.record["seed"]: run for run in find_runs(name, Path(root).expanduser())})


def load_analysis(name: str | Path, root: str | Path = "multirun") -> Tables:
    """The tables of a sweep's `analysis/`. An experiment's name stands for its latest analysed sweep."""
    for folder in (Path(name).expanduser(), Path(root).expanduser() / "sweeps" / name):
        records = sorted([*folder.glob("sweep.json"), *folder.glob("*/sweep.json")], reverse=True)
        for sweep in (Sweep.load(record.parent) for record in records):
            if sweep.analysed:
                _refuse_outdated([one for condition in sweep.conditions for one in condition.results])
                return analysis_tables(sweep)
    raise not_found("analysed sweep", name, Path(root).expanduser(), EXPERIMENTS)


@dataclass(frozen=True)
class StoredRun:
    """A `step` of None is the last of which any seed has a snapshot. Seeds that lack it are left out."""

    seeds: dict[int, Run]

    @property
    def config(self) -> dict[str, Any]:
        return next(iter(self.seeds.values())).config

    @property
    def steps(self) -> list[int]:
        """Those with a snapshot."""
        return sorted({step for run in self.seeds.values() for step in run.snapshot_steps()})

    def metrics(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"seed": seed, **row} for seed, run in self.seeds.items() for row in run.metrics()
        )

    def table_names(self, step: int | None = None) -> list[str]:
        return sorted({path.stem for result in self._results(step) for path in result.path.glob("*.csv")})

    def table(self, name: str, step: int | None = None) -> pd.DataFrame:
        """A probe's table, for all seeds. Of a probe that has run with several settings, the latest."""
        stored = self._results(step)
        if cut := [result.path for result in stored if not result.is_whole]:
            raise UserError(f"{cut[0]} is damaged: `phonoprobe probe` makes it again")
        results = [result for result in stored if (result.path / f"{name}.csv").is_file()]
        if not results:
            names = self.table_names(step)
            advice = suggestion(name, names) if names else "`phonoprobe probe` makes tables."
            raise UserError(f"no probe has stored a table '{name}' for this step. {advice}")
        _refuse_outdated(results)
        parts = (read_stored_tables([result.path / f"{name}.csv"]) for result in results)
        return pd.concat(parts, ignore_index=True)

    def probe(self, probe: Probe, step: int | None = None) -> Tables:
        """Put a question to each seed now. Nothing is stored."""
        found = {seed: probe(self.snapshot(seed, step)) for seed in self._having(step)}
        names = dict.fromkeys(name for tables in found.values() for name in tables)
        return {
            name: pd.concat(
                (pd.DataFrame({"seed": seed, **own[name]}) for seed, own in found.items() if name in own),
                ignore_index=True,
            )
            for name in names
        }

    def snapshot(self, seed: int | None = None, step: int | None = None) -> Snapshot:
        """By default, the first seed's."""
        from phonoprobe.models.snapshot import Snapshot

        runs = self._having(step)
        if seed is not None and seed not in runs:
            raise UserError(f"seed {seed} has no snapshot of this step; seed {listing(runs)} has")
        return Snapshot.load(runs[min(runs) if seed is None else seed].snapshot_path(self._step(step)))

    def model(self, seed: int | None = None, step: int | None = None) -> Model:
        return self.snapshot(seed, step).model()

    def _step(self, step: int | None) -> int:
        if not (steps := self.steps):
            raise UserError("this run has no snapshot yet")
        if step is not None and step not in steps:
            raise UserError(f"this run has no snapshot of step {step}, only of {listing(steps, most=30)}")
        return steps[-1] if step is None else step

    def _having(self, step: int | None) -> dict[int, Run]:
        step = self._step(step)
        return {seed: run for seed, run in self.seeds.items() if run.snapshot_path(step).exists()}

    def _results(self, step: int | None) -> list[ProbeResult]:
        step, runs = self._step(step), self._having(step).values()
        stored = [(run, path) for run in runs for path in run.path.glob(f"probes/*/{step_name(step)}")]
        oldest_first = sorted((path for _, path in stored), key=lambda path: path.stat().st_mtime_ns)
        latest = {path.parent.name.rpartition("-")[0]: path.parent.name for path in oldest_first}.values()
        return [
            ProbeResult(run, path.parent.name, step) for run, path in stored if path.parent.name in latest
        ]


def _refuse_outdated(results: list[ProbeResult]) -> None:
    if any(result.is_outdated for result in results):
        raise UserError("labels have been imported since these tables were made: run `phonoprobe analyze`")
