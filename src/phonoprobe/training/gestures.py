"""The Lightning module of GestNet, and of any other `TrajectoryModel`."""

from typing import Any

import torch
from torch import Tensor

from phonoprobe.errors import UserError, listing
from phonoprobe.models.base import checked
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.training.compiled import CompiledUpdates, compiled_updates
from phonoprobe.training.recipe import Ingredients, Recipe, State
from phonoprobe.training.word_update import summed_loss, update
from phonoprobe.training.words import Words

# These treat every number apart, so they keep seeds apart, and start from a state of zeros.
_ELEMENTWISE = (torch.optim.Adam, torch.optim.AdamW, torch.optim.SGD)
_EVALUATED_AT_ONCE = 256


class WordByWord(Recipe):
    """One Lightning step is an epoch of one-word updates, which keeps Lightning's own cost out of sight."""

    study = "gestures"
    unit = "epoch"
    backends = ("auto", "eager", "compiled")
    max_stack = 100

    @checked
    def __init__(self, ingredients: Ingredients, seeds: list[int]) -> None:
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
        self._compiled: CompiledUpdates | None = None

    def configure_optimizers(self) -> torch.optim.Optimizer:
        self.optimizer = self.ingredients.optimizer(self.model.parameters(), fused=True)
        _allocate_state(self.optimizer)
        return self.optimizer

    def on_fit_start(self) -> None:
        self._compiled = compiled_updates(self.ingredients, self.optimizer, self.inputs, self.targets)

    def training_step(self, order: Tensor) -> dict[str, Any]:
        units, targets = self.inputs[order].unsqueeze(2), self.targets[order].unsqueeze(2)
        if self._compiled:
            self._compiled(units, targets)
        else:
            parameters = list(self.model.parameters())
            for word, target in zip(units, targets, strict=True):
                update(self.model, parameters, self.optimizer, word, target)
        return {"loss": self.loss_per_word()}

    @torch.no_grad()
    def loss_per_word(self) -> Tensor:
        pieces = zip(
            self.inputs.split(_EVALUATED_AT_ONCE), self.targets.split(_EVALUATED_AT_ONCE), strict=True
        )
        losses = [
            summed_loss(self.model, units.expand(len(self.seeds), -1, -1), goal) for units, goal in pieces
        ]
        return torch.stack(losses).sum(0) / len(self.inputs)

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
        return self._snapshot(state["weights"], seed, step, seeds=[seed])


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
