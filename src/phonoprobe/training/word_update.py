"""The paper's update: one word, one step of the optimizer."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

Forward = Callable[[Tensor], tuple[Tensor, Tensor]]


def squared_errors(trajectories: Tensor, targets: Tensor) -> Tensor:
    return (trajectories - targets).square()


def update(
    model: Forward,
    parameters: Sequence[Tensor],
    optimizer: torch.optim.Optimizer,
    units: Tensor,
    targets: Tensor,
) -> None:
    """`parameters` are the model's. The optimizer holds them too, or the same values without autograd."""
    # Seeds share no parameter, so the gradient of the sum is each seed's own gradient.
    losses = squared_errors(model(units)[0], targets).sum((1, 2, 3))
    gradients = torch.autograd.grad(losses.sum(), parameters)
    for parameter, gradient in zip(optimizer.param_groups[0]["params"], gradients, strict=True):
        parameter.grad = gradient.contiguous()
    optimizer.step()
