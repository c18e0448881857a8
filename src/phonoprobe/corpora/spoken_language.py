"""A spoken language's file: what may be heard in it, and which labels follow from a transcription."""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.segments import Name, split_segments
from phonoprobe.errors import blamed_on, suggestion
from phonoprobe.files.schema import Schema
from phonoprobe.files.yaml_text import read_yaml

MAX_SHAPES = 200
Shape = tuple[str, ...]
Parse = dict[str, str]  # each filled slot's segment
Value = int | str | None
_RESERVED = {
    "file",
    "transcription",
    "confidence",
    "analysable",
    "in_lexicon",
    "labelled_by",
    "labeller",
    "audio",
}


class Label(Schema):
    has: Name | None = None
    spells: dict[Name, Name] = {}
    slot: Name | None = None
    features: list[Name] = Field([], alias="is")
    same_as: Name | None = None
    only_with: Name | None = Field(None, alias="if")
    only_with_features: list[Name] = Field([], alias="if_is")

    @property
    def is_binary(self) -> bool:
        return bool(self.has or self.features)

    def value(self, parse: Parse, has_feature: Callable[[str, str], bool]) -> Value:
        """None where the label does not apply. `has_feature` takes a slot and a feature."""
        if any(slot and slot not in parse for slot in (self.slot, self.same_as, self.only_with)):
            return None
        if self.only_with and not all(has_feature(self.only_with, one) for one in self.only_with_features):
            return None
        if self.has:
            return int(self.has in parse)
        if not self.slot:
            return "".join(letter for slot, letter in self.spells.items() if slot in parse) or None
        if not self.features:
            return parse[self.slot]

        def fits(slot: str) -> bool:
            return all(has_feature(slot, feature) for feature in self.features)

        return int(fits(self.slot) == fits(self.same_as) if self.same_as else fits(self.slot))


class Espeak(Schema):
    stress: Name
    names: dict[Name, Name] = {}


class Ban(Label):
    but: list[Name] = []  # segments in the slot that are allowed all the same


class Study(Schema):
    """The labels that play each part in the probes, and what makes a word illegal."""

    affixed: Name = "prefixed"
    affix: Name = "prefix"
    trigger: Name = "v2_front"
    harmonic: Name = "harmonic"
    local_error: Name = "voiced_after_prefix"
    local_context: Label | None = None  # where the local rule applies; by default wherever its label does
    banned: dict[Name, Ban] = {}


class SpokenLanguage(Schema):
    segments: Annotated[dict[Name, list[Name]], Field(min_length=1, max_length=200)]
    slots: Annotated[dict[Name, list[Name]], Field(min_length=1, max_length=50)]
    patterns: Annotated[list[Annotated[str, Field(max_length=500)]], Field(min_length=1, alias="shapes")]
    labels: dict[Name, Label] = {}
    cues: dict[Name, Literal["f1", "f2", "voicing"]] = {}
    spellings: dict[Name, Name] = {}
    espeak: Espeak | None = None
    study: Study = Study()
    words: list[str] = []  # that the built-in voice speaks; by default the harmony study's

    @classmethod
    def read(cls, path: Path | None = None) -> SpokenLanguage:
        """With no `path`, the harmony study's."""
        path = path or BUILTIN / "harmony.yaml"
        with blamed_on(str(path), separator=": "):
            return cls.model_validate(read_yaml(path))

    @cached_property
    def fillers(self) -> dict[str, list[str]]:
        return {
            slot: [
                segment for segment, features in self.segments.items() if {segment, *features} & set(allowed)
            ]
            for slot, allowed in self.slots.items()
        }

    @cached_property
    def shapes(self) -> list[Shape]:
        every = itertools.chain.from_iterable(map(_expand, self.patterns))
        shapes = list(itertools.islice(every, MAX_SHAPES + 1))
        if len(shapes) > MAX_SHAPES:
            raise ValueError(f"there are more than the limit of {MAX_SHAPES} shapes")
        return [shape for shape in dict.fromkeys(shapes) if shape]

    def split(self, transcription: str) -> list[str]:
        """Stress marks, syllable and morpheme breaks, and brackets are passed over."""
        symbols = [*self.segments, *self.spellings]
        marks = "".join(mark for mark in "ˈˌ'.-[]/" if not any(mark in symbol for symbol in symbols))
        written = split_segments(transcription.translate(dict.fromkeys(map(ord, marks), " ")), symbols)
        return [symbol if symbol in self.segments else self.spellings[symbol] for symbol in written]

    def parse(self, segments: list[str]) -> Parse | None:
        """By the first shape that fits, if any does."""
        for shape in self.shapes:
            if len(shape) == len(segments):
                parse = dict(zip(shape, segments, strict=True))
                if all(segment in self.fillers[slot] for slot, segment in parse.items()):
                    return parse
        return None

    def attested(self, lexicon: list[list[str]]) -> tuple[list[Shape], set[tuple[str, str]]]:
        """Each word's shape, and every pair of a slot and a segment that fills it."""
        parses = [parse for segments in lexicon if (parse := self.parse(segments))]
        return [tuple(parse) for parse in parses], {pair for parse in parses for pair in parse.items()}

    def label(self, segments: list[str]) -> dict[str, Value]:
        parse = self.parse(segments)
        if parse is None:
            return dict.fromkeys(self.labels)
        return {name: self.value(label, parse) for name, label in self.labels.items()}

    def value(self, label: Label, parse: Parse) -> Value:
        return label.value(parse, lambda slot, feature: feature in self.segments[parse[slot]])

    def broken_bans(self, parse: Parse) -> list[str]:
        return [
            name
            for name, ban in self.study.banned.items()
            if self.value(ban, parse) == 1 and parse.get(ban.slot or "") not in ban.but
        ]

    def pronounce(self, segments: list[str]) -> list[str]:
        """eSpeak's names for a word."""
        assert self.espeak
        names = [self.espeak.names.get(segment, segment) for segment in segments]
        slots = list(self.parse(segments) or ())
        if "vowel" in self.segments[segments[-1]] and slots[-1] != self.espeak.stress:
            names[-1] = "," + names[-1]  # with no stress at all it would last as little as 30 ms
        # At a word's end, eSpeak drops its plain r and gives its l no time.
        names[-1] = {"r": "r-", "l": "l/"}.get(names[-1], names[-1])
        return [
            "'" + name if slot == self.espeak.stress else name
            for slot, name in zip(slots, names, strict=True)
        ]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        features = {feature for features in self.segments.values() for feature in features}
        study = self.study
        labels = [*self.labels.values(), *study.banned.values(), *filter(None, [study.local_context])]
        parts = study.model_dump(exclude={"local_context", "banned"}, exclude_defaults=True).values()
        excepted = [segment for ban in study.banned.values() for segment in ban.but]
        asked = [feature for label in labels for feature in (*label.features, *label.only_with_features)]
        named_slots = [
            *itertools.chain(*self.shapes),
            *(
                slot
                for label in labels
                for slot in (label.has, label.slot, label.same_as, label.only_with, *label.spells)
            ),
            self.espeak and self.espeak.stress,
        ]
        for kind, named, known in (
            ("slot", named_slots, set(self.slots)),
            ("feature", [*self.cues, *asked], features),
            (
                "feature or segment",
                list(itertools.chain(*self.slots.values())),
                features | set(self.segments),
            ),
            ("segment", [*self.spellings.values(), *excepted], set(self.segments)),
            ("label", list(parts), set(self.labels)),
        ):
            for name in named:
                if name and name not in known:
                    raise ValueError(f"there is no {kind} '{name}'. {suggestion(str(name), known)}")
        if any(" " in segment or segment == "?" for segment in self.segments):
            raise ValueError("a segment cannot be '?' or hold a space")
        if (
            not self.shapes
            or not all(self.fillers.values())
            or any(len(set(s)) < len(s) for s in self.shapes)
        ):
            raise ValueError("every slot needs a filler, and every shape some slots, each named once")
        for word in self.words:
            if not self.parse(word.split()):
                raise ValueError(f"the word '{word}' has none of the shapes; put spaces between its segments")
        for name, label in self.labels.items():
            if label.only_with_features and not label.only_with:
                raise ValueError(f"in the label '{name}', if_is needs if")
            if name in _RESERVED:
                raise ValueError(f"a label cannot be called '{name}'")
            if sum(map(bool, (label.has, label.spells, label.slot))) != 1 or (
                label.same_as and not label.features
            ):
                raise ValueError(f"the label '{name}' needs one of has, spells and slot; same_as needs is")
        return self


def _expand(pattern: str) -> Iterator[Shape]:
    stack: list[list[list[Shape]]] = [[]]  # each open parenthesis has a list of choices
    for token in re.findall(r"[()]|[^\s()]+", pattern):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append([(token,)])
        elif len(stack) > 1:
            present = list(itertools.islice(_combinations(stack.pop()), MAX_SHAPES))
            stack[-1].append([(), *present])
        else:
            stack.clear()
            break
    if len(stack) != 1:
        raise ValueError(f"the parentheses of '{pattern}' do not match")
    return _combinations(stack[0])


def _combinations(choices: list[list[Shape]]) -> Iterator[Shape]:
    return (tuple(itertools.chain(*parts)) for parts in itertools.product(*choices))
