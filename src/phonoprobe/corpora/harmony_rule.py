"""A harmony rule over segments: what triggers it, how far it reaches, and what it changes."""

import itertools
from collections.abc import Iterator
from typing import Literal, Self, get_args

from pydantic import model_validator

from phonoprobe.corpora.segments import Name
from phonoprobe.errors import listing
from phonoprobe.files.schema import Schema

Kind = Literal["prefix", "root", "suffix"]
Morphemes = dict[Kind, list[str]]  # a word's segments, in order


class HarmonyRule(Schema):
    triggers: list[Name] = []
    changes: dict[Name, Name] = {}
    direction: Literal["regressive", "progressive", "both"] = "regressive"
    trigger_in: list[Kind] = list(get_args(Kind))
    within_morphemes: bool = False  # otherwise a trigger leaves its own morpheme as it is written
    transparent: list[Name] = []
    blockers: list[Name] = []

    @property
    def segments(self) -> list[str]:
        """All that the rule names."""
        return [*self.triggers, *self.changes, *self.changes.values(), *self.transparent, *self.blockers]

    def reach(self, morphemes: Morphemes) -> dict[int, list[int]]:
        """For the position of each trigger that has somewhere to spread, the positions that it gets to."""
        segments = list(itertools.chain(*morphemes.values()))
        kinds = [kind for kind, morpheme in morphemes.items() for _ in morpheme]
        reached: dict[int, list[int]] = {}
        for trigger, (segment, kind) in enumerate(zip(segments, kinds, strict=True)):
            if segment not in self.triggers or kind not in self.trigger_in:
                continue
            for path in self._paths(trigger, len(segments)):
                open_to_it = {place for place in path if self.within_morphemes or kinds[place] != kind}
                unblocked = itertools.takewhile(lambda place: segments[place] not in self.blockers, path)
                if open_to_it:
                    reached[trigger] = sorted(
                        [*reached.get(trigger, []), *open_to_it.intersection(unblocked)]
                    )
        return reached

    def apply(self, morphemes: Morphemes) -> list[str]:
        """The surface segments. One that several triggers reach changes once."""
        reached = set(itertools.chain(*self.reach(morphemes).values()))
        return [
            self.changes.get(segment, segment) if place in reached else segment
            for place, segment in enumerate(itertools.chain(*morphemes.values()))
        ]

    def _paths(self, trigger: int, length: int) -> Iterator[range]:
        if self.direction != "progressive":
            yield range(trigger - 1, -1, -1)
        if self.direction != "regressive":
            yield range(trigger + 1, length)

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        roles = {"changes": self.changes, "transparent": self.transparent, "blockers": self.blockers}
        for (one, these), (other, those) in itertools.combinations(roles.items(), 2):
            if both := sorted(set(these) & set(those)):
                raise ValueError(f"{listing(both)} cannot be under both {one} and {other}")
        return self
