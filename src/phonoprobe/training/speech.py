"""The datamodule of spoken words."""

import hashlib
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.audio import OTHER_LANGUAGE, RECORDED, SYNTHETIC
from phonoprobe.corpora.grammar_slots import BUILTIN_LANGUAGES, read_language
from phonoprobe.corpora.speech import TooLong, Unusable, load_speech
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import suggestion
from phonoprobe.models.base import checked
from phonoprobe.runs.identity import digest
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
        language: str = "harmony",
        tier: str | None = None,
        sample_rate: Annotated[int, Field(ge=1000, le=96_000)] = 16_000,
        length: Annotated[int, Field(ge=1, le=2**18)] = 16_384,
        batch_size: Annotated[int, Field(ge=1, le=4096)] = 64,
        too_long: TooLong = "refuse",
        unusable: Unusable = "refuse",
    ) -> None:
        super().__init__()
        spoken = _language(path, language)
        recordings = Path(path) if path and not spoken else None
        if tier and not recordings:
            raise ValueError("a tier cuts your own recordings, so it needs data.path")
        clips = load_speech(recordings or spoken, tier, sample_rate, length, too_long, unusable)
        self.clips = torch.from_numpy(clips)
        self.batch_size = batch_size
        self.checksum = hashlib.sha256(clips.data).hexdigest()[:12]
        self.model_arguments = {"length": length}
        self.source = (
            f"{len(clips)} clips of {RECORDED if recordings else OTHER_LANGUAGE if spoken else SYNTHETIC}"
        )
        self.description = {"sample_rate": sample_rate, "source": self.source}
        if spoken:  # so that a snapshot can be probed without the file
            self.description["language"] = spoken.model_dump(by_alias=True, exclude_defaults=True)
            self.checksum = digest(self.checksum, self.description["language"])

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


def _language(path: str | None, name: str) -> SpokenLanguage | None:
    """None for recordings, and for the harmony study, which has its own lexicon."""
    if name not in BUILTIN_LANGUAGES:
        raise ValueError(
            f"no built-in spoken language is named '{name}'. {suggestion(name, BUILTIN_LANGUAGES)} "
            "A file of your own goes in data.path."
        )
    if path:
        return read_language(Path(path)) if Path(path).suffix.lower() in (".yaml", ".yml") else None
    return None if name == "harmony" else read_language(BUILTIN / f"{name}.yaml")
