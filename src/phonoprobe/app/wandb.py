"""`phonoprobe wandb`: upload offline runs, and save a workspace to compare them in."""

from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.runs.run import Run


def main(
    action: str, root: Path, project: str | None, entity: str | None, dry_run: bool, study: str = ""
) -> None:
    if not (root / "runs").is_dir():
        raise UserError(f"no runs are stored in {root}: give --root")
    root = root.resolve()
    if action == "sync":
        _sync(root, project, entity, dry_run)
    else:
        _workspace(study, root, str(project), str(entity), dry_run)


def _sync(root: Path, project: str | None, entity: str | None, dry_run: bool) -> None:
    from phonoprobe.tracking.sync import unsynced, upload

    segments = unsynced(root)
    for segment in segments if dry_run else []:
        print(f"  {segment.parents[2].name}/{segment.parents[1].name}")
    if not dry_run:
        upload(segments, project, entity)
    print(f"{'To upload' if dry_run else 'Uploaded'}: {len(segments)} runs; none that is training.")


def _workspace(study: str, root: Path, project: str, entity: str, dry_run: bool) -> None:
    from phonoprobe.tracking.workspace import build_workspace

    stored = (Run(path.parent) for path in sorted(root.glob("runs/*/seed-*/run.json")))
    runs = [run for run in stored if run.record["study"] == study]
    if not runs:
        raise UserError(f"{root} has no run of the {study} study, from which to tell the panels")
    workspace = build_workspace(study, runs, entity, project)
    for section in workspace.sections:
        print(f"{section.name}: {len(section.panels)} panels")
    if not dry_run:
        try:
            print(f"Saved: {workspace.save().url}")
        except Exception as error:
            raise UserError(f"W&B did not save the workspace: {error}") from None
