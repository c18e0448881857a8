"""A probe that fails as $FAIL says, and otherwise tells what its process may use."""

import os
import signal

import pandas as pd
import torch

from phonoprobe.probes.base import Probe


class Fragile(Probe):
    study = "gestures"

    def __init__(self, victim):
        self.victim = victim

    def __call__(self, snapshot):
        if self.victim and os.environ.get("FAIL") == "raise":
            raise RuntimeError("the probe broke")
        if self.victim and os.environ.get("FAIL") == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        threads = [torch.get_num_threads(), int(os.environ["OMP_NUM_THREADS"])]
        return {"process": pd.DataFrame({"pid": os.getpid(), "threads": threads})}
