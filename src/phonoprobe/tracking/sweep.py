"""A sweep in W&B: its seeds' runs brought up to date, and one more run for what holds across seeds."""

from phonoprobe.runs.identity import digest
from phonoprobe.runs.sweep import Sweep
from phonoprobe.tracking.mirror import Mirror
from phonoprobe.tracking.remote import LARGEST_TABLE, Tracking, as_table


def mirror_sweep(sweep: Sweep, tracking: Tracking) -> None:
    for condition in sweep.conditions:
        for run in condition.runs.values():
            Mirror(run, tracking).close()
    if tracking.mode != "disabled":
        with tracking.forgiving():
            mirror_analysis(sweep, tracking)


def mirror_analysis(sweep: Sweep, tracking: Tracking) -> None:
    import wandb

    tags = [*(condition.study for condition in sweep.conditions), sweep.path.parent.name]
    config = {"overrides": sweep.overrides, "runs": [condition.folder.name for condition in sweep.conditions]}
    remote = tracking.open(
        sweep.path,
        tracking.place(),
        digest(sweep.name),
        tags,
        name=sweep.name,
        group="analyses",
        job_type="analysis",
        config=config,
    )
    try:
        tables = {
            f"analysis/{path.stem}": as_table(path)
            for path in sweep.table_paths
            if path.stem == "replication" or path.stat().st_size <= LARGEST_TABLE
        }
        figures = {
            path.relative_to(sweep.path).with_suffix("").as_posix(): wandb.Image(str(path))
            for path in sorted(sweep.path.glob("figures/**/*.png"))
        }
        remote.log(tables | figures)
    finally:
        remote.finish()
