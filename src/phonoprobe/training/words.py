"""The articulatory datamodule."""

from pathlib import Path

import numpy as np
import torch

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.corpora.lexicon_table import read_lexicon_table
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.errors import blamed_on
from phonoprobe.models.base import checked
from phonoprobe.runs.identity import digest
from phonoprobe.training.recipe import StepData


class Words(StepData):
    """A step is an epoch, and its batch is the order (turn, seed) in which each seed meets the words."""

    study = "gestures"

    @checked
    def __init__(self, *, path: str | None = None) -> None:
        super().__init__()
        lexicon = _read(Path(path) if path else BUILTIN / "nzebi.yaml")
        self.inputs = torch.from_numpy(lexicon.inputs())
        self.targets = torch.from_numpy(lexicon.targets())
        self.description = lexicon.as_dict()
        self.checksum = digest(self.description)
        _, n_points, n_articulators = self.targets.shape
        self.model_arguments = {
            "n_units": len(lexicon.units),
            "n_points": n_points,
            "n_articulators": n_articulators,
        }

    def batch(self, seeds: list[int], step: int) -> torch.Tensor:
        orders = [np.random.default_rng([seed, step]).permutation(len(self.inputs)) for seed in seeds]
        return torch.from_numpy(np.stack(orders, axis=1))


def _read(path: Path) -> Lexicon:
    if path.suffix.lower() not in (".yaml", ".yml"):
        return read_lexicon_table(path)
    with blamed_on(str(path)):
        return generate_lexicon(Language.read(path))
