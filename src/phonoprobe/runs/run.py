"""One seed's folder. A step is the model's unit of length: an epoch, or a generator update."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from phonoprobe.errors import UserError, listing
from phonoprobe.files.atomic import remove_drafts, remove_whole, write_text
from phonoprobe.files.yaml_text import read_stored_yaml
from phonoprobe.runs.locks import is_held, lock
from phonoprobe.runs.names import RUNS, not_found
from phonoprobe.runs.provenance import provenance
from phonoprobe.runs.record import read_record, write_record

Metrics = dict[str, float | None]


@dataclass(frozen=True)
class Run:
    path: Path

    @classmethod
    def of_seed(cls, folder: Path, seed: int) -> Run:
        return cls(folder / f"seed-{seed:02d}")

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def exists(self) -> bool:
        return self._record_path.is_file()

    @property
    def record(self) -> dict[str, Any]:
        return read_record(self._record_path)

    @property
    def config(self) -> dict[str, Any]:
        return read_stored_yaml(self.path / "config.yaml")

    @property
    def status(self) -> str:
        """`training`, `finished` or `diverged` as recorded; `interrupted` if the trainer has died."""
        status = self.record["status"]
        return "interrupted" if status == "training" and not is_held(self._lock_path) else status

    def create(self, config: dict[str, Any], **facts: object) -> None:
        self.write_config(config)
        write_record(self._record_path, {"status": "training", "step": 0, **facts, **provenance()})

    def write_config(self, config: dict[str, Any]) -> None:
        write_text(self.path / "config.yaml", yaml.safe_dump(config, allow_unicode=True, sort_keys=False))

    def update(self, **facts: object) -> None:
        write_record(self._record_path, self.record | facts)

    def diverged_by(self, step: int) -> bool:
        record = self.record if self.exists else {}
        return record.get("status") == "diverged" and record["diverged_at"] <= step

    @contextmanager
    def locked(self, wait: bool = False) -> Iterator[None]:
        """Hold the right to train. The system frees the lock when its holder dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = lock(self._lock_path, timeout=-1 if wait else 2)
        except TimeoutError:
            raise UserError(f"another process is training {self.path}") from None
        with held:
            remove_drafts(self.path)
            remove_drafts(self.path / "snapshots")
            yield

    @property
    def resume_path(self) -> Path:
        return self.path / "resume.ckpt"

    def snapshot_path(self, step: int) -> Path:
        return self.path / "snapshots" / f"{step_name(step)}.pt"

    def snapshot_steps(self) -> list[int]:
        return sorted(int(path.stem.removeprefix("step-")) for path in self.path.glob("snapshots/step-*.pt"))

    def resolve_step(self, step: int | None) -> int:
        """`step` if it has a snapshot; the last one that has, for None."""
        stored = self.snapshot_steps()
        if not stored:
            raise UserError(f"{self.path} has no snapshot yet")
        if step is not None and step not in stored:
            raise UserError(f"{self.path} has no snapshot of step {step}, only of {listing(stored, most=30)}")
        return stored[-1] if step is None else step

    def samples_path(self, step: int) -> Path:
        return self.path / "samples" / step_name(step)

    def outputs_path(self, step: int) -> Path:
        """Where probes keep the audio that they share, with its labels."""
        return self.path / "outputs" / step_name(step)

    def probe_path(self, result: str, step: int) -> Path:
        return self.path / "probes" / result / step_name(step)

    def forget_probes(self, step: int) -> None:
        """For a snapshot made anew. Its old outputs may have listeners' labels, so are only set aside."""
        if (outputs := self.outputs_path(step)).exists():
            count = len(list(outputs.parent.glob(f"{outputs.name}-replaced-*")))
            outputs.rename(f"{outputs}-replaced-{count + 1}")
        for stale in self.path.glob(f"probes/*/{step_name(step)}"):
            remove_whole(stale)

    def metrics(self, until: float = math.inf) -> list[Metrics]:
        text = self._metrics_path.read_text("utf-8", "replace") if self._metrics_path.exists() else ""
        # What follows the last newline is a row that a kill cut short.
        whole_rows = text.split("\n")[:-1]
        try:
            return [row for row in json.loads(f"[{','.join(whole_rows)}]") if row["step"] <= until]
        except ValueError, KeyError, TypeError:
            raise UserError(f"{self._metrics_path} is damaged") from None

    def append_metrics(self, rows: Iterable[Metrics]) -> None:
        with self._metrics_path.open("a", encoding="utf-8", newline="") as file:
            file.write(_json_lines(rows))
            file.flush()
            os.fsync(file.fileno())

    def rewind_metrics(self, step: int) -> None:
        """Drop the rows after `step`, which training is about to repeat."""
        if self._metrics_path.exists():
            write_text(self._metrics_path, _json_lines(self.metrics(step)))

    @property
    def _record_path(self) -> Path:
        return self.path / "run.json"

    @property
    def _metrics_path(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def _lock_path(self) -> Path:
        return self.path / "train.lock"


def step_name(step: int) -> str:
    return f"step-{step:06d}"


def find_runs(name: str | Path, root: Path) -> list[Run]:
    """The seeds under `name`: the path of a seed or of its run, or either as `ls` prints it."""
    for folder in (Path(name).expanduser().resolve(), root / "runs" / name):
        records = [*folder.glob("run.json"), *folder.glob("seed-*/run.json")]
        if records:
            return sorted((Run(path.parent) for path in records), key=lambda run: run.record["seed"])
    raise not_found("run", name, root, RUNS)


def _json_lines(rows: Iterable[Metrics]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)
