"""One command's request: which runs, at which length, under which probes."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.runs.record import read_record, write_record
from phonoprobe.runs.run import Run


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


@dataclass(frozen=True)
class Sweep:
    path: Path
    overrides: list[str]
    conditions: list[Condition]

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def analysed(self) -> bool:
        return (self.path / "analysis" / "seeds.csv").exists()

    def save(self) -> None:
        # Relative paths, so that a root can be moved or copied from a cluster.
        conditions = [
            asdict(condition) | {"folder": Path(os.path.relpath(condition.folder, self.path)).as_posix()}
            for condition in self.conditions
        ]
        write_record(self.path / "sweep.json", {"overrides": self.overrides, "conditions": conditions})

    @classmethod
    def load(cls, path: Path) -> "Sweep":
        if not (path / "sweep.json").is_file():
            raise UserError(f"no sweep at '{path}': `phonoprobe ls` lists them")
        path = path.resolve()
        record = read_record(path / "sweep.json")
        conditions = [
            Condition(**stored | {"folder": (path / stored["folder"]).resolve()})
            for stored in record["conditions"]
        ]
        return cls(path, record["overrides"], conditions)


def stored_sweeps(root: Path) -> list[Sweep]:
    return [Sweep.load(path.parent) for path in sorted(root.glob("sweeps/*/*/sweep.json"))]
