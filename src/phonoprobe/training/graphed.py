"""A training step replayed as a CUDA graph. Launched one by one, its kernels would keep a GPU waiting."""

from collections.abc import Callable

import torch
from torch import Tensor

_EAGER_STEPS = 2  # in which cuDNN chooses its algorithms, and optimizers make their state


class GraphedStep:
    """`step` takes tensors of fixed shapes, returns one, and never reads a value back to the host."""

    def __init__(self, step: Callable[..., Tensor], device: torch.device) -> None:
        self._step, self._device = step, device
        self._stream = torch.cuda.Stream(device)
        self._graph = torch.cuda.CUDAGraph()
        self._inputs: list[Tensor] = []
        self._calls = 0

    def __call__(self, *inputs: Tensor) -> Tensor:
        """The result holds until the next call."""
        self._calls += 1
        self._inputs = self._inputs or [torch.empty_like(given, device=self._device) for given in inputs]
        for kept, given in zip(self._inputs, inputs, strict=True):
            kept.copy_(given, non_blocking=True)
        if self._calls <= _EAGER_STEPS:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                self._output = self._step(*self._inputs)
            torch.cuda.current_stream().wait_stream(self._stream)
            return self._output
        if self._calls == _EAGER_STEPS + 1:
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._output = self._step(*self._inputs)
        self._graph.replay()
        return self._output
