"""Bringing stored runs to a length: resume, extend, replay or skip."""

import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass

from phonoprobe.models.snapshot import load_tensors
from phonoprobe.runs.run import Run
from phonoprobe.runs.stopping import StopRequest
from phonoprobe.training import devices
from phonoprobe.training.callbacks import Progress, Recorder, Schedule, keep_snapshot
from phonoprobe.training.recipe import Recipe, State

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    make_recipe: Callable[[list[int]], Recipe]
    schedule: Schedule
    accelerator: str = "cpu"
    progress_label: str | None = None  # None hides the bar
    on_saved: Callable[[], None] = lambda: None
    devices: int = 1

    def complete(self, runs: dict[int, Run]) -> None:
        """Give each seed's run a snapshot at the scheduled length. The caller holds the runs' locks."""
        length = self.schedule.length
        states: dict[int, State] = {}
        positions: dict[int, int] = {}
        overshot = []
        for seed, run in runs.items():
            recorded = run.record["step"]
            if run.diverged_by(length) or (recorded >= length and run.snapshot_path(length).exists()):
                continue
            state = load_tensors(run.resume_path) if recorded <= length and run.resume_path.exists() else {}
            position = state.get("step", 0)
            if max(recorded, position) > length:
                if position > recorded:  # killed between the checkpoint and its record
                    run.update(step=position)
                overshot.append(seed)
            elif position == length:
                keep_snapshot(run, self.make_recipe([seed]), state, seed, length)
                run.update(step=length, status="finished")
            else:
                states[seed], positions[seed] = state, position

        if overshot:
            log.info("The stored run is longer and has no snapshot of step %d: repeating its start.", length)
            self._fit({seed: runs[seed] for seed in overshot}, [], range(1, length + 1), replaying=True)
        # Seeds in a stack share a step count, so those behind catch up with the next, and join them.
        stops = sorted({*positions.values(), length})
        for start, stop in itertools.pairwise(stops):
            stack = {
                seed: runs[seed]
                for seed, position in positions.items()
                if position <= start and not runs[seed].diverged_by(start)
            }
            resumed = [
                states.pop(seed, {}) or load_tensors(run.resume_path) for seed, run in stack.items() if start
            ]
            if stack:
                self._fit(stack, resumed, range(start + 1, stop + 1), replaying=False)

    def _fit(self, runs: dict[int, Run], states: list[State], steps: range, replaying: bool) -> None:
        recipe, stop = self.make_recipe(list(runs)), StopRequest()
        recorder = Recorder(recipe, list(runs.values()), steps, self.schedule, replaying, self.on_saved, stop)
        watchers = recipe.watchers(list(runs.values()), steps, self.schedule.snapshots)
        progress = [Progress(self.progress_label, recipe.unit, steps)] if self.progress_label else []
        with stop:
            devices.fit(
                recipe, states, steps, self.accelerator, self.devices, [*watchers, recorder, *progress]
            )
