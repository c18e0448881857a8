"""The paper's update: one word, one step of the optimizer."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

Forward = Callable[[Tensor], tuple[Tensor, Tensor]]


def squared_errors(trajectories: Tensor, targets: Tensor) -> Tensor:
    return (trajectories - targets).square()


def gradients(
    model: Forward, parameters: Sequence[Tensor], units: Tensor, targets: Tensor
) -> tuple[Tensor, ...]:
    losses = squared_errors(model(units)[0], targets).sum((1, 2, 3))
    # Seeds share no parameter, so the gradient of the sum is each seed's own gradient.
    return torch.autograd.grad(losses.sum(), parameters)


def apply_gradients(optimizer: torch.optim.Optimizer, found: Sequence[Tensor]) -> None:
    """The optimizer holds the model's parameters, or the same values without autograd."""
    for parameter, gradient in zip(optimizer.param_groups[0]["params"], found, strict=True):
        parameter.grad = gradient.contiguous()
    optimizer.step()
