"""A recipe that leaves a test time to interrupt its Slurm job twice, and says in $ATTEMPTS when it trains."""

import os
import time
from pathlib import Path

from phonoprobe.training.adversarial import WassersteinGP


class Dawdling(WassersteinGP):
    def training_step(self, step):
        attempt = os.environ.get("SLURM_RESTART_COUNT", "0")
        if "SLURM_JOB_ID" in os.environ and attempt in ("0", "1"):
            Path(os.environ["ATTEMPTS"], attempt).touch()
            time.sleep(1)
        return super().training_step(step)
