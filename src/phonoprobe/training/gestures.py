"""The Lightning module of GestNet, and of any other `TrajectoryModel`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from phonoprobe.corpora.listener import Listener
from phonoprobe.errors import UserError, blamed_on, listing
from phonoprobe.models.base import checked
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.training.compiled import compiled_updates, is_long
from phonoprobe.training.recipe import Ingredients, Recipe, State
from phonoprobe.training.replayed import replayed_updates
from phonoprobe.training.word_update import apply_gradients, gradients, squared_errors
from phonoprobe.training.words import Words

# These treat every number apart, so they keep seeds apart, and start from a state of zeros.
_ELEMENTWISE = (torch.optim.Adam, torch.optim.AdamW, torch.optim.SGD)
_EVALUATED_AT_ONCE = 256


class WordByWord(Recipe):
    """One Lightning step is an epoch of one-word updates, which keeps Lightning's own cost out of sight.

    With `count_wrong_words`, each epoch also records the share of trained words that have a wrong vowel.
    """

    study = "gestures"
    unit = "epoch"
    backends = ("auto", "eager", "compiled")
    max_stack = 100

    @checked
    def __init__(
        self, ingredients: Ingredients, seeds: list[int], *, count_wrong_words: bool = False
    ) -> None:
        super().__init__(ingredients, seeds)
        assert isinstance(ingredients.data, Words)
        if ingredients.optimizer.func not in _ELEMENTWISE or ingredients.optimizer.keywords.get("dampening"):
            names = listing(optimizer.__name__ for optimizer in _ELEMENTWISE)
            raise UserError(f"optimizer: stacked seeds can be trained only by {names}, without dampening")
        if ingredients.precision != "32-true":
            raise UserError("trainer.precision: this model trains only in 32-true")
        self.model = ingredients.model(seeds=seeds)
        self.inputs = torch.nn.Buffer(ingredients.data.inputs, persistent=False)
        self.targets = torch.nn.Buffer(ingredients.data.targets, persistent=False)
        self._held_out = {seed: ingredients.data.held_out(seed) for seed in seeds}
        trained = [~np.isin(np.arange(len(self.inputs)), words) for words in self._held_out.values()]
        self.trained = torch.nn.Buffer(torch.from_numpy(np.stack(trained)), persistent=False)  # seed, word
        with blamed_on("recipe.count_wrong_words"):
            self._listener = Listener(ingredients.data.lexicon) if count_wrong_words else None

    def configure_optimizers(self) -> torch.optim.Optimizer:
        self.optimizer = self.ingredients.optimizer(self.model.parameters(), fused=True)
        _allocate_state(self.optimizer)
        return self.optimizer

    def on_fit_start(self) -> None:
        ingredients, inputs = self.ingredients, self.inputs
        updates: Callable[[Tensor, Tensor], None] | None
        updates = compiled_updates(ingredients, self.optimizer, inputs, self.targets)
        if not updates and ingredients.backend == "auto" and inputs.is_cpu and is_long(ingredients, inputs):
            first = torch.zeros(len(self.seeds), 1, dtype=torch.long)
            updates = replayed_updates(self.model, self.optimizer, inputs[first], self.targets[first])
        self._updates = updates or self._eager_updates

    def training_step(self, order: Tensor) -> dict[str, Any]:
        self._updates(self.inputs[order].unsqueeze(2), self.targets[order].unsqueeze(2))
        return self._measure()

    def _eager_updates(self, units: Tensor, targets: Tensor) -> None:
        parameters = list(self.model.parameters())
        for word, target in zip(units, targets, strict=True):
            apply_gradients(self.optimizer, gradients(self.model, parameters, word, target))

    @torch.no_grad()
    def _measure(self) -> dict[str, Tensor]:
        pieces = self.inputs.split(_EVALUATED_AT_ONCE)
        predicted = [self.model(units.expand(len(self.seeds), -1, -1))[0] for units in pieces]
        errors = list(map(squared_errors, predicted, self.targets.split(_EVALUATED_AT_ONCE), strict=True))

        def loss_per_word(counted: Tensor) -> Tensor:
            masks = counted[..., None, None].split(_EVALUATED_AT_ONCE, 1)
            sums = [(error * mask).sum((1, 2, 3)) for error, mask in zip(errors, masks, strict=True)]
            return torch.stack(sums).sum(0) / int(counted[0].sum())

        metrics = {"loss": loss_per_word(self.trained)}
        if not self.trained.all():
            metrics["heldout_loss"] = loss_per_word(~self.trained)
        if self._listener:
            right = np.stack(
                [self._listener.words_right(own) for own in torch.cat(predicted, 1).cpu().numpy()]
            )
            metrics["wrong_words"] = torch.from_numpy(1 - right.mean(1, where=self.trained.cpu().numpy()))
        return metrics

    def state_of(self, place: int) -> State:
        def own(tensor: Tensor) -> Tensor:
            return (tensor[place : place + 1] if tensor.dim() else tensor).detach().to("cpu", copy=True)

        parameters = dict(self.model.named_parameters())
        return {
            "weights": {name: own(parameter) for name, parameter in parameters.items()},
            "optimizer": {
                name: {key: own(value) for key, value in self.optimizer.state[parameter].items()}
                for name, parameter in parameters.items()
            },
        }

    @torch.no_grad()
    def restore(self, states: list[State]) -> None:
        for name, parameter in self.model.named_parameters():
            parameter.copy_(torch.cat([state["weights"][name] for state in states]))
            for key, value in self.optimizer.state[parameter].items():
                stored = [state["optimizer"][name][key] for state in states]
                value.copy_(torch.cat(stored) if value.dim() else stored[0])

    def snapshot(self, state: State, seed: int, step: int) -> Snapshot:
        snapshot = self._snapshot(state["weights"], seed, step, seeds=[seed])
        return replace(snapshot, data=snapshot.data | {"held_out": self._held_out[seed]})


@torch.no_grad()
def _allocate_state(optimizer: torch.optim.Optimizer) -> None:
    """Optimizers make their state in their first step, so take one and undo it."""
    (group,) = optimizer.param_groups
    initial = [parameter.clone() for parameter in group["params"]]
    for parameter in group["params"]:
        parameter.grad = torch.zeros_like(parameter)
    optimizer.step()
    for parameter, values in zip(group["params"], initial, strict=True):
        parameter.copy_(values)
        for value in optimizer.state[parameter].values():
            value.zero_()
