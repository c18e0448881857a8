"""`phonoprobe ls`: what is stored."""

from collections import Counter
from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import stored_sweeps


def main(root: Path) -> None:
    folders = sorted(path for path in root.glob("runs/*") if path.is_dir())
    sweeps = stored_sweeps(root)
    if not folders and not sweeps:
        print(f"Nothing is stored in {root}.")
        return
    print("Runs")
    for folder in folders:
        states = Counter(_state(Run(path.parent)) for path in sorted(folder.glob("seed-*/run.json")))
        print(f"  {folder.name}  " + "; ".join(f"{count} {state}" for state, count in states.items()))
    print("Sweeps")
    for sweep in sweeps:
        print(
            f"  {sweep.name}  {'analysed' if sweep.analysed else 'not analysed'}  {' '.join(sweep.overrides)}"
        )


def _state(run: Run) -> str:
    try:
        status, record = run.status, run.record
    except UserError:
        return "unreadable"
    return f"{status} at step {record['diverged_at' if status == 'diverged' else 'step']}"
