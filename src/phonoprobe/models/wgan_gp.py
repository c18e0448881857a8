"""The Wasserstein losses with a gradient penalty (Gulrajani et al. 2017)."""

import torch
from torch import Tensor, nn


def wasserstein_distance(critic: nn.Module, real: Tensor, fake: Tensor, shifts: Tensor) -> Tensor:
    """How much higher real audio scores. `shifts` has a row for the real clips and one for the fake."""
    real_scores, fake_scores = critic(torch.cat([real, fake]), shifts).chunk(2)
    return real_scores.mean() - fake_scores.mean()


def gradient_penalty(critic: nn.Module, real: Tensor, fake: Tensor, mix: Tensor, shifts: Tensor) -> Tensor:
    """How far from 1 the critic's slope is, at the share `mix` (clip) of the way from real to fake."""
    between = torch.lerp(real, fake, mix.unsqueeze(1)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(between, shifts[None]).sum(), between, create_graph=True)
    return (slope.norm(dim=1) - 1).square().mean()


def generator_loss(critic: nn.Module, fake: Tensor, shifts: Tensor) -> Tensor:
    return -critic(fake, shifts[None]).mean()
