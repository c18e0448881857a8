"""The Lightning module of ciwGAN and fiwGAN."""

from typing import Annotated, Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from phonoprobe.models.base import checked
from phonoprobe.models.infowavegan import InfoWaveGAN
from phonoprobe.training.adversarial import WassersteinGP
from phonoprobe.training.recipe import Ingredients


class InformativeGP(WassersteinGP):
    """The generator's update has a second part, in which it and the Q-network lower the code's loss.

    That part has an optimizer of its own. Both gradients are taken before either is applied.
    """

    model: InfoWaveGAN
    learns_code = True

    @checked
    def __init__(
        self,
        ingredients: Ingredients,
        seeds: list[int],
        *,
        code_lr: Annotated[float, Field(gt=0)] = 1e-4,
        **adversarial: Any,
    ) -> None:
        super().__init__(ingredients, seeds, **adversarial)
        self.learning_rates["q_network"] = code_lr

    def _optimizers(self, graphed: bool) -> dict[str, torch.optim.Optimizer]:
        weights = [*self.model.q_network.parameters(), *self.model.generator.parameters()]
        # TensorFlow's decay. It adds 1e-10 under the root, and torch adds eps outside it.
        rmsprop = torch.optim.RMSprop(weights, alpha=0.9, eps=1e-5, **self._graph_options(graphed))
        return super()._optimizers(graphed) | {"q_network": rmsprop}

    def _generator_shifts(self, random: np.random.Generator) -> list[list[int]]:
        return [*super()._generator_shifts(random), self.model.q_network.draw_shifts(random)]

    def _update_generator(self, latents: Tensor, shifts: Tensor) -> dict[str, Tensor]:
        generator, code = self.model.generator, self.model.code
        fake = generator(latents)
        slope, metrics = self._judge(fake, shifts[0])
        adversarial = torch.autograd.grad(fake, list(generator.parameters()), slope, retain_graph=True)
        loss = code.loss(self.model.q_network.logits(fake, shifts[1:]), latents[:, : code.size])
        loss.backward()
        self._descend("q_network")
        for weight, gradient in zip(generator.parameters(), adversarial, strict=True):
            weight.grad = gradient.contiguous()
        self._descend("generator")
        return metrics | {"code_loss": loss.detach()}
