"""Times the GestNet study from start to report: python experiments/benchmarks/gestnet.py [CASE ...]

--peer times another program beside it: a shell command that trains one seed for 200 epochs on one thread.
It runs once per core, at the same time, and the time is scaled to 20 seeds.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import loky
import psutil

STUDY = ["+experiment=nzebi_20seeds", "-m"]
# Each case's overrides and environment. They share one cache, which `first` finds empty and fills.
CASES = {
    "first": (STUDY, {}),
    "later": (STUDY, {}),
    "no_compiler": (STUDY, {"CXX": "no-such-compiler"}),
    "200_seeds": (["+experiment=nzebi_200seeds", "-m"], {}),
    "one_seed": ([], {}),
    "gpu_20_epochs": ([*STUDY, "epochs=20", "trainer.accelerator=gpu", "trainer.workers=1"], {}),
}


def measure(command: list[str], environment: dict[str, str]) -> tuple[float, float]:
    """Wall seconds, and the peak of resident gigabytes summed over all of the command's processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    while True:
        try:
            if process.wait(timeout=0.25):
                sys.exit(f"failed: {command}")
            return time.perf_counter() - start, peak / 1e9
        except psutil.TimeoutExpired:
            tree = [process, *process.children(recursive=True)]
            try:
                peak = max(peak, sum(member.memory_info().rss for member in tree))
            except psutil.NoSuchProcess:
                continue


def peer_seconds(command: str) -> float:
    cores, start = loky.cpu_count(), time.perf_counter()
    processes = [subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL) for _ in range(cores)]
    if any([process.wait() for process in processes]):  # noqa: C419  (waits for all)
        sys.exit("the peer failed")
    return (time.perf_counter() - start) * 20 / cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES)[:-1], help=", ".join(CASES))
    parser.add_argument("--peer")
    arguments = parser.parse_args()
    peer = peer_seconds(arguments.peer) if arguments.peer else None
    if peer:
        print(f"peer: {peer:.0f} s for 20 seeds")
    with tempfile.TemporaryDirectory() as scratch:
        caches = {name: str(Path(scratch, name)) for name in ("PHONOPROBE_CACHE", "TORCHINDUCTOR_CACHE_DIR")}
        for number, case in enumerate(arguments.cases):
            overrides, environment = CASES[case]
            command = [sys.executable, "-m", "src.train", f"root={scratch}/{number}", *overrides]
            seconds, gigabytes = measure(command, caches | environment)
            ratio = f", {peer / seconds:.0f}x the peer" if peer and overrides == STUDY else ""
            print(f"{case}: {seconds:.1f} s, {gigabytes:.2f} GB{ratio}", flush=True)


if __name__ == "__main__":
    main()
