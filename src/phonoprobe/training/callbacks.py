"""What happens around each step: recording, and the progress bar."""

import logging
import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pytorch_lightning as pl
from tqdm import tqdm

from phonoprobe.models.snapshot import save_tensors
from phonoprobe.runs.run import Metrics, Run
from phonoprobe.runs.stopping import StopRequest
from phonoprobe.training.recipe import Recipe, State

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    length: int
    checkpoint_every: int
    checkpoint_seconds: int  # sooner, if steps are slow
    snapshots: frozenset[int]  # the last step among them


def keep_snapshot(run: Run, recipe: Recipe, state: State, seed: int, step: int) -> None:
    """A stored snapshot is never replaced: probes and labels refer to it."""
    if not run.snapshot_path(step).exists():
        run.forget_probes(step)
        recipe.snapshot(state, seed, step).save(run.snapshot_path(step))


class Recorder(pl.Callback):
    """Writes each seed's metrics, snapshots and `resume.ckpt`, in that order.

    A checkpoint therefore never runs ahead of the rest. When `replaying` steps that a run has passed, only
    snapshots are written.
    """

    def __init__(
        self,
        recipe: Recipe,
        runs: list[Run],
        steps: range,
        schedule: Schedule,
        replaying: bool,
        on_saved: Callable[[], None],
        stop: StopRequest,
    ) -> None:
        self._recipe = recipe
        self._runs = dict(enumerate(runs))  # by place in the stack; a seed that diverges drops out
        self._unsaved: dict[int, list[Metrics]] = {place: [] for place in self._runs}
        self._steps = steps
        self._schedule = schedule
        self._replaying = replaying
        self._on_saved = on_saved
        self._stop = stop
        self._saved_at = time.monotonic()

    def on_train_start(self, *_: Any) -> None:
        self._stop.listen()  # now, to replace the handler that Lightning has just set
        if not self._replaying:
            for run in self._runs.values():
                run.update(status="training", step=self._steps.start - 1)
                run.rewind_metrics(self._steps.start - 1)

    def on_train_batch_end(
        self, trainer: pl.Trainer, _module: pl.LightningModule, outputs: Any, _batch: Any, index: int
    ) -> None:
        step = self._steps[index]
        metrics = {name: values.tolist() for name, values in outputs.items()}
        for place in list(self._runs):
            row = {name: values[place] for name, values in metrics.items()}
            if broken := [name for name, value in row.items() if not math.isfinite(value)]:
                self._drop(place, step, broken[0])
            else:
                self._unsaved[place].append({"step": step, **row})
        snapshot = step in self._schedule.snapshots
        stopping = self._stop.heard
        due = step % self._schedule.checkpoint_every == 0 or step == self._steps[-1] or stopping
        due |= time.monotonic() - self._saved_at > self._schedule.checkpoint_seconds
        if snapshot or (due and not self._replaying):
            for place in self._runs:
                self._save(place, step, snapshot)
            self._on_saved()
            self._saved_at = time.monotonic()
        trainer.should_stop = stopping or not self._runs

    def _save(self, place: int, step: int, snapshot: bool) -> None:
        run, state = self._runs[place], self._recipe.state_of(place)
        if not self._replaying:
            run.append_metrics(self._unsaved[place])
            self._unsaved[place].clear()
        if snapshot:
            keep_snapshot(run, self._recipe, state, self._recipe.seeds[place], step)
        if not self._replaying:
            save_tensors(run.resume_path, {"step": step, **state})
            run.update(step=step, status="finished" if step == self._schedule.length else "training")

    def _drop(self, place: int, step: int, metric: str) -> None:
        run = self._runs.pop(place)
        log.warning(
            "%s diverged: its %s is infinite or NaN at %s %d. A lower optimizer.lr may help.",
            *(run.name, metric, self._recipe.unit, step),
        )
        if not self._replaying:
            run.append_metrics(self._unsaved[place])
            run.update(status="diverged", diverged_at=step)


class Progress(pl.Callback):
    def __init__(self, label: str, unit: str, steps: range) -> None:
        self._options: dict[str, Any] = {
            "desc": label,
            "unit": unit,
            "initial": steps.start - 1,
            "total": steps[-1],
            "mininterval": 0.2 if sys.stderr.isatty() else 5,  # spare a cluster's log
            "smoothing": 0.05,
        }
        self._bar: tqdm | None = None

    def on_train_start(self, *_: Any) -> None:
        self._bar = tqdm(**self._options)

    def on_train_batch_end(
        self, _trainer: pl.Trainer, _module: pl.LightningModule, outputs: Any, _batch: Any, _index: int
    ) -> None:
        assert self._bar is not None
        name, values = next(iter(outputs.items()))
        self._bar.set_postfix_str(f"{name} {statistics.median(values.tolist()):.3g}", refresh=False)
        self._bar.update()

    def on_train_end(self, *_: Any) -> None:
        if self._bar is not None:
            self._bar.close()

    def on_exception(self, *_: Any, **__: Any) -> None:
        self.on_train_end()
