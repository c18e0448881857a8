"""Words paired with articulator trajectories: what GestNet learns."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_WORDS = 20_000
POINTS_PER_SYLLABLE = 4
POINTS_PER_ONSET = 2
PADDING = -1


@dataclass(frozen=True)
class Word:
    underlying: str
    surface: str
    segments: list[str]
    units: list[str]  # one per segment of a morpheme: the /i/ of /ib/ is not that of /ig/
    shape: str  # such as VCV
    trigger: bool  # whether it has a trigger with a neighbour to spread to
    trajectory: list[list[float]]  # articulator by time

    @property
    def is_timed_by_syllable(self) -> bool:
        """True of a language file's words. A table's may have any shape and any number of points."""
        spoken, rest = divmod(len(self.trajectory[0]) - 2, POINTS_PER_SYLLABLE)
        return bool(re.fullmatch("(C?V)+", self.shape)) and self.shape.count("V") <= spoken and not rest


@dataclass(frozen=True)
class Lexicon:
    articulators: list[str]
    words: list[Word]
    language: dict[str, Any] | None = None  # the file that they were generated from

    @property
    def units(self) -> list[str]:
        return list(dict.fromkeys(unit for word in self.words for unit in word.units))

    def inputs(self) -> NDArray[np.int64]:
        """(word, position): each unit's number, then `PADDING`."""
        numbers = {unit: number for number, unit in enumerate(self.units)}
        inputs = np.full((len(self.words), max(len(word.units) for word in self.words)), PADDING)
        for row, word in zip(inputs, self.words, strict=True):
            row[: len(word.units)] = [numbers[unit] for unit in word.units]
        return inputs

    def targets(self) -> NDArray[np.float32]:
        """(word, time, articulator): constriction degrees."""
        return np.array([word.trajectory for word in self.words], np.float32).transpose(0, 2, 1).copy()

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"words": [dict(vars(word)) for word in self.words]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Lexicon:
        return cls(stored["articulators"], [Word(**word) for word in stored["words"]], stored.get("language"))
