"""The articulatory datamodule."""

from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from phonoprobe.corpora.held_out import count_held_out, held_out_words
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.corpora.lexicon_table import read_lexicon_table
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.errors import blamed_on
from phonoprobe.models.base import checked
from phonoprobe.runs.identity import digest
from phonoprobe.training.recipe import StepData


class Words(StepData):
    """A step is an epoch, and its batch is the order (turn, seed) in which each seed meets its words.

    `source` is empty unless the data depart from the design of the paper, whose claims then do not apply.
    """

    study = "gestures"

    @checked
    def __init__(
        self,
        *,
        path: str | None = None,
        language: str = "nzebi",
        held_out: Annotated[float, Field(ge=0, lt=1)] = 0,
    ) -> None:
        super().__init__()
        self.lexicon = _read(Path(path)) if path else generate_lexicon(Language.builtin(language))
        self.inputs = torch.from_numpy(self.lexicon.inputs())
        self.targets = torch.from_numpy(self.lexicon.targets())
        self.description = self.lexicon.as_dict()
        _, n_points, n_articulators = self.targets.shape
        self.model_arguments = {
            "n_units": len(self.lexicon.units),
            "n_points": n_points,
            "n_articulators": n_articulators,
        }
        with blamed_on("data.held_out"):
            self.n_held_out = count_held_out(self.lexicon, held_out) if held_out else 0
        self._trained: dict[int, np.ndarray] = {}

        stated = self.lexicon.language or {}
        harmony = stated.get("harmony", {})
        # The words show a plain rule. Other keys can change a gestural score and leave the words as they are.
        plain = harmony.keys() <= {"triggers", "changes"}
        words = {key: self.description[key] for key in ("articulators", "words")}
        self.checksum = digest(words) if plain else digest(words, harmony)

        like_nzebi = plain and "prefixes" not in stated if path else language == "nzebi"
        name = f"the language in {Path(path).name}" if path else f"the built-in language {language}"
        if self.n_held_out:
            self.source = f"{len(self.inputs) - self.n_held_out} of the {len(self.inputs)} words of {name}"
        elif not like_nzebi:
            self.source = name

    def held_out(self, seed: int) -> list[int]:
        return held_out_words(self.lexicon, self.n_held_out, seed) if self.n_held_out else []

    def batch(self, seeds: list[int], step: int) -> torch.Tensor:
        for seed in set(seeds) - self._trained.keys():
            self._trained[seed] = np.delete(np.arange(len(self.inputs)), self.held_out(seed))
        orders = [np.random.default_rng([seed, step]).permutation(self._trained[seed]) for seed in seeds]
        return torch.from_numpy(np.stack(orders, axis=1))


def _read(path: Path) -> Lexicon:
    if path.suffix.lower() not in (".yaml", ".yml"):
        return read_lexicon_table(path)
    with blamed_on(str(path)):
        return generate_lexicon(Language.read(path))
