"""The mirror in Weights & Biases. Disk is the record: nothing here may stop training."""

import os

os.environ.setdefault("WANDB_ERROR_REPORTING", "false")  # before wandb is imported
