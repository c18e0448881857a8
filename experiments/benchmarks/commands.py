"""How soon `--help` and `ls` answer, with 5,000 runs and 500 sweeps stored, and what W&B adds to 20 seeds."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Condition, Sweep

COMMAND = [sys.executable, "-c", "from phonoprobe.app.cli import run_and_exit; run_and_exit()"]


def fill(root: Path) -> None:
    for number in range(500):
        folder = root / "runs" / f"gestnet-{number:012d}"
        for seed in range(10):
            Run.of_seed(folder, seed).create({}, seed=seed, status="finished", step=200)
        condition = Condition("default", "gestures", folder, list(range(10)), 200, {}, "")
        sweep = Sweep(root / "sweeps" / "default" / str(number), [], [condition])
        sweep.save()
        (sweep.path / "analysis").mkdir()
        (sweep.path / "analysis" / "seeds.csv").write_text("seed,outcome,condition\n0,finished,default\n")


def measure(name: str, arguments: str) -> None:
    """`{root}` in the arguments is a new folder each time."""
    walls, cpus = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as root:
            started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run([*COMMAND, *arguments.format(root=root).split()], check=True, capture_output=True)
            walls.append(time.perf_counter() - started)
            cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
    print(f"{name}: {statistics.median(walls):.2f} s, CPU {statistics.median(cpus):.2f} s", flush=True)


if __name__ == "__main__":
    for arguments in ("--help", "train --help", "probe --help"):
        measure(arguments, arguments)
    with tempfile.TemporaryDirectory() as stored:
        fill(Path(stored))
        measure("ls", f"ls --root {stored}")
    for logger in ("none", "wandb") if "--quick" not in sys.argv else ():
        measure(f"logger={logger}", f"train +experiment=nzebi_20seeds -m root={{root}} logger={logger}")
