"""A spoken language's roots, affixes and rules, and the words that they make."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from phonoprobe.corpora.harmony_rule import HarmonyRule, Kind, Morphemes
from phonoprobe.corpora.morphology import Morphology
from phonoprobe.corpora.segments import Name
from phonoprobe.corpora.spoken_language import Label
from phonoprobe.errors import listing, suggestion
from phonoprobe.files.schema import Schema

MAX_WORDS = 3000


class Harmony(HarmonyRule):
    feature: Name  # in which root and affix come to agree


class LocalRule(Schema):
    """Changes a consonant where root and affix meet."""

    changes: Annotated[dict[Name, Name], Field(min_length=1)]
    side: Literal["root", "affix"] = Field(alias="in")
    beside: list[Name] = []  # the consonants on the other side, or their features; by default anything


class Grammar(Morphology):
    segments: Annotated[dict[Name, list[Name]], Field(min_length=1, max_length=200)]
    harmony: Harmony | None = None
    local_rule: LocalRule | None = None
    espeak: dict[Name, Name] = {}  # phoneme names, where they are not the usual ones
    labels: dict[Name, Label] = {}  # besides those that follow
    spellings: dict[Name, Name] = {}

    @property
    def symbols(self) -> list[str]:
        return list(self.segments)

    @property
    def vowels(self) -> list[str]:
        return self.matching(["vowel"])

    @property
    def affix(self) -> Kind:
        """The one that the probes count, and that the local rule concerns."""
        regressive = self.harmony and self.harmony.direction == "regressive"
        return "prefix" if any(self.morphemes()["prefix"]) and (regressive or not self.suffixes) else "suffix"

    def matching(self, names: list[str]) -> list[str]:
        """The segments that are named, or have a feature that is."""
        return [segment for segment, features in self.segments.items() if {segment, *features} & set(names)]

    def surface_words(self) -> list[Morphemes]:
        affix = self.affix
        return [self._locally_changed(self._harmonised(word), affix) for word in self.words()]

    def _harmonised(self, word: Morphemes) -> Morphemes:
        surface = iter((self.harmony or HarmonyRule()).apply(word))
        return {kind: [next(surface) for _ in morpheme] for kind, morpheme in word.items()}

    def _locally_changed(self, word: Morphemes, affix: Kind) -> Morphemes:
        if (rule := self.local_rule) and word[affix]:
            root_edge, affix_edge = (-1, 0) if affix == "suffix" else (0, -1)
            sides = [(word["root"], root_edge), (word[affix], affix_edge)]
            (own, place), (other, across) = sides if rule.side == "root" else sides[::-1]
            if not rule.beside or other[across] in self.matching(rule.beside):
                own[place] = rule.changes.get(own[place], own[place])
        return word

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        self.check_morphemes(MAX_WORDS)
        if not self.vowels:
            raise ValueError("no segment has the feature 'vowel'")
        features = {feature for features in self.segments.values() for feature in features}
        consonants = set(self.segments) - set(self.vowels)
        known: list[tuple[str, list[str], set[str]]] = [("segment", list(self.espeak), set(self.segments))]
        if harmony := self.harmony:
            vowels = [*harmony.changes, *harmony.changes.values(), *harmony.transparent]
            known += [
                ("segment", harmony.segments, set(self.segments)),
                ("vowel", vowels, set(self.vowels)),
                ("feature", [harmony.feature], features),
            ]
        if rule := self.local_rule:
            known += [
                ("consonant", [*rule.changes, *rule.changes.values()], consonants),
                ("feature or segment", rule.beside, features | set(self.segments)),
            ]
            if vowels := [segment for segment in self.matching(rule.beside) if segment not in consonants]:
                raise ValueError(f"the local rule applies beside consonants only, not {listing(vowels)}")
        for kind, named, choices in known:
            for name in named:
                if name not in choices:
                    raise ValueError(f"there is no {kind} '{name}'. {suggestion(name, choices)}")
        return self
