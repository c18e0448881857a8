"""The Lightning module of WaveGAN-GP."""

import copy
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import pytorch_lightning as pl
import torch
from pydantic import Field
from torch import Tensor

from phonoprobe.models.base import checked
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.wavegan import METHODS, Network, WaveGAN
from phonoprobe.models.wgan_gp import generator_loss, gradient_penalty, wasserstein_distance
from phonoprobe.runs.run import Run
from phonoprobe.training import previews, ranks
from phonoprobe.training.graphed import GraphedStep
from phonoprobe.training.recipe import Ingredients, Recipe, State
from phonoprobe.training.speech import Speech

_CAPTURABLE = (torch.optim.Adam, torch.optim.AdamW)
_FUSED = (*_CAPTURABLE, torch.optim.SGD)


class Draws(NamedTuple):
    """All that is random in a step."""

    numbers: Tensor  # of the real clips (update, clip)
    latents: Tensor  # (update, clip, latent), and last the generator's own
    mixes: Tensor  # (update, clip)
    shifts: Tensor  # (call of the critic, layer), and last those of the generator's update


class WassersteinGP(Recipe):
    """A step is `critic_updates` updates of the critic, each on a fresh batch, and one of the generator."""

    study = "speech"
    unit = "step"
    learns_code = False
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
        average_over: Annotated[int, Field(ge=1)] | None = None,
    ) -> None:
        super().__init__(ingredients, seeds)
        model = ingredients.model(seeds=seeds)
        if not (isinstance(ingredients.data, Speech) and isinstance(model, WaveGAN)):
            raise ValueError("this recipe trains a kind of WaveGAN on a kind of Speech")
        if bool(model.code) != self.learns_code:
            raise ValueError("a code and its recipe go together: start from a +experiment= of this model")
        self.model, self.speech = model, ingredients.data
        self.clips = torch.nn.Buffer(self.speech.clips, persistent=False)
        self.critic_updates = critic_updates
        self.penalty_weight = penalty_weight
        self.halve_lr_every = halve_lr_every
        self.learning_rates = dict.fromkeys(("generator", "critic"), ingredients.optimizer.keywords["lr"])
        for network in model.children():
            assert isinstance(network, Network)
            network.method = ingredients.backend
            network.compute_dtype = torch.bfloat16 if ingredients.precision == "bf16-mixed" else None
        self.average_over = average_over
        self.average = copy.deepcopy(model.generator).requires_grad_(False) if average_over else None

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        device, capturable = self.clips.device, self.ingredients.optimizer.func in _CAPTURABLE
        alone, free = ranks.rank_count() == 1, self.ingredients.backend == "auto"
        graphed = device.type == "cuda" and capturable and alone and free
        self._step: Callable[..., Tensor] = GraphedStep(self._update, device) if graphed else self._eager_step
        self.optimizer_of = self._optimizers(graphed)
        return list(self.optimizer_of.values())

    def _optimizers(self, graphed: bool) -> dict[str, torch.optim.Optimizer]:
        """By the name of the network that each is saved with."""
        make = self.ingredients.optimizer
        options = ({"fused": True} if make.func in _FUSED else {}) | self._graph_options(graphed)
        return {
            name: make(self.model.get_submodule(name).parameters(), **options)
            for name in ("generator", "critic")
        }

    def _graph_options(self, graphed: bool) -> dict[str, Any]:
        return {"capturable": True, "lr": torch.zeros((), device=self.clips.device)} if graphed else {}

    def training_step(self, step: int) -> dict[str, Any]:
        self._set_learning_rate(step)
        values = self._step(*self._draw(step)).to("cpu", copy=True)
        if self.average and self.average_over:
            weights = zip(self.average.parameters(), self.model.generator.parameters(), strict=True)
            for mean, weight in weights:
                mean.lerp_(weight.detach(), 1 / min(self.average_over, step))
        return dict(zip(self._metric_names, values[:, None], strict=True))

    def _draw(self, step: int) -> Draws:
        (seed,), size, critic = self.seeds, self.speech.batch_size, self.model.critic
        random, updates = np.random.default_rng([seed, step]), range(self.critic_updates)
        latents = [self._latents(random) for _ in updates]
        mixes, shifts = [], []
        for _ in updates:
            mixes.append(random.random(size, np.float32))
            shifts += [critic.draw_shifts(random) for _ in range(3)]
        latents.append(self._latents(random))
        shifts += self._generator_shifts(random)
        numbers, own = (
            self.speech.clip_numbers(seed, (step - 1) * len(updates), len(updates)),
            ranks.own_rows(size),
        )
        return Draws(
            numbers[:, own],
            torch.from_numpy(np.stack(latents)[:, own]).to(self.clips.dtype),
            torch.from_numpy(np.stack(mixes)[:, own]).to(self.clips.dtype),
            torch.tensor(shifts),
        )

    def _latents(self, random: np.random.Generator) -> np.ndarray:
        uniform = random.uniform(-1, 1, (self.speech.batch_size, self.model.latent_size)).astype(np.float32)
        return self.model.from_uniform(torch.from_numpy(uniform)).numpy()

    def _generator_shifts(self, random: np.random.Generator) -> list[list[int]]:
        return [self.model.critic.draw_shifts(random)]

    def _eager_step(self, *draws: Tensor) -> Tensor:
        return self._update(*(drawn.to(self.clips.device) for drawn in draws))

    def _update(self, numbers: Tensor, latents: Tensor, mixes: Tensor, shifts: Tensor) -> Tensor:
        with torch.no_grad(), self.model.generator.unchanging():
            fakes = [self.model.generator(batch) for batch in latents[:-1]]
        calls = 3 * self.critic_updates
        batches = zip(self.clips[numbers], fakes, mixes, shifts[:calls].split(3), strict=True)
        distance, penalty = torch.stack([self._update_critic(*batch) for batch in batches]).mean(0)
        metrics = {
            "wasserstein": distance,
            "penalty": penalty,
            "critic_loss": self.penalty_weight * penalty - distance,
            **self._update_generator(latents[-1], shifts[calls:]),
        }
        self._metric_names, values = list(metrics), torch.stack(list(metrics.values()))
        ranks.average([values])
        return values

    def _update_critic(self, real: Tensor, fake: Tensor, mix: Tensor, shifts: Tensor) -> Tensor:
        critic = self.model.critic
        # Two backward passes, so that the first one's activations are freed before the second.
        with critic.unchanging():
            distance = wasserstein_distance(critic, real, fake, shifts[:2])
            (-distance).backward()
            penalty = gradient_penalty(critic, real, fake, mix, shifts[2])
            (self.penalty_weight * penalty).backward(inputs=list(critic.parameters()))
        self._descend("critic")
        return torch.stack([distance, penalty]).detach()

    def _update_generator(self, latents: Tensor, shifts: Tensor) -> dict[str, Tensor]:
        fake = self.model.generator(latents)
        slope, metrics = self._judge(fake, shifts[0])
        fake.backward(slope)
        self._descend("generator")
        return metrics

    def _judge(self, fake: Tensor, shifts: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss's slope at `fake`. This comes apart, so that its memory is free for the generator."""
        judged = fake.detach().requires_grad_()
        loss = generator_loss(self.model.critic, judged, shifts)
        (slope,) = torch.autograd.grad(loss, judged)
        return slope, {"generator_loss": loss.detach(), **previews.vital_signs(fake.detach())}

    def _descend(self, network: str) -> None:
        optimizer = self.optimizer_of[network]
        ranks.average([weight.grad for weight in optimizer.param_groups[0]["params"]])
        optimizer.step()
        optimizer.zero_grad()

    def _set_learning_rate(self, step: int) -> None:
        # A function of the step alone, never of the run's length, so that a run can be extended.
        halvings = (step - 1) / self.halve_lr_every if self.halve_lr_every else 0
        for name, optimizer in self.optimizer_of.items():
            rate = self.learning_rates[name] * 0.5**halvings
            (group,) = optimizer.param_groups
            group["lr"] = group["lr"].fill_(rate) if torch.is_tensor(group["lr"]) else rate

    def state_of(self, place: int) -> State:
        state: State = {name: network.state_dict() for name, network in self.model.named_children()}
        if self.average:
            state["average"] = self.average.state_dict()
        return state | {f"{name}_optimizer": one.state_dict() for name, one in self.optimizer_of.items()}

    def restore(self, states: list[State]) -> None:
        (state,) = states
        if self.average:
            self.average.load_state_dict(state["average"])
        for name, optimizer in self.optimizer_of.items():
            self.model.get_submodule(name).load_state_dict(state[name])
            # The settings stay this device's own.
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state[f"{name}_optimizer"]["state"]})

    def snapshot(self, state: State, seed: int, step: int) -> Snapshot:
        generator = state["average" if self.average else "generator"]
        weights = {f"generator.{name}": value.cpu() for name, value in generator.items()}
        return self._snapshot(weights, seed, step, seeds=[seed], with_critic=False)

    def watchers(self, runs: list[Run], steps: range, snapshots: frozenset[int]) -> list[pl.Callback]:
        shown = self.model
        if self.average:  # the same model, sharing its weights, but for the generator
            shared: dict[int, Any] = {id(network): network for network in shown.children()}
            shown = copy.deepcopy(shown, shared | {id(shown.generator): self.average})
        return [previews.Previews(shown, self.speech, runs[0], steps, snapshots)]
