"""The Lightning module of WaveGAN-GP."""

from typing import Annotated, Any

import numpy as np
import pytorch_lightning as pl
import torch
from pydantic import Field
from torch import Tensor

from phonoprobe.models.base import checked
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.wavegan import METHODS, WaveGAN
from phonoprobe.models.wgan_gp import generator_loss, gradient_penalty, wasserstein_distance
from phonoprobe.runs.run import Run
from phonoprobe.training import previews
from phonoprobe.training.recipe import Ingredients, Recipe, State
from phonoprobe.training.speech import Speech

_FUSED = (torch.optim.Adam, torch.optim.AdamW, torch.optim.SGD)


class WassersteinGP(Recipe):
    """A step is `critic_updates` updates of the critic, each on a fresh batch, and one of the generator."""

    study = "speech"
    unit = "step"
    backends = ("auto", *METHODS)

    @checked
    def __init__(
        self,
        ingredients: Ingredients,
        seeds: list[int],
        *,
        critic_updates: Annotated[int, Field(ge=1, le=100)] = 5,
        penalty_weight: Annotated[float, Field(ge=0)] = 10.0,
        halve_lr_every: Annotated[int, Field(ge=1)] | None = None,
    ) -> None:
        super().__init__(ingredients, seeds)
        model = ingredients.model(seeds=seeds)
        assert isinstance(ingredients.data, Speech) and isinstance(model, WaveGAN)
        self.model, self.speech = model, ingredients.data
        self.clips = torch.nn.Buffer(self.speech.clips, persistent=False)
        self.critic_updates = critic_updates
        self.penalty_weight = penalty_weight
        self.halve_lr_every = halve_lr_every
        for network in (model.generator, model.critic):
            network.method = ingredients.backend
            network.compute_dtype = torch.bfloat16 if ingredients.precision == "bf16-mixed" else None

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        make = self.ingredients.optimizer
        options = {"fused": True} if make.func in _FUSED else {}
        self.critic_optimizer = make(self.model.critic.parameters(), **options)
        self.generator_optimizer = make(self.model.generator.parameters(), **options)
        return [self.critic_optimizer, self.generator_optimizer]

    def training_step(self, step: int) -> dict[str, Any]:
        (seed,) = self.seeds
        random = np.random.default_rng([seed, step])
        self._set_learning_rate(step)
        batches = self.speech.clip_numbers(seed, (step - 1) * self.critic_updates, self.critic_updates)
        with torch.no_grad(), self.model.generator.unchanging():
            fakes = [self.model.generator(self._latents(random)) for _ in batches]
        reals = self.clips[batches.to(self.device)]
        losses = [self._update_critic(real, fake, random) for real, fake in zip(reals, fakes, strict=True)]
        loss, fake = self._update_generator(random)
        distance, penalty = torch.stack(losses).mean(0)
        metrics = {
            "wasserstein": distance,
            "penalty": penalty,
            "critic_loss": self.penalty_weight * penalty - distance,
            "generator_loss": loss,
            **previews.vital_signs(fake),
        }
        return {name: value.reshape(1) for name, value in metrics.items()}

    def _update_critic(self, real: Tensor, fake: Tensor, random: np.random.Generator) -> Tensor:
        critic = self.model.critic
        mix = torch.from_numpy(random.random(len(real), np.float32)).to(real)
        shifts = [critic.draw_shifts(random) for _ in range(3)]
        weights = list(critic.parameters())
        # Two backward passes, so that the first one's activations are freed before the second.
        with critic.unchanging():
            distance = wasserstein_distance(critic, real, fake, shifts[:2])
            (-distance).backward()
            penalty = gradient_penalty(critic, real, fake, mix, shifts[2])
            (self.penalty_weight * penalty).backward(inputs=weights)
        self.critic_optimizer.step()
        self.critic_optimizer.zero_grad()
        return torch.stack([distance, penalty]).detach()

    def _update_generator(self, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        fake = self.model.generator(self._latents(random))
        # The critic's part comes first and apart, so that its memory is free for the generator's.
        judged = fake.detach().requires_grad_()
        loss = generator_loss(self.model.critic, judged, self.model.critic.draw_shifts(random))
        loss.backward(inputs=[judged])
        loss = loss.detach()
        fake.backward(judged.grad)
        self.generator_optimizer.step()
        self.generator_optimizer.zero_grad()
        return loss, fake.detach()

    def _latents(self, random: np.random.Generator) -> Tensor:
        drawn = random.uniform(-1, 1, (self.speech.batch_size, self.model.latent_size))
        return torch.from_numpy(drawn.astype(np.float32)).to(self.clips)

    def _set_learning_rate(self, step: int) -> None:
        # A function of the step alone, never of the run's length, so that a run can be extended.
        halvings = (step - 1) / self.halve_lr_every if self.halve_lr_every else 0
        for optimizer in (self.critic_optimizer, self.generator_optimizer):
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * 0.5**halvings

    def state_of(self, place: int) -> State:
        return {
            "generator": self.model.generator.state_dict(),
            "critic": self.model.critic.state_dict(),
            "generator_optimizer": self.generator_optimizer.state_dict(),
            "critic_optimizer": self.critic_optimizer.state_dict(),
        }

    def restore(self, states: list[State]) -> None:
        (state,) = states
        self.model.generator.load_state_dict(state["generator"])
        self.model.critic.load_state_dict(state["critic"])
        self.generator_optimizer.load_state_dict(state["generator_optimizer"])
        self.critic_optimizer.load_state_dict(state["critic_optimizer"])

    def snapshot(self, state: State, seed: int, step: int) -> Snapshot:
        weights = {f"generator.{name}": value.cpu() for name, value in state["generator"].items()}
        return self._snapshot(weights, seed, step, seeds=[seed], with_critic=False)

    def watchers(self, runs: list[Run], steps: range, snapshots: frozenset[int]) -> list[pl.Callback]:
        return [previews.Previews(self.model, self.speech, runs[0], steps, snapshots)]
