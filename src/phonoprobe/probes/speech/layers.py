"""The generator's averaged feature maps as one latent variable is moved (Beguš and Zhou 2022)."""

from dataclasses import asdict
from typing import Annotated

import numpy as np
import pandas as pd
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from phonoprobe.errors import UserError
from phonoprobe.models.base import checked
from phonoprobe.models.sampling import BATCH, latents_of
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.wavegan import WaveGAN
from phonoprobe.probes.base import Probe
from phonoprobe.probes.speech.estimates import Finding, as_table
from phonoprobe.stats.intervals import mean_interval

LAYERS = ("dense", "conv1", "conv2", "conv3", "conv4", "output")
_MOST_FRAMES = 64  # of a curve: with more, it ripples at the voice's pitch
_SEARCHED = 512  # outputs from which the variable is chosen
_FRESH = 3  # a seed of latents that the search has not seen
Value = Annotated[float, Field(ge=-1000, le=1000)]


class Layers(Probe):
    """`layers`: for one latent vector, each layer's mean over channels, and the output's amplitude.

    `estimates`: how closely each layer follows that amplitude, over `sets` latent vectors. The control pairs
    the last hidden layer with another vector's output. No annotator is needed.
    """

    study = "speech"

    @checked
    def __init__(
        self,
        *,
        variable: Annotated[str, Field(pattern=r"^z\d+$")] | None = None,
        start: Value = -5.0,
        stop: Value = 5.0,
        points: Annotated[int, Field(ge=2, le=BATCH)] = 9,
        sets: Annotated[int, Field(ge=2, le=1000)] = 20,
    ) -> None:
        self.place = int(variable[1:]) if variable else None
        self.values, self.sets = torch.linspace(start, stop, points), sets

    @torch.inference_mode()
    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        model = snapshot.model()
        if not isinstance(model, WaveGAN):
            return {"estimates": as_table([Finding("layer_amplitude", reason="needs a WaveGAN's layers")])}
        if (self.place or 0) >= model.latent_size:
            raise UserError(f"probe.layers.variable: this model has z0 to z{model.latent_size - 1}")
        with model.generator.unchanging():
            place = _most_audible(model) if self.place is None else self.place
            moved = [
                _curves(model, model.with_values(latent.repeat(len(self.values), 1), {place: self.values}))
                for latent in latents_of(model, _FRESH, range(self.sets))
            ]
        seconds = snapshot.arguments["length"] / snapshot.data["sample_rate"]
        table = pd.concat(self._table(name, curves, seconds) for name, curves in moved[0].items())
        return {"layers": table.assign(variable=f"z{place}"), "estimates": as_table(_findings(moved, place))}

    def _table(self, layer: str, curves: Tensor, seconds: float) -> pd.DataFrame:
        frames = curves.shape[1]
        return pd.DataFrame(
            {
                "layer": layer,
                "value": np.repeat(self.values.numpy(), frames),
                "time": np.tile((np.arange(frames) + 0.5) * seconds / frames, len(curves)),
                "activation": curves.flatten().numpy(),
            }
        )


def _curves(model: WaveGAN, latents: Tensor) -> dict[str, Tensor]:
    """(clip, frame) by layer. The output's is its root mean square."""
    curves = {}
    for name, maps in zip(LAYERS, model.generator.feature_maps(latents), strict=True):
        curve = maps.square().mean(2) if name == "output" else maps.mean(2)
        curve = functional.adaptive_avg_pool1d(curve, min(curve.shape[1], _MOST_FRAMES))
        curves[name] = curve.sqrt() if name == "output" else curve
    return curves


def _most_audible(model: WaveGAN) -> int:
    """The variable that goes with the largest change in amplitude over time, among random outputs."""
    latents = latents_of(model, 0, range(_SEARCHED))
    amplitudes = torch.cat([_curves(model, batch)["output"] for batch in latents.split(BATCH)])
    standard = (latents - latents.mean(0)) / latents.std(0).clamp(min=1e-9)
    return int((standard.T @ amplitudes).norm(dim=1).argmax())


def _findings(moved: list[dict[str, Tensor]], place: int) -> list[Finding]:
    outputs = [curves["output"] for curves in moved]
    pairs = {name: (name, outputs) for name in LAYERS[:-1]}
    # Each vector's layer meets the next one's output: what all words share, such as their silent end.
    pairs["other_output"] = LAYERS[-2], outputs[1:] + outputs[:1]
    findings = []
    for name, (layer, amplitudes) in pairs.items():
        found = [_correlation(curves[layer], heard) for curves, heard in zip(moved, amplitudes, strict=True)]
        mean = mean_interval([value for value in found if np.isfinite(value)], -1, 1)
        reason = f"correlation over time, as z{place} moves" if mean.n else "nothing varies over time"
        findings.append(Finding(f"layer_amplitude_{name}", **asdict(mean), reason=reason))
    return findings


def _correlation(curves: Tensor, amplitudes: Tensor) -> float:
    amplitudes = functional.adaptive_avg_pool1d(amplitudes, curves.shape[1])
    each = [torch.corrcoef(torch.stack(pair))[0, 1] for pair in zip(curves, amplitudes, strict=True)]
    return float(torch.stack(each).nanmean())
