"""`phonoprobe ls`: what is stored."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.runs.queue import slurm_queue
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Sweep


def main(root: Path) -> None:
    folders = sorted(path for path in root.glob("runs/*") if path.is_dir())
    sweeps = sorted(path.parent for path in root.glob("sweeps/*/*/sweep.json"))
    if not folders and not sweeps:
        if not root.is_dir() and root != Path("multirun"):
            raise UserError(f"{root}: no such folder")
        print(f"Nothing is stored in {root}.")
        return
    print("Runs")
    for folder in folders:
        runs = (Run(path) for path in sorted(folder.iterdir(), key=str) if path.name.startswith("seed-"))
        print(f"  {folder.name}  {_counted(filter(None, map(_run_state, runs)), '; ')}")
    print("Sweeps")
    queue = functools.cache(slurm_queue)
    for path in sweeps:
        try:
            sweep = Sweep.load(path)
            state = f"{_sweep_state(sweep, queue)}  {' '.join(sweep.overrides)}"
        except UserError:
            state = "unreadable"
        print(f"  {path.parent.name}/{path.name}  {state}")


def _run_state(run: Run) -> str | None:
    try:
        record = run.record
        status = run.status if record["status"] == "training" else record["status"]
        return f"{status} at step {record['diverged_at' if status == 'diverged' else 'step']}"
    except FileNotFoundError:
        return None
    except UserError:
        return "unreadable"


def _sweep_state(sweep: Sweep, queue: Callable[[], dict[str, str] | None]) -> str:
    if sweep.analysed and not sweep.is_partial:
        return "analysed"
    state = "partly analysed" if sweep.analysed else "not analysed"
    jobs = _counted(sweep.job_states(queue() if sweep.slurm_ids else None), ", ")
    return f"{state} (jobs: {jobs})" if jobs else state


def _counted(states: Iterable[str], separator: str) -> str:
    return separator.join(f"{count} {state}" for state, count in Counter(states).items())
