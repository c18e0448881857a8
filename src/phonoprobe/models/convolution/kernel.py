"""One layer's weights, ready to convolve, and autograd for them to any order.

A convolution is linear in its input and in its weights. Its three products (down, up, and the weights'
gradient) are therefore each other's derivatives, and a method of convolving supplies only those.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from phonoprobe.models.convolution.padding import STRIDE, left_padding, pad, unpad

Shifts = Sequence[int]
_PIECE_BYTES = 2**21  # of input at a time on a CPU, so that temporaries stay in the cache


class Kernel:
    """`weight` is (coarse channel, tap, fine channel). There are four fine frames to a coarse one.

    Methods see four fine frames as one of four times the channels, which makes the stride 1.
    """

    tile = 1  # coarse frames are padded to a multiple of this
    least_frames = 1  # coarse frames in a piece

    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        self.weight = weight
        self.dtype = dtype
        self.coarse_channels, self.size, self.fine_channels = weight.shape
        self.taps = math.ceil(self.size / STRIDE)

    def down(self, fine: Tensor, bias: Tensor | None = None, shifts: Shifts | None = None) -> Tensor:
        """The strided convolution, after shifting each clip's phase."""
        return _convolve(self, True, fine, bias, shifts or [0] * len(fine))

    def up(self, coarse: Tensor, bias: Tensor | None = None) -> Tensor:
        """The transposed convolution."""
        return _convolve(self, False, coarse, bias, [0] * len(coarse))

    def _correlate(self, folded: Tensor) -> Tensor:
        raise NotImplementedError

    def _spread(self, coarse: Tensor) -> Tensor:
        """The transpose of `_correlate`."""
        raise NotImplementedError

    def _folded_gradient(self, pieces: Iterator[tuple[Tensor, Tensor]], count: int) -> Tensor:
        """The folded weight's gradient, summed over `count` pieces of folded and coarse frames."""
        raise NotImplementedError

    def _folded_weight(self) -> Tensor:
        """(coarse channel, tap, 4 x fine channel)"""
        folded = self.weight.new_empty(
            self.coarse_channels, self.taps * STRIDE, self.fine_channels, dtype=self.dtype
        )
        folded[:, : self.size] = self.weight.detach()
        folded[:, self.size :] = 0
        return folded.view(self.coarse_channels, self.taps, -1)

    def _total(self, gradients: Iterator[Tensor]) -> Tensor:
        return functools.reduce(torch.add, (gradient.to(self.weight.dtype) for gradient in gradients))

    def _down(self, fine: Tensor, bias: Tensor | None, shifts: Shifts) -> Tensor:
        frames = fine.shape[1] // STRIDE
        coarse = fine.new_empty(len(fine), frames, self.coarse_channels)
        for rows in self._pieces(fine):
            piece = self._correlate(self._fold(fine[rows], shifts[rows]))[:, :frames]
            if bias is None:
                coarse[rows] = piece
            else:
                torch.add(piece, bias, out=coarse[rows])
        return coarse

    def _up(self, coarse: Tensor, bias: Tensor | None, shifts: Shifts) -> Tensor:
        fine = coarse.new_empty(len(coarse), coarse.shape[1] * STRIDE, self.fine_channels)
        for rows in self._pieces(fine):
            folded = self._spread(self._whole_tiles(coarse[rows]))
            unpad(
                folded.reshape(len(folded), -1, self.fine_channels),
                shifts[rows],
                left_padding(self.size),
                fine[rows],
            )
            if bias is not None:
                fine[rows] += bias
        return fine

    def _weight_gradient(self, fine: Tensor, coarse: Tensor, shifts: Shifts) -> Tensor:
        pieces = (
            (self._fold(fine[rows], shifts[rows]), self._whole_tiles(coarse[rows]))
            for rows in self._pieces(fine)
        )
        gradient = self._folded_gradient(pieces, len(self._pieces(fine))).reshape(
            self.coarse_channels, -1, self.fine_channels
        )
        return gradient[:, : self.size].to(self.weight.dtype).contiguous()

    def _fold(self, fine: Tensor, shifts: Shifts) -> Tensor:
        frames = math.ceil(fine.shape[1] / STRIDE / self.tile) * self.tile + self.taps - 1
        return pad(fine, shifts, left_padding(self.size), frames * STRIDE).view(len(fine), frames, -1)

    def _whole_tiles(self, coarse: Tensor) -> Tensor:
        missing = -coarse.shape[1] % self.tile
        return torch.nn.functional.pad(coarse, (0, 0, 0, missing)) if missing else coarse.contiguous()

    def _pieces(self, fine: Tensor) -> list[slice]:
        count, frames, _ = fine.shape
        if not fine.is_cpu:
            return [slice(0, count)]
        clip_bytes = fine.element_size() * frames * max(self.fine_channels, self.coarse_channels // STRIDE)
        size = max(_PIECE_BYTES // clip_bytes, math.ceil(self.least_frames * STRIDE / frames))
        size = math.ceil(count / math.ceil(count / size))  # even pieces
        return [slice(start, start + size) for start in range(0, count, size)]


def _convolve(kernel: Kernel, downward: bool, clips: Tensor, bias: Tensor | None, shifts: Shifts) -> Tensor:
    clips = clips.to(kernel.dtype)
    count, frames, _ = clips.shape
    shape = (
        (frames // STRIDE, kernel.coarse_channels) if downward else (frames * STRIDE, kernel.fine_channels)
    )
    tap = _WeightTap.apply(kernel.weight, bias, kernel, downward, [clips.detach()], shifts, (count, *shape))
    return _Convolve.apply(clips, tap, kernel, downward, bias is not None, shifts)


class _WeightTap(torch.autograd.Function):
    """The bias, spread to the output's shape, through which the weights receive their gradient.

    As a node of its own, it is skipped when only the input's gradient is asked for, as in the penalty.
    """

    @staticmethod
    def forward(
        ctx: Any,
        _weight: Tensor,
        bias: Tensor | None,
        kernel: Kernel,
        downward: bool,
        clips: list[Tensor],
        shifts: Shifts,
        shape: tuple[int, ...],
    ) -> Tensor:
        ctx.kernel, ctx.downward, ctx.shifts = kernel, downward, shifts
        ctx.save_for_backward(*clips)
        return (clips[0].new_zeros(()) if bias is None else bias.to(kernel.dtype, copy=True)).expand(shape)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (clips,) = ctx.saved_tensors
        fine, coarse = (clips, gradient) if ctx.downward else (gradient, clips)
        bias = gradient.sum((0, 1)).to(ctx.kernel.weight.dtype) if ctx.needs_input_grad[1] else None
        return ctx.kernel._weight_gradient(fine, coarse, ctx.shifts), bias, *[None] * 5


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, clips: Tensor, tap: Tensor, kernel: Kernel, downward: bool, biased: bool, shifts: Shifts
    ) -> Tensor:
        ctx.kernel, ctx.downward, ctx.shifts = kernel, downward, shifts
        return (kernel._down if downward else kernel._up)(clips, tap[0, 0] if biased else None, shifts)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        wanted = ctx.needs_input_grad[0]
        clips = _convolve(ctx.kernel, not ctx.downward, gradient, None, ctx.shifts) if wanted else None
        return clips, gradient, *[None] * 4
