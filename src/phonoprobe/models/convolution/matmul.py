"""Full-speed float32 matrix products on AMD processors.

Torch gives them to MKL, which reaches a third of a Zen 4 or 5's speed. Allowing bfloat16 sends them to
oneDNN instead, which takes up that permission only on processors with AMX, and otherwise keeps float32.
"""

import functools
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch


def fastest_products() -> AbstractContextManager[None]:
    return _through_onednn() if _onednn_keeps_float32() else nullcontext()


@contextmanager
def _through_onednn() -> Iterator[None]:
    setting = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before, setting.fp32_precision = setting.fp32_precision, "bf16"
    try:
        yield
    finally:
        setting.fp32_precision = before


@functools.cache
def _onednn_keeps_float32() -> bool:
    if torch.backends.cpu.get_cpu_capability() != "AVX512" or torch.cpu._is_amx_tile_supported():
        return False
    values = torch.full((2, 256, 256), 1 + 2**-20, dtype=torch.float32)  # which bfloat16 would round to 1
    identity = torch.eye(256, dtype=torch.float32).repeat(2, 1, 1)
    with _through_onednn():
        return torch.equal(values @ identity, values) and torch.equal(values[0] @ identity[0], values[0])
