"""Roots and affixes, as both gestural and spoken languages list them."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import AliasChoices, Field, StringConstraints

from phonoprobe.corpora.harmony_rule import Kind, Morphemes
from phonoprobe.corpora.segments import split_segments
from phonoprobe.errors import listing
from phonoprobe.files.schema import Schema

Morpheme = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
_MARKS = "-∅"  # of an affix's edge, and of no affix


class Morphology(Schema):
    prefixes: list[Morpheme] = []
    roots: Annotated[list[Morpheme], Field(min_length=1, validation_alias=AliasChoices("roots", "stems"))]
    suffixes: list[Morpheme] = []

    @property
    def symbols(self) -> list[str]:
        """All of the language's segments."""
        raise NotImplementedError

    def segments_of(self, morpheme: str) -> list[str]:
        symbols = self.symbols
        marks = "".join(mark for mark in _MARKS if not any(mark in symbol for symbol in symbols))
        return split_segments(morpheme.strip(marks), symbols)

    def morphemes(self) -> dict[Kind, list[list[str]]]:
        """The segments of each, by kind. A language without a kind of affix has the empty one."""
        listed: dict[Kind, list[str]] = {"prefix": self.prefixes, "root": self.roots, "suffix": self.suffixes}
        return {kind: [self.segments_of(form) for form in forms or [""]] for kind, forms in listed.items()}

    def words(self) -> Iterator[Morphemes]:
        """Every root with every prefix and suffix."""
        morphemes = self.morphemes()
        return (dict(zip(morphemes, forms, strict=True)) for forms in itertools.product(*morphemes.values()))

    def check_morphemes(self, most_words: int) -> None:
        listed = {"prefixes": self.prefixes, "roots": self.roots, "suffixes": self.suffixes}
        if (count := math.prod(len(forms) or 1 for forms in listed.values())) > most_words:
            raise ValueError(f"{count:,} words are more than the limit of {most_words:,}")
        for kind, forms in listed.items():
            counts = Counter("".join(self.segments_of(form)) for form in forms)
            if repeated := [form or "∅" for form, count in counts.items() if count > 1]:
                raise ValueError(f"{kind} lists {listing(repeated)} twice")
            if kind == "roots" and "" in counts:
                raise ValueError("a root cannot be empty")
