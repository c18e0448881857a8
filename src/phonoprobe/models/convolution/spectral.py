"""Convolving tile by tile through a real DFT, as three matrix products.

With 7 taps, 16 outputs come from 22 frames, whose DFT has 2 real and 10 complex bins. At three products
for a complex bin that is 32 products where direct convolution has 100.
"""

import functools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from phonoprobe.models.convolution.kernel import Kernel
from phonoprobe.models.convolution.matmul import fastest_products

_BLOCK_VALUES = 2**21


class SpectralKernel(Kernel):
    tile = 16
    least_frames = 128 * tile  # fewer tiles would not repay reading the weights

    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        super().__init__(weight, dtype)
        matrices = (
            torch.from_numpy(matrix).to(weight.device, dtype) for matrix in _transforms(self.tile, self.taps)
        )
        self._of_frames, self._of_taps, self._of_outputs = matrices
        self._spectrum = _transform(self._of_taps, self._folded_weight().transpose(0, 1))

    def _correlate(self, folded: Tensor) -> Tensor:
        with fastest_products():
            products = torch.bmm(self._frame_spectra(folded), self._spectrum.mT)
        return _tiles_first(_transform(self._of_outputs.T, products), len(folded)).flatten(1, 2)

    def _spread(self, coarse: Tensor) -> Tensor:
        with fastest_products():
            products = torch.bmm(self._output_spectra(coarse), self._spectrum)
        windows = _tiles_first(_transform(self._of_frames.T, products), len(coarse))
        count, n_tiles, _, channels = windows.shape
        # Each window's end overlaps the start of the next tile.
        frames = windows.new_empty(count, n_tiles * self.tile + self.taps - 1, channels)
        frames[:, : n_tiles * self.tile].unflatten(1, (n_tiles, -1))[:] = windows[:, :, : self.tile]
        frames[:, n_tiles * self.tile :] = 0
        overlaps = frames[:, self.tile :].unfold(1, self.taps - 1, self.tile).mT
        overlaps += windows[:, :, self.tile :]
        return frames

    def _folded_gradient(self, pieces: Iterator[tuple[Tensor, Tensor]], count: int) -> Tensor:
        n_products, coarse_channels, channels = self._spectrum.shape
        gradient = self.weight.new_empty(coarse_channels, self.taps, channels)
        # A few channels at a time. The widest layer comes in one piece, so its spectrum is never whole.
        block = max(_BLOCK_VALUES // (n_products * channels), 1) if gradient.is_cpu else coarse_channels
        sums: dict[int, Tensor] = {}
        for number, (folded, coarse) in enumerate(pieces, 1):
            frames, outputs = self._frame_spectra(folded), self._output_spectra(coarse)
            for start in range(0, coarse_channels, block):
                own = outputs[:, :, start : start + block].contiguous().mT
                with fastest_products():
                    sums[start] = (
                        sums[start].baddbmm_(own, frames) if start in sums else torch.bmm(own, frames)
                    )
                if number == count:
                    gradient[start : start + block] = _transform(self._of_taps.T, sums.pop(start)).transpose(
                        0, 1
                    )
        return gradient

    def _frame_spectra(self, folded: Tensor) -> Tensor:
        windows = folded.unfold(1, self.tile + self.taps - 1, self.tile).mT
        return _transform(self._of_frames, _frames_first(windows))

    def _output_spectra(self, coarse: Tensor) -> Tensor:
        return _transform(self._of_outputs, _frames_first(coarse.unflatten(1, (-1, self.tile))))


def _frames_first(tiles: Tensor) -> Tensor:
    """From (clip, tile, frame, channel) to (frame, every clip's tiles and a spare, channel).

    The spare tile keeps the frames from lying a power of two apart, where they compete for cache lines.
    """
    count, n_tiles, frames, channels = tiles.shape
    rows = tiles.new_empty(frames, count * n_tiles + 1, channels)
    _tiles_first(rows, count)[:] = tiles
    rows[:, -1] = 0
    return rows


def _tiles_first(rows: Tensor, count: int) -> Tensor:
    return rows[:, :-1].unflatten(1, (count, -1)).permute(1, 2, 0, 3)


def _transform(matrix: Tensor, values: Tensor) -> Tensor:
    with fastest_products():
        return torch.mm(matrix, values.flatten(1)).unflatten(1, values.shape[1:])


@functools.cache
def _transforms(tile: int, taps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, W and Y, each with a row per product, such that Yᵀ((X x) * (W w)) correlates x with w."""
    size = tile + taps - 1
    rows = []
    for frequency in range(size // 2 + 1):
        angles = 2 * np.pi * frequency * np.arange(size) / size
        cos, sin = np.cos(angles), np.sin(angles)
        if frequency in (0, size / 2):
            rows.append((cos, cos, cos / size))
        else:
            # x's bin is a + ib and the conjugate of w's is c + id. Gauss: (a + b)c, a(d - c) and b(c + d).
            a, b, c, d = cos, -sin, cos, sin
            real, imaginary = 2 * cos / size, -2 * sin / size
            rows += [(a + b, c, real + imaginary), (a, d - c, imaginary), (b, c + d, -real)]
    of_frames, of_taps, of_outputs = map(np.array, zip(*rows, strict=True))
    return of_frames, of_taps[:, :taps].copy(), of_outputs[:, :tile].copy()
