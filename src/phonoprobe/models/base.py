"""What every model has in common."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import torch
from pydantic import ConfigDict, Field, validate_call
from torch import Tensor, nn

from phonoprobe.models.codes import Code

# Settings come from config files, so constructors check them.
checked = validate_call(config=ConfigDict(strict=True, arbitrary_types_allowed=True, allow_inf_nan=False))
LayerSize = Annotated[int, Field(ge=1, le=2048)]


class Model(nn.Module):
    """A network that a snapshot can name. Its constructor takes plain values, by keyword."""

    study: ClassVar[str]  # which data, probes and analysis go with it


class TrajectoryModel(Model):
    """Segments in, articulator movements out, for a stack of independent seeds.

    The constructor takes `seeds`, `n_units`, `n_points` and `n_articulators`. The first axis of every
    parameter is the seed, and no computation crosses that axis.
    """

    study = "gestures"

    def forward(self, units: Tensor) -> tuple[Tensor, Tensor]:
        """From units (seed, word, position), negative past a word's end, to trajectories
        (seed, word, time, articulator) and attention (seed, word, time, position)."""
        raise NotImplementedError


class SpeechModel(Model):
    """A `generator` from latents (clip, latent) to audio (clip, sample) in ±1, and a `critic` of audio.

    The constructor takes `seeds`, a list of one, and `length`, in samples.
    """

    study = "speech"
    latent_size: int
    generator: nn.Module
    critic: nn.Module
    code: Code | None = None

    def from_uniform(self, uniform: Tensor) -> Tensor:
        """Latents such as training draws, from variables (clip, latent) that are uniform in ±1."""
        if not self.code:
            return uniform
        return torch.cat(
            [self.code.from_uniform(uniform[:, : self.code.size]), uniform[:, self.code.size :]], 1
        )

    def with_values(self, latents: Tensor, values: Mapping[int, float | Tensor]) -> Tensor:
        """A copy, with variables set by their place. Turning on a category turns off the one drawn."""
        latents = latents.clone()
        categories = self.code.size if self.code and self.code.exclusive else 0
        for place, value in values.items():
            if place < categories:
                latents[torch.as_tensor(value).expand(len(latents)) > 0, :categories] = 0
        for place, value in values.items():
            latents[:, place] = value
        return latents
