"""Our model from the variables of Donahue's TensorFlow WaveGAN, or of Beguš's ciwGAN and fiwGAN."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from phonoprobe.errors import UserError
from phonoprobe.models.convolution.padding import STRIDE
from phonoprobe.models.infowavegan import CiwGAN, FiwGAN
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.wavegan import WaveGAN
from phonoprobe.runs.classes import class_name

_DENSE = "G/z_project/dense"
_CONVOLUTIONS = [f"G/upconv_{layer}/conv2d_transpose" for layer in range(5)]
_CODE = "Q/Qoutput/dense/bias"
_WITH_CODE = {"categorical": CiwGAN, "binary": FiwGAN}
# By a part of the names of their variables.
_VARIANTS = {
    "batch_normalization": "batch normalisation (--wavegan_batchnorm)",
    "pp_filt": "a post-processing filter (--wavegan_genr_pp)",
    "upconv_0/conv1d": "upsampling by interpolation (--wavegan_genr_upsample)",
    "upconv_5": "a sixth layer (--data_slice_len above 16384)",
}


def is_needed(name: str) -> bool:
    """The critic's variables are not, nor an optimizer's."""
    is_slot = name.rpartition("/")[2].startswith(("Adam", "RMSProp"))
    return name in ("global_step", _CODE) or (name.startswith("G/") and not is_slot)


def to_snapshot(variables: Mapping[str, np.ndarray], code: str | None, data: dict[str, Any]) -> Snapshot:
    """`code` is `categorical` or `binary`. The variables show that there is one, but not which."""
    for part, variant in _VARIANTS.items():
        if any(part in name for name in variables):
            raise UserError(f"its generator has {variant}, which phonoprobe's WaveGAN does not")
    expected = [f"{layer}/{part}" for layer in (_DENSE, *_CONVOLUTIONS) for part in ("kernel", "bias")]
    if missing := [name for name in (*expected, "global_step") if name not in variables]:
        raise UserError(f"it is not a WaveGAN: there is no variable {missing[0]}")
    if unknown := sorted(variables.keys() - {*expected, "global_step", _CODE}):
        raise UserError(f"its generator has a variable that WaveGAN does not: {unknown[0]}")
    if _CODE in variables and not code:
        raise UserError("it has a Q-network: give --code categorical for a ciwGAN, or binary for a fiwGAN")
    if code and _CODE not in variables:
        raise UserError("it has no Q-network, so --code does not apply")

    weights = {"dense.weight": variables[f"{_DENSE}/kernel"], "dense.bias": variables[f"{_DENSE}/bias"]}
    for number, layer in enumerate(_CONVOLUTIONS):
        kernel = variables[f"{layer}/kernel"]  # (1, tap, out, in)
        if kernel.ndim != 4 or len(kernel) != 1:
            raise UserError("its convolutions have two dimensions, as SpecGAN's do")
        weights[f"layers.{number}.weight"] = kernel[0].transpose(2, 0, 1)
        weights[f"layers.{number}.bias"] = variables[f"{layer}/bias"]
    width, kernel_size, channels = weights["layers.4.weight"].shape
    if channels != 1:
        raise UserError(f"it generates {channels} channels (--data_num_channels), and only mono is read")
    if not all(np.isfinite(weight).all() for weight in weights.values()):
        raise UserError("its weights are not all finite: its training had diverged")

    latent_size, projected = weights["dense.weight"].shape
    arguments = {
        "seeds": [0],
        "length": projected // len(weights["layers.0.weight"]) * STRIDE ** len(_CONVOLUTIONS),
        "width": width,
        "kernel_size": kernel_size,
        "latent_size": latent_size,
        "with_critic": False,
    } | ({"code_size": len(variables[_CODE])} if code else {})
    tensors = {
        f"generator.{name}": torch.from_numpy(np.ascontiguousarray(weight, np.float32))
        for name, weight in weights.items()
    }
    model = class_name(_WITH_CODE[code] if code else WaveGAN)
    snapshot = Snapshot(model, arguments, tensors, 0, int(variables["global_step"]), data)
    try:
        snapshot.model()
    except RuntimeError:
        raise UserError("its layers do not halve in width, as WaveGAN's do") from None
    return snapshot
