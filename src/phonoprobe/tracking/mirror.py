"""One seed's W&B run."""

from contextlib import ExitStack
from typing import Any

from phonoprobe.runs.locks import lock
from phonoprobe.runs.probe_result import ProbeResult, stored_results
from phonoprobe.runs.record import read_record, write_record
from phonoprobe.runs.run import Run
from phonoprobe.tracking.findings import CHECKPOINT, estimates, exhibits, section_names
from phonoprobe.tracking.remote import Tracking, new_id


class Mirror:
    """Copies whatever a stored run has gained. While one process does so, others leave it to that one."""

    def __init__(self, run: Run, tracking: Tracking) -> None:
        self._run, self._tracking = run, tracking
        self._state_path = run.path / "wandb" / "mirror.json"
        self._path = str(run.path.resolve())
        self._held = ExitStack()
        self._remote: Any = None
        self._step = 0
        self._with_axis: set[str] = set()

    def update(self) -> None:
        """The steps trained since the last call."""
        with self._tracking.forgiving():
            if self._tracking.mode != "disabled" and (self._remote or self._open()):
                for row in self._run.metrics()[self._step : self._run.record["step"]]:
                    self._step += 1
                    self._log("step", row | self._previews())

    def close(self) -> None:
        """Those steps, and then the probes' results."""
        self.update()
        with self._tracking.forgiving(), self._held:
            if self._remote is not None:
                try:
                    state = self._log_results() if self._tracking.mode != "disabled" else None
                finally:
                    self._remote.finish()
                if state:
                    write_record(self._state_path, state)

    def _state(self) -> dict[str, Any]:
        """What was last mirrored, and where to."""
        return read_record(self._state_path) if self._state_path.exists() else {}

    def _open(self) -> bool:
        if not self._run.exists or self._is_current():
            return False
        self._state_path.parent.mkdir(exist_ok=True)
        try:
            self._held.enter_context(lock(self._state_path.with_suffix(".lock"), timeout=0))
        except TimeoutError:
            return False
        record, config, state = self._run.record, self._run.config, self._state()
        place = self._tracking.place(state.get("place") or config.get("logger"))
        identifier = state.get("id") or record.get("wandb_id") or new_id()
        # Only a server keeps what it was sent before.
        kept = state if place["mode"] == "online" and state.get("place") == place else {}
        write_record(
            self._state_path, kept | {"id": identifier, "place": place, "path": self._path, "step": None}
        )
        model = self._run.path.parent.name.partition("-")[0]
        self._remote = self._tracking.open(
            self._run.path,
            place,
            identifier,
            [
                record["study"],
                config.get("name", model),
                model,
                *["synthetic speech"] * ("synthetic" in record["source"]),
            ],
            name=self._run.name,
            group=self._run.path.parent.name,  # seeds only, so that means and bands pool nothing else
            job_type="train",
            config=config,
        )
        if place["mode"] == "online":
            self._step = self._remote.summary.get("step", max(self._remote.step - 1, 0))
        return True

    def _is_current(self) -> bool:
        state = self._state()
        wanted = self._tracking.place(state.get("place"))
        # What is on the server needs no offline copy.
        placed = state.get("place") in (wanted, wanted | {"mode": "online"})
        if placed and state["place"]["mode"] == "offline" and state["path"] != self._path:
            return False  # an offline run names its tables by their full paths
        versions = sorted(map(_version, stored_results(self._run)))
        return placed and (state["step"], state.get("results")) == (self._run.record["step"], versions)

    def _log_results(self) -> dict[str, Any]:
        state, results = self._state(), stored_results(self._run)
        versions = {result: _version(result) for result in results}
        sections = section_names(results, state.get("sections", {}))
        last = {result.key: result for result in results}
        for result in results:
            if versions[result] not in state.get("results", []):
                found = estimates(result) | (exhibits(result) if result == last[result.key] else {})
                if named := {f"{sections[result.key]}/{name}": value for name, value in found.items()}:
                    self._log(CHECKPOINT, {CHECKPOINT: result.step, **named})
        return state | {"step": self._step, "results": sorted(versions.values()), "sections": sections}

    def _log(self, axis: str, row: dict[str, Any]) -> None:
        """W&B's own step only rises, so it cannot place a checkpoint that is probed later."""
        for name in row.keys() - self._with_axis - {axis}:
            self._remote.define_metric(name, step_metric=axis, step_sync=False)
            self._with_axis.add(name)
        if self._step == 1 and axis == "step":
            self._remote.log(row, step=1, commit=True)  # so that its step, which starts at 0, is ours too
        else:
            self._remote.log(row)

    def _previews(self) -> dict[str, Any]:
        folder = self._run.samples_path(self._step)
        if not folder.exists():
            return {}
        import wandb

        caption = f"Trained on {self._run.record['source']}"
        clips = [wandb.Audio(str(path), caption=caption) for path in sorted(folder.glob("*.wav"))]
        return {"audio": clips, "spectrograms": wandb.Image(str(folder / "spectrograms.png"))}


def _version(result: ProbeResult) -> str:
    return f"{result.key}/{result.step}/{len(result.labels)}"
