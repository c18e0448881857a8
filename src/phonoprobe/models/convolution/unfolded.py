"""Convolving as one matrix product over each frame's window, which is fastest for a few frames."""

from collections.abc import Iterator

import torch
from torch import Tensor

from phonoprobe.models.convolution.kernel import Kernel
from phonoprobe.models.convolution.matmul import fastest_products
from phonoprobe.models.convolution.padding import STRIDE


class UnfoldedKernel(Kernel):
    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        super().__init__(weight, dtype)
        self._matrix = weight.detach().flatten(1).to(dtype)

    def _correlate(self, folded: Tensor) -> Tensor:
        with fastest_products():
            return torch.mm(self._windows(folded), self._matrix.T).unflatten(0, (len(folded), -1))

    def _spread(self, coarse: Tensor) -> Tensor:
        count, frames, _ = coarse.shape
        with fastest_products():
            windows = torch.mm(coarse.flatten(0, 1), self._matrix).view(count, frames, -1)
        folded = coarse.new_zeros(count, frames + self.taps - 1, STRIDE * self.fine_channels)
        for frame in range(frames):
            folded[:, frame:].flatten(1)[:, : windows.shape[2]] += windows[:, frame]
        return folded

    def _folded_gradient(self, pieces: Iterator[tuple[Tensor, Tensor]], count: int) -> Tensor:
        with fastest_products():
            return self._total(
                torch.mm(coarse.flatten(0, 1).T, self._windows(folded)) for folded, coarse in pieces
            )

    def _windows(self, folded: Tensor) -> Tensor:
        return folded.flatten(1).unfold(1, self._matrix.shape[1], folded.shape[2]).flatten(0, 1).contiguous()
