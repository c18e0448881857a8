"""WaveGAN (Donahue, McAuley and Puckette 2019)."""

import itertools
import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from phonoprobe.models.base import LayerSize, SpeechModel, checked
from phonoprobe.models.convolution.direct import DirectKernel
from phonoprobe.models.convolution.kernel import Kernel
from phonoprobe.models.convolution.padding import STRIDE, shifted
from phonoprobe.models.convolution.spectral import SpectralKernel
from phonoprobe.models.convolution.unfolded import UnfoldedKernel

METHODS: dict[str, type[Kernel]] = {
    "direct": DirectKernel,
    "spectral": SpectralKernel,
    "unfolded": UnfoldedKernel,
}
_LAYERS = 5
_LEAK = 0.2


class Layer(nn.Module):
    """Glorot uniform weights, whose first and last axes are the two sides, and a bias of zeros."""

    def __init__(self, random: np.random.Generator, shape: tuple[int, ...], outputs: int) -> None:
        super().__init__()
        limit = math.sqrt(6 / (math.prod(shape[1:-1]) * (shape[0] + shape[-1])))
        self.weight = nn.Parameter(
            torch.from_numpy(random.random(shape, np.float32)).mul_(2 * limit).sub_(limit)
        )
        self.bias = nn.Parameter(torch.zeros(outputs))


class Network(nn.Module):
    """Five convolutions and a dense layer. `method` and `compute_dtype` say how to compute them."""

    method = "auto"
    compute_dtype: torch.dtype | None = None  # None is that of the weights
    dense: Layer
    layers: nn.ModuleList
    coarse_frames: list[int]  # of each layer
    _kept: list[Kernel] | None = None

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """Promise that the weights stay as they are, so that they are prepared once for many calls."""
        before, self._kept = self._kept, self._kernels()
        try:
            yield
        finally:
            self._kept = before

    def _kernels(self) -> list[Kernel]:
        if self._kept:
            return self._kept
        layers = zip(self.layers, self.coarse_frames, strict=True)
        return [self._kernel(layer.get_parameter("weight"), frames) for layer, frames in layers]

    def _kernel(self, weight: Tensor, frames: int) -> Kernel:
        _, size, fine_channels = weight.shape
        method = self.method
        if method == "auto":  # by shape, never by timing
            if weight.is_cpu and frames < 2 * SpectralKernel.tile and frames != SpectralKernel.tile:
                method = "unfolded"
            else:  # the transforms repay only long kernels and many channels; cuDNN has its own
                method = "spectral" if weight.is_cpu and size > 12 and fine_channels >= 64 else "direct"
        return METHODS[method](weight, self.compute_dtype or weight.dtype)


class Generator(Network):
    def __init__(
        self,
        random: np.random.Generator,
        channels: list[int],
        frames: int,
        kernel_size: int,
        latent_size: int,
    ) -> None:
        super().__init__()
        self.coarse_frames = [frames * STRIDE**layer for layer in range(_LAYERS)]
        self.dense = Layer(random, (latent_size, frames * channels[-1]), frames * channels[-1])
        pairs = reversed(list(itertools.pairwise(channels)))
        self.layers = nn.ModuleList(
            Layer(random, (coarse, kernel_size, fine), fine) for fine, coarse in pairs
        )

    def forward(self, latents: Tensor) -> Tensor:
        return deque(self.feature_maps(latents), maxlen=1).pop().squeeze(2)

    def feature_maps(self, latents: Tensor) -> Iterator[Tensor]:
        """Each layer's output (clip, frame, channel), after its ReLU. The last is the audio."""
        projected = torch.addmm(self.dense.bias, latents, self.dense.weight)
        frames = projected.unflatten(1, (self.coarse_frames[0], -1))
        for kernel, layer in zip(self._kernels(), self.layers, strict=True):
            yield frames.relu_()
            frames = kernel.up(frames, layer.get_parameter("bias"))
        yield frames.to(latents.dtype).tanh()


class Critic(Network):
    def __init__(
        self,
        random: np.random.Generator,
        channels: list[int],
        frames: int,
        kernel_size: int,
        phase_shuffle: int,
        outputs: int = 1,
    ) -> None:
        super().__init__()
        self.phase_shuffle = phase_shuffle
        self.coarse_frames = [frames * STRIDE**layer for layer in reversed(range(_LAYERS))]
        pairs = itertools.pairwise(channels)
        self.layers = nn.ModuleList(
            Layer(random, (coarse, kernel_size, fine), coarse) for fine, coarse in pairs
        )
        self.dense = Layer(random, (frames * channels[-1], outputs), outputs)

    def draw_shifts(self, random: np.random.Generator) -> list[int]:
        """One call's phase shuffle: a shift after each layer but the last."""
        return random.integers(-self.phase_shuffle, self.phase_shuffle, _LAYERS - 1, endpoint=True).tolist()

    def forward(self, audio: Tensor, shifts: Tensor) -> Tensor:
        """Scores (clip). Several calls run as one: each equal part of `audio` has its own row of `shifts`."""
        return self.logits(audio, shifts).squeeze(1)

    def logits(self, audio: Tensor, shifts: Tensor) -> Tensor:
        """(clip, output)"""
        by_layer = shifts.T[:, :, None].expand(-1, -1, len(audio) // len(shifts)).flatten(1)
        frames = audio.unsqueeze(2)
        for kernel, layer, shift in zip(self._kernels(), self.layers, [None, *by_layer], strict=True):
            if shift is not None and not frames.is_cpu:  # a CUDA graph cannot depend on the values
                frames, shift = shifted(frames, shift), None
            bias = layer.get_parameter("bias")
            frames = _LeakyReLU.apply(kernel.down(frames, bias, None if shift is None else shift.tolist()))
        return torch.addmm(self.dense.bias, frames.flatten(1).to(audio.dtype), self.dense.weight)


class WaveGAN(SpeechModel):
    generator: Generator
    critic: Critic

    @checked
    def __init__(
        self,
        *,
        seeds: list[int],
        length: int,
        width: Annotated[int, Field(ge=1, le=256)] = 64,
        kernel_size: Annotated[int, Field(ge=STRIDE, le=65)] = 25,
        latent_size: LayerSize = 100,
        phase_shuffle: Annotated[int, Field(ge=0)] = 2,
        with_critic: bool = True,  # a snapshot has none
    ) -> None:
        super().__init__()
        frames, extra = divmod(length, STRIDE**_LAYERS)
        if extra or not frames:
            raise ValueError(
                f"WaveGAN needs a data.length that is a multiple of {STRIDE**_LAYERS}, not {length}"
            )
        if phase_shuffle >= frames * STRIDE:
            raise ValueError(f"phase_shuffle should be less than {frames * STRIDE} for clips of this length")
        (seed,) = seeds
        random = np.random.default_rng(seed)
        channels = [1, *(width * 2**layer for layer in range(_LAYERS))]
        self.latent_size = latent_size
        self.generator = Generator(random, channels, frames, kernel_size, latent_size)
        self.make_critic = partial(
            Critic, channels=channels, frames=frames, kernel_size=kernel_size, phase_shuffle=phase_shuffle
        )
        if with_critic:
            self.critic = self.make_critic(random)


class _LeakyReLU(torch.autograd.Function):
    """In place, with a constant mask. Torch's own would send zeros back through the critic in the penalty."""

    @staticmethod
    def forward(ctx: Any, frames: Tensor) -> Tensor:
        ctx.mark_dirty(nn.functional.leaky_relu_(frames, _LEAK))
        ctx.save_for_backward(frames)
        return frames

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return torch.ops.aten.leaky_relu_backward(gradient, ctx.saved_tensors[0].detach(), _LEAK, True)
