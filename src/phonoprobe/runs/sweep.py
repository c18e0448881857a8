"""One command's request: which runs, at which length, under which probes."""

import itertools
import os
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from phonoprobe.files.sizes import is_whole
from phonoprobe.runs.job import Job
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.record import read_record, write_record
from phonoprobe.runs.run import Run

TABLES_RECORD = "tables.json"
_FACTS = ("overrides", "n_jobs", "slurm_ids", "logger")


@dataclass(frozen=True)
class Condition:
    """Runs that differ only in seed. Conditions are analysed apart, never pooled."""

    label: str
    study: str
    folder: Path
    seeds: list[int]
    step: int
    probes: dict[str, str]  # each probe's name, and the folder of its results
    source: str  # what the runs were trained on, in words
    earlier_steps: list[int] = field(default_factory=list)  # probed too, for curves across checkpoints
    stats: str = "builtin"  # the engine of mixed models

    @property
    def steps(self) -> list[int]:
        return [*self.earlier_steps, self.step]

    @property
    def runs(self) -> dict[int, Run]:
        return {seed: Run.of_seed(self.folder, seed) for seed in self.seeds}

    @property
    def results(self) -> list[ProbeResult]:
        """Every result that it asks for, stored or not."""
        places = itertools.product(self.runs.values(), self.probes.values(), self.steps)
        return [ProbeResult(*place) for place in places]


@dataclass(frozen=True)
class Sweep:
    path: Path
    overrides: list[str]
    conditions: list[Condition]
    n_jobs: int = 0  # what earlier commands had done needs none
    slurm_ids: list[str] = field(default_factory=list)  # of the jobs, in order
    logger: dict[str, Any] = field(default_factory=lambda: {"mode": "disabled"})

    @cached_property
    def jobs(self) -> list[Job]:
        return [Job(self.path, number) for number in range(self.n_jobs)]

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def analysed(self) -> bool:
        folder = self.path / "analysis"
        return (folder / "seeds.csv").exists() and is_whole(folder, self.recorded_tables)

    @property
    def recorded_tables(self) -> dict[str, int]:
        """The size of each table of its last analysis. An analysis by 0.1.0 recorded none."""
        record = self.path / "analysis" / TABLES_RECORD
        return read_record(record)["sizes"] if record.exists() else {}

    @property
    def table_paths(self) -> list[Path]:
        recorded, paths = self.recorded_tables, sorted(self.path.glob("analysis/*.csv"))
        return [path for path in paths if path.name in recorded or not recorded]

    @property
    def is_partial(self) -> bool:
        """Whether its analysis left out seeds that had not finished."""
        return b",unfinished," in (self.path / "analysis" / "seeds.csv").read_bytes()

    def job_states(self, queue: dict[str, str] | None) -> list[str]:
        """Each job's status, with what Slurm's `queue` knows of those that have not ended."""
        states = [job.status for job in self.jobs]
        for number, slurm_id in enumerate(self.slurm_ids):
            if states[number] not in ("finished", "failed"):
                states[number] = "queued" if queue is None else queue.get(slurm_id, "interrupted")
        return states

    def log_of(self, job: Job) -> Path:
        """Slurm's, where there is one: it also says why a job was killed."""
        ids = self.slurm_ids[job.number : job.number + 1]
        logs = (path for one in ids for path in sorted(self.path.glob(f".submitit/{one}/*_log.*")))
        return job.log if job.status == "failed" else next(logs, job.log)

    def save(self) -> None:
        # Relative paths, so that a root can be moved or copied from a cluster.
        conditions = [
            asdict(condition) | {"folder": Path(os.path.relpath(condition.folder, self.path)).as_posix()}
            for condition in self.conditions
        ]
        facts = {name: getattr(self, name) for name in _FACTS}
        write_record(self.path / "sweep.json", {"conditions": conditions, **facts})

    @classmethod
    def load(cls, path: Path) -> Sweep:
        path = path.resolve()
        record = read_record(path / "sweep.json")
        conditions = [
            Condition(**stored | {"folder": (path / stored["folder"]).resolve()})
            for stored in record["conditions"]
        ]
        return cls(path, conditions=conditions, **{name: record[name] for name in _FACTS if name in record})


def stored_sweeps(root: Path) -> list[Sweep]:
    return [Sweep.load(path.parent) for path in sorted(root.glob("sweeps/*/*/sweep.json"))]
