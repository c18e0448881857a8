"""Convolving with the device's own routine: cuDNN or oneDNN, channels last."""

from collections.abc import Iterator

import torch
from torch import Tensor

from phonoprobe.models.convolution.kernel import Kernel

# torch.nn.grad.conv2d_weight would lose the filters' memory format.
_FILTERS_ONLY = {
    "bias_sizes": None,
    "stride": (1, 1),
    "padding": (0, 0),
    "dilation": (1, 1),
    "transposed": False,
    "output_padding": (0, 0),
    "groups": 1,
    "output_mask": (False, True, False),
}


class DirectKernel(Kernel):
    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        super().__init__(weight, dtype)
        self._filters = _as_image(self._folded_weight())

    def _correlate(self, folded: Tensor) -> Tensor:
        return _as_frames(torch.nn.functional.conv2d(_as_image(folded), self._filters))

    def _spread(self, coarse: Tensor) -> Tensor:
        return _as_frames(torch.nn.functional.conv_transpose2d(_as_image(coarse), self._filters))

    def _folded_gradient(self, pieces: Iterator[tuple[Tensor, Tensor]], count: int) -> Tensor:
        gradients = (
            torch.ops.aten.convolution_backward(
                _as_image(coarse), _as_image(folded), self._filters, **_FILTERS_ONLY
            )[1]
            for folded, coarse in pieces
        )
        return _as_frames(self._total(gradients))


def _as_image(frames: Tensor) -> Tensor:
    return frames.unsqueeze(1).permute(0, 3, 1, 2)


def _as_frames(image: Tensor) -> Tensor:
    return image.squeeze(2).mT
