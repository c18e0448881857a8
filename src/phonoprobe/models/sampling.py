"""Audio from a generator. Output number n depends only on the weights, the seed and n."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor

from phonoprobe.models.base import SpeechModel
from phonoprobe.models.snapshot import Snapshot

BATCH = 64


def draw_latents(seed: int, numbers: range, size: int) -> Tensor:
    random = np.random.default_rng(seed)
    random.bit_generator.advance(numbers.start * size)  # type: ignore[attr-defined]
    return torch.from_numpy(random.uniform(-1, 1, (len(numbers), size))).float()


def latents_of(model: SpeechModel, seed: int, numbers: range) -> Tensor:
    """With a valid code, if the model has one."""
    return model.from_uniform(draw_latents(seed, numbers, model.latent_size))


def caption(snapshot: Snapshot) -> str:
    return f"Generated after {snapshot.step} steps on {snapshot.data['source']}"


def render(model: SpeechModel, latents: Tensor) -> Iterator[Tensor]:
    """Audio, a batch at a time."""
    return (audio for _, audio in _rendered(model, latents.split(BATCH))) if len(latents) else iter(())


def generate(
    model: SpeechModel, count: int, seed: int = 0, fixed: Mapping[int, float] | None = None
) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of latents and their audio. `fixed` sets latent variables, by their place from 0."""

    def batch(start: int) -> Tensor:
        latents = latents_of(model, seed, range(start, min(start + BATCH, count)))
        return model.with_values(latents, fixed or {})

    return _rendered(model, map(batch, range(0, count, BATCH)))


@torch.inference_mode()
def _rendered(model: SpeechModel, batches: Iterable[Tensor]) -> Iterator[tuple[Tensor, Tensor]]:
    device = next(model.generator.parameters()).device
    with getattr(model.generator, "unchanging", nullcontext)():
        for latents in batches:
            # Always a whole batch: rounding may depend on its size.
            whole = torch.nn.functional.pad(latents, (0, 0, 0, BATCH - len(latents)))
            yield latents, model.generator(whole.to(device))[: len(latents)].cpu()
