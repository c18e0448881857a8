import signal
import subprocess
import sys
import time
from pathlib import Path

import torch

from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.run import Run

CHECKOUT = Path(__file__).parents[1]


def stored_run(root, seed=0):
    (folder,) = root.glob("runs/*")
    return Run.of_seed(folder, seed)


def same_weights(one, other, step):
    weights = [Snapshot.load(run.snapshot_path(step)).weights for run in (one, other)]
    return all(torch.equal(weights[0][name], weights[1][name]) for name in weights[0])


def start_training(*overrides):
    command = [sys.executable, "-m", "src.train", *overrides]
    return subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kill_once(process, happened, how=signal.SIGKILL):
    while not happened():
        assert process.poll() is None, "the process ended before it could be killed"
        time.sleep(0.005)
    process.send_signal(how)
    return process.wait()
