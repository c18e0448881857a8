"""What a model's Lightning module and datamodule provide, so that one loop can train any of them.

Every random draw is a function of seed and step. A checkpoint's step is therefore also its random state
and its position in the data.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import pytorch_lightning as pl
import torch

from phonoprobe.errors import UserError, listing
from phonoprobe.models.base import Model
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.classes import class_name
from phonoprobe.runs.run import Run

State = dict[str, Any]


class StepData(pl.LightningDataModule):
    """One batch for each step."""

    study: ClassVar[str]
    checksum: str  # of the content, wherever it is kept
    source: str = ""  # in words, for reports
    model_arguments: dict[str, Any]  # the sizes that the data dictates
    description: dict[str, Any]  # stored in snapshots, for probes

    def batch(self, seeds: list[int], step: int) -> Any:
        raise NotImplementedError

    def select(self, seeds: list[int], steps: range) -> None:
        self._seeds, self._steps = seeds, steps

    def train_dataloader(self) -> Iterator[Any]:
        return (self.batch(self._seeds, step) for step in self._steps)


@dataclass(frozen=True)
class Ingredients:
    model: partial[Model]
    optimizer: partial[torch.optim.Optimizer]
    data: StepData
    length: int  # the steps asked for, however many are done
    precision: str = "32-true"
    backend: str = "auto"


class Recipe(pl.LightningModule):
    """Trains a stack of seeds. `training_step` returns metrics, each a tensor with one value per seed."""

    study: ClassVar[str]
    unit: ClassVar[str]  # what users call a step
    backends: ClassVar[tuple[str, ...]] = ("auto",)
    max_stack: ClassVar[int] = 1

    def __init__(self, ingredients: Ingredients, seeds: list[int]) -> None:
        super().__init__()
        if ingredients.backend not in self.backends:
            raise UserError(f"trainer.backend: this model has {listing(self.backends)}")
        self.automatic_optimization = False
        self.ingredients = ingredients
        self.seeds = seeds

    def state_of(self, place: int) -> State:
        """All that the seed at `place` in the stack needs to go on."""
        raise NotImplementedError

    def restore(self, states: list[State]) -> None:
        raise NotImplementedError

    def snapshot(self, state: State, seed: int, step: int) -> Snapshot:
        raise NotImplementedError

    def watchers(self, runs: list[Run], steps: range, snapshots: frozenset[int]) -> list[pl.Callback]:
        """Callbacks that look at training without changing it."""
        return []

    def _snapshot(self, weights: State, seed: int, step: int, **arguments: object) -> Snapshot:
        model = self.ingredients.model
        name = class_name(model.func)  # type: ignore[arg-type]
        return Snapshot(
            name, model.keywords | arguments, weights, seed, step, self.ingredients.data.description
        )
