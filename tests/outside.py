"""A model and a probe as a user would write them, outside the package."""

import pandas as pd
import torch

from phonoprobe.models.gestnet import GestNet
from phonoprobe.probes.base import Probe


class DoomedSeedOne(GestNet):
    def __init__(self, *, seeds, **sizes):
        super().__init__(seeds=seeds, **sizes)
        self.output_bias.data[torch.tensor(seeds) == 1] = torch.inf


class WeightNorms(Probe):
    study = "gestures"

    def __init__(self, order):
        self.order = order

    def __call__(self, snapshot):
        rows = [(name, value.norm(self.order).item()) for name, value in snapshot.weights.items()]
        return {"norms": pd.DataFrame(rows, columns=["parameter", "norm"])}
