"""Uploading a root's offline runs."""

import sys
from dataclasses import replace
from pathlib import Path
from subprocess import run as run_command

from phonoprobe.errors import UserError, listing
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import stored_sweeps
from phonoprobe.tracking.mirror import Mirror
from phonoprobe.tracking.remote import Tracking
from phonoprobe.tracking.sweep import mirror_analysis

_AT_ONCE = 200  # a command line has a limit


def unsynced(root: Path) -> list[Path]:
    """The offline runs that the server lacks, each first made whole. Those in training must wait."""
    segments: list[Path] = []
    tracking = Tracking()
    for sweep in stored_sweeps(root):
        if not all(map(_is_synced, sweep.path.glob("wandb/offline-run-*"))):
            # Anew, because the root may have moved.
            mirror_analysis(sweep, replace(Tracking(**sweep.logger), mode="offline"))
            segments += sweep.path.glob("wandb/offline-run-*")
    for folder in sorted(root.glob("runs/*/seed-*/wandb")):
        run = Run(folder.parent)
        if run.status != "training":
            Mirror(run, tracking).close()
            if tracking.mode == "disabled":
                raise UserError(f"the offline run of {run.name} could not be completed")
            segments += folder.glob("offline-run-*")
    return [segment for segment in segments if not _is_synced(segment)]


def upload(segments: list[Path], project: str | None, entity: str | None) -> None:
    options = [f"--{name}={value}" for name, value in (("project", project), ("entity", entity)) if value]
    for start in range(0, len(segments), _AT_ONCE):
        part = segments[start : start + _AT_ONCE]
        run_command([sys.executable, "-m", "wandb", "sync", *options, *part], check=False)
        # Its status is no guide: it is 0 even without a login.
        if left := [segment.parents[1].name for segment in part if not _is_synced(segment)]:
            raise UserError(f"W&B did not take {listing(left)}. Check `wandb login`, and run this again.")


def _is_synced(segment: Path) -> bool:
    return any(segment.glob("*.wandb.synced"))
