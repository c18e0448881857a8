"""The datamodule of spoken words."""

import hashlib
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from phonoprobe.corpora.audio import RECORDED, SYNTHETIC
from phonoprobe.corpora.speech import TooLong, Unusable, load_speech
from phonoprobe.models.base import checked
from phonoprobe.training.recipe import StepData

_ORDER_STREAM = 1  # apart from the recipe's draws


class Speech(StepData):
    """The clips stay on the device, in the recipe, so a step's batch is only the step's number."""

    study = "speech"

    @checked
    def __init__(
        self,
        *,
        path: str | None = None,
        tier: str | None = None,
        sample_rate: Annotated[int, Field(ge=1000, le=96_000)] = 16_000,
        length: Annotated[int, Field(ge=1, le=2**18)] = 16_384,
        batch_size: Annotated[int, Field(ge=1, le=4096)] = 64,
        too_long: TooLong = "refuse",
        unusable: Unusable = "refuse",
    ) -> None:
        super().__init__()
        if tier and not path:
            raise ValueError("a tier cuts your own recordings, so it needs data.path")
        clips = load_speech(Path(path) if path else None, tier, sample_rate, length, too_long, unusable)
        self.clips = torch.from_numpy(clips)
        self.batch_size = batch_size
        self.checksum = hashlib.sha256(clips.data).hexdigest()[:12]
        self.model_arguments = {"length": length}
        self.source = f"{len(clips)} clips of {RECORDED if path else SYNTHETIC}"
        self.description = {"sample_rate": sample_rate, "source": self.source}

    def batch(self, seeds: list[int], step: int) -> int:
        return step

    def clip_numbers(self, seed: int, first: int, count: int) -> torch.Tensor:
        """(batch, clip) for `count` batches from number `first`: shuffled epochs, laid end to end."""
        start, stop, n_clips = first * self.batch_size, (first + count) * self.batch_size, len(self.clips)
        epochs = range(start // n_clips, (stop - 1) // n_clips + 1)
        orders = [
            np.random.default_rng([seed, epoch, _ORDER_STREAM]).permutation(n_clips) for epoch in epochs
        ]
        return torch.from_numpy(np.concatenate(orders)[start % n_clips :][: stop - start]).view(count, -1)
