"""A language file: segments, morphemes and a harmony rule."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from phonoprobe.corpora.lexicon import MAX_WORDS
from phonoprobe.corpora.segments import Name, split_segments
from phonoprobe.errors import blamed_on, listing, suggestion
from phonoprobe.files.yaml_text import read_yaml

ConstrictionDegree = Annotated[float, Field(ge=-1000, le=1000)]
Targets = Annotated[dict[Name, ConstrictionDegree], Field(min_length=1, max_length=20)]
Inventory = Annotated[dict[Name, Targets], Field(max_length=500)]


class Harmony(BaseModel, extra="forbid"):
    triggers: list[Name] = []
    changes: dict[Name, Name] = {}


class Language(BaseModel, extra="forbid"):
    articulators: Targets
    vowels: Inventory
    consonants: Inventory
    roots: Annotated[list[Name], Field(min_length=1)]
    suffixes: Annotated[list[Name], Field(min_length=1)]
    harmony: Harmony = Harmony()

    @classmethod
    def read(cls, path: Path) -> "Language":
        with blamed_on(str(path), separator=": "):
            return cls.model_validate(read_yaml(path))

    def segments_of(self, morpheme: str) -> list[str]:
        return split_segments(morpheme, [*self.vowels, *self.consonants])

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if (count := len(self.roots) * len(self.suffixes)) > MAX_WORDS:
            raise ValueError(f"{count:,} words are more than the limit of {MAX_WORDS:,}")
        if both := sorted(self.vowels.keys() & self.consonants.keys()):
            raise ValueError(f"listed as both vowel and consonant: {listing(both)}")
        for symbol, targets in (self.vowels | self.consonants).items():
            for name in targets.keys() - self.articulators.keys():
                raise ValueError(
                    f"'{symbol}' moves '{name}', which is no articulator. "
                    + suggestion(name, self.articulators)
                )
        for vowel in [*self.harmony.triggers, *self.harmony.changes, *self.harmony.changes.values()]:
            if vowel not in self.vowels:
                raise ValueError(f"harmony names '{vowel}', which is not among the vowels")
        for kind, morphemes in (("roots", self.roots), ("suffixes", self.suffixes)):
            counts = Counter("".join(self.segments_of(morpheme)) for morpheme in morphemes)
            if repeated := [morpheme for morpheme, count in counts.items() if count > 1]:
                raise ValueError(f"{kind} lists {listing(repeated)} twice")
        return self
