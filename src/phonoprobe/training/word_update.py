"""The paper's update: one word, one step of the optimizer."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

Forward = Callable[[Tensor], tuple[Tensor, Tensor]]


def summed_loss(model: Forward, units: Tensor, targets: Tensor) -> Tensor:
    """Squared error for each seed, summed over words, time points and articulators."""
    trajectories, _ = model(units)
    return (trajectories - targets).square().sum((1, 2, 3))


def update(
    model: Forward,
    parameters: Sequence[Tensor],
    optimizer: torch.optim.Optimizer,
    units: Tensor,
    targets: Tensor,
) -> None:
    """`parameters` are the model's. The optimizer holds them too, or the same values without autograd."""
    # Seeds share no parameter, so the gradient of the sum is each seed's own gradient.
    gradients = torch.autograd.grad(summed_loss(model, units, targets).sum(), parameters)
    for parameter, gradient in zip(optimizer.param_groups[0]["params"], gradients, strict=True):
        parameter.grad = gradient.contiguous()
    optimizer.step()
