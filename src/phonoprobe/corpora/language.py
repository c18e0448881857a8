"""A language file: segments, morphemes and their harmony."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.harmony_rule import HarmonyRule
from phonoprobe.corpora.lexicon import MAX_WORDS
from phonoprobe.corpora.morphology import Morphology
from phonoprobe.corpora.segments import Name
from phonoprobe.errors import UserError, blamed_on, listing, suggestion
from phonoprobe.files.yaml_text import read_yaml

BUILTIN_LANGUAGES = ("nzebi", "nzebi_gestural", "saltation", "long_words")
ConstrictionDegree = Annotated[float, Field(ge=-1000, le=1000)]
Targets = Annotated[dict[Name, ConstrictionDegree], Field(min_length=1, max_length=20)]
Inventory = Annotated[dict[Name, Targets], Field(max_length=500)]


class Harmony(HarmonyRule):
    """With `strengths` in place of `changes`, what a vowel becomes follows from blending."""

    strengths: dict[Name, Annotated[float, Field(ge=0, le=1e6)]] = {}
    spreads: list[Name] = []  # the articulators whose gestures extend; by default all

    @model_validator(mode="after")
    def _check_strengths(self) -> Self:
        if self.strengths and self.changes:
            raise ValueError("give either changes or strengths, from which the changes follow")
        if powerless := [trigger for trigger in self.triggers if self.strengths.get(trigger) == 0]:
            raise ValueError(f"the strength of the trigger {listing(powerless)} should be above 0")
        if self.strengths:
            if not self.within_morphemes and "within_morphemes" in self.model_fields_set:
                raise ValueError("gestures that overlap blend, so strengths always apply within_morphemes")
            self.within_morphemes = True
        return self


class Language(Morphology):
    articulators: Targets
    vowels: Inventory
    consonants: Inventory = {}
    harmony: Harmony = Harmony()

    @classmethod
    def read(cls, path: Path) -> Language:
        with blamed_on(str(path), separator=": "):
            return cls.model_validate(read_yaml(path))

    @classmethod
    def builtin(cls, name: str) -> Language:
        if name not in BUILTIN_LANGUAGES:
            raise UserError(f"no built-in language is named '{name}'. {suggestion(name, BUILTIN_LANGUAGES)}")
        return cls.read(BUILTIN / f"{name}.yaml")

    @property
    def symbols(self) -> list[str]:
        return [*self.vowels, *self.consonants]

    def targets_of(self, segment: str) -> dict[str, float]:
        return self.vowels.get(segment) or self.consonants[segment]

    def posture(self, targets: dict[str, float]) -> list[float]:
        """Every articulator's degree: its target, or else rest."""
        return list((self.articulators | targets).values())

    def shape_of(self, segments: list[str]) -> str:
        return "".join("V" if segment in self.vowels else "C" for segment in segments)

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if both := sorted(self.vowels.keys() & self.consonants.keys()):
            raise ValueError(f"listed as both vowel and consonant: {listing(both)}")
        movers = {
            f"'{symbol}' moves": list(moved) for symbol, moved in (self.vowels | self.consonants).items()
        }
        for mover, names in (movers | {"harmony spreads": self.harmony.spreads}).items():
            for name in set(names) - self.articulators.keys():
                raise ValueError(
                    f"{mover} '{name}', which is no articulator. {suggestion(name, self.articulators)}"
                )
        self._check_harmony()
        self.check_morphemes(MAX_WORDS)
        return self

    def _check_harmony(self) -> None:
        harmony = self.harmony
        for vowel in [*harmony.changes, *harmony.changes.values(), *harmony.transparent]:
            if vowel not in self.vowels:
                raise ValueError(f"harmony names '{vowel}', which is not among the vowels")
        for segment in [*harmony.segments, *harmony.strengths]:
            if segment not in self.vowels and segment not in self.consonants:
                raise ValueError(f"harmony names '{segment}', which is not among the segments")
        for trigger in harmony.triggers if harmony.spreads else []:
            if self.targets_of(trigger).keys().isdisjoint(harmony.spreads):
                raise ValueError(
                    f"harmony spreads {listing(harmony.spreads)}, which '{trigger}' does not move"
                )
