"""The mirror of a run in Weights & Biases. Disk is the record: nothing here may stop training."""

import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from phonoprobe.runs.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tracking:
    mode: Literal["offline", "online", "disabled"] = "offline"
    project: str = "phonoprobe"
    entity: str | None = None
    group: str | None = None


class Mirror:
    """Copies to one W&B run whatever a stored run has gained since the last `update`."""

    def __init__(self, run: Run, tracking: Tracking) -> None:
        self._run = run
        self._tracking = tracking
        self._working = tracking.mode != "disabled"
        self._remote: Any = None
        self._step = 0

    @property
    def is_current(self) -> bool:
        record = self._run.record
        return not self._working or record.get("mirrored") == [self._tracking.mode, record["step"]]

    def update(self) -> None:
        if not self._working:
            return
        with self._forgiving():
            step = self._run.record["step"]
            if self._remote is None and self.is_current:
                return
            self._remote = self._remote or self._open()
            for row in self._run.metrics()[self._step : step]:
                self._step += 1
                self._remote.log(
                    {name: row[name] for name in row.keys() - {"step"}} | self._media(), step=self._step
                )

    def close(self) -> None:
        self.update()
        if self._remote is not None:
            with self._forgiving():
                self._remote.finish()
                if self._working:
                    self._run.update(mirrored=[self._tracking.mode, self._step])

    def _media(self) -> dict[str, object]:
        folder = self._run.samples_path(self._step)
        if not folder.exists():
            return {}
        import wandb

        caption = f"Trained on {self._run.record['source']}"
        clips = [wandb.Audio(str(path), caption=caption) for path in sorted(folder.glob("*.wav"))]
        return {"audio": clips, "spectrograms": wandb.Image(str(folder / "spectrograms.png"))}

    def _open(self) -> Any:
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        import wandb

        record = self._run.record
        identifier = record.get("wandb_id", uuid.uuid4().hex[:12])
        self._run.update(wandb_id=identifier, mirrored=None)
        online = self._tracking.mode == "online"
        # Offline segments with one id overwrite each other on sync, so the newest holds the whole history.
        for segment in self._run.path.glob("wandb/offline-run-*"):
            shutil.rmtree(segment)
        remote = wandb.init(
            mode=self._tracking.mode,
            project=self._tracking.project,
            entity=self._tracking.entity,
            group=self._tracking.group,
            id=identifier,
            resume="allow" if online else None,
            name=self._run.name,
            job_type="train",
            tags=[record["study"]],
            config=self._run.config,
            dir=self._run.path,
            reinit="create_new",
            settings=wandb.Settings(
                silent=True,
                console="off",
                disable_git=True,
                disable_code=True,
                x_disable_stats=not online,
                x_disable_meta=not online,
                x_save_requirements=False,
            ),
        )
        self._step = max(remote.step - 1, 0)  # what the server has already
        return remote

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._working = False
            log.warning("W&B failed for %s, whose results are on disk as usual: %s", self._run.name, error)
