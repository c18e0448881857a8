"""Audio from a generator. Output number n depends only on the weights, the seed and n."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor

from phonoprobe.models.base import SpeechModel

BATCH = 64


def draw_latents(seed: int, numbers: range, size: int) -> Tensor:
    random = np.random.default_rng(seed)
    random.bit_generator.advance(numbers.start * size)  # type: ignore[attr-defined]
    return torch.from_numpy(random.uniform(-1, 1, (len(numbers), size))).float()


@torch.inference_mode()
def generate(
    model: SpeechModel, count: int, seed: int = 0, fixed: Mapping[int, float] | None = None
) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of latents and their audio. `fixed` sets latent variables, by their place from 0."""
    device = next(model.generator.parameters()).device
    with getattr(model.generator, "unchanging", nullcontext)():
        for start in range(0, count, BATCH):
            # Always a whole batch: rounding may depend on its size.
            latents = draw_latents(seed, range(start, start + BATCH), model.latent_size)
            for place, value in (fixed or {}).items():
                latents[:, place] = value
            yield latents[: count - start], model.generator(latents.to(device))[: count - start].cpu()
