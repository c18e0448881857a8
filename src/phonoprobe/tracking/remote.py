"""Opening a W&B run, and forgiving its failures."""

import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from phonoprobe.errors import UserError
from phonoprobe.files.tables import read_stored_tables

LARGEST_TABLE = 50_000  # bytes; W&B takes about as many microseconds to log one

log = logging.getLogger(__name__)


@dataclass
class Tracking:
    mode: Literal["offline", "online", "disabled"] = "offline"
    project: str = "phonoprobe"
    entity: str | None = None

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        """One failure switches W&B off, or each of many seeds would wait for a server that is not there."""
        try:
            yield
        except Exception as error:
            if self.mode != "disabled":
                log.warning("W&B failed, and the results are on disk as usual: %s", error)
            self.mode = "disabled"

    def place(self, earlier: dict[str, Any] | None = None) -> dict[str, Any]:
        """Offline, a run stays in the project that it had `earlier` unless another is named."""
        return earlier | {"mode": "offline"} if earlier and self == Tracking() else dict(vars(self))

    def open(
        self, folder: Path, place: dict[str, Any], identifier: str, tags: list[str], **description: Any
    ) -> Any:
        import wandb

        assert self.mode != "disabled"
        if (folder / "wandb").is_symlink():  # in a stranger's run, it could lead to the user's own
            raise UserError(f"{folder / 'wandb'} is a link")
        online = self.mode == "online"
        # Offline segments with one id overwrite each other on sync, so the newest holds the whole history.
        for stale in [*folder.glob("wandb/offline-run-*"), *folder.glob("wandb/artifacts")]:
            shutil.rmtree(stale)
        os.environ["WANDB_DATA_DIR"] = str(folder.resolve() / "wandb")  # or tables pile up in the home folder
        settings = wandb.Settings(
            silent=True,
            console="off",
            disable_git=True,
            disable_code=True,
            x_disable_stats=not online,
            x_disable_meta=not online,
            x_save_requirements=False,
        )
        return wandb.init(
            mode=self.mode,
            project=place["project"],
            entity=place["entity"],
            id=identifier,
            resume="allow" if online else None,
            tags=list(dict.fromkeys(tag[:64] for tag in tags)),  # W&B's limit
            dir=folder,
            reinit="create_new",
            settings=settings,
            **description,
        )


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def as_table(path: Path) -> Any:
    import wandb

    table = read_stored_tables([path]).astype(object)
    return wandb.Table(
        list(table), table.where(table.notna(), None).to_numpy().tolist(), allow_mixed_types=True
    )
