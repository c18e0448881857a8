"""The Gestural Harmony Model (Smith, O'Hara, Rosen and Smolensky 2021, section 2).

A trigger's gesture starts early or ends late, and so overlaps its neighbours. While gestures of one
articulator overlap, it heads for the mean of their targets, weighted by their strengths.
"""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from phonoprobe.corpora.harmony_rule import Morphemes
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import POINTS_PER_ONSET, POINTS_PER_SYLLABLE

Targets = dict[str, float]


@dataclass(frozen=True)
class Gesture:
    position: int  # of its segment in the word, from 0
    segment: str
    articulator: str
    target: float
    strength: float  # NaN for one that never blends, or that no strength explains
    scheduled: range  # the time points, from 0, at which it would be active without harmony
    active: range

    @property
    def anticipatory(self) -> bool:
        return self.active.start < self.scheduled.start

    @property
    def persistent(self) -> bool:
        return self.active.stop > self.scheduled.stop


def blend(gestures: Iterable[tuple[float, float]]) -> float:
    """Equation 1, for any number of pairs of a target and a strength."""
    pairs = list(gestures)
    return sum(target * strength for target, strength in pairs) / sum(strength for _, strength in pairs)


@dataclass(frozen=True)
class Derivation:
    """One word, from its morphemes to its gestural score and the targets that are reached."""

    language: Language
    morphemes: Morphemes

    @cached_property
    def segments(self) -> list[str]:
        return list(itertools.chain(*self.morphemes.values()))

    @cached_property
    def underlying(self) -> str:
        return self._spelt(self.segments)

    @cached_property
    def shape(self) -> str:
        shape = self.language.shape_of(self.segments)
        if not re.fullmatch("(C?V)+", shape):
            raise ValueError(
                f"/{self.underlying:.60}/ has the shape {shape:.60}, but syllables must be V or CV"
            )
        return shape

    @cached_property
    def periods(self) -> list[range]:
        """Each segment's time points. An onset starts with its vowel, after one point of rest."""
        periods, start = [], 1
        for kind in self.shape:
            periods.append(range(start, start + (POINTS_PER_SYLLABLE if kind == "V" else POINTS_PER_ONSET)))
            start += POINTS_PER_SYLLABLE * (kind == "V")
        return periods

    @cached_property
    def overlaps(self) -> dict[int, list[int]]:
        """For the position of each trigger, those of the vowels that its gesture extends over."""
        reach = self.language.harmony.reach(self.morphemes)
        return {trigger: [p for p in places if self.shape[p] == "V"] for trigger, places in reach.items()}

    @cached_property
    def targets(self) -> list[Targets]:
        """What each segment's articulators head for, with harmony."""
        if self.language.harmony.strengths:
            return [self._blended(place) for place in range(len(self.segments))]
        return [self.language.targets_of(segment) for segment in self.language.harmony.apply(self.morphemes)]

    @cached_property
    def surface(self) -> str:
        if self.language.harmony.strengths:
            return self._spelt(list(map(self._transcribed, self.segments, self.targets, strict=True)))
        return self._spelt(self.language.harmony.apply(self.morphemes))

    def score(self) -> list[Gesture]:
        gestures = []
        for place, (segment, own) in enumerate(zip(self.segments, self.periods, strict=True)):
            covered = [own, *(self.periods[vowel] for vowel in self.overlaps.get(place, []))]
            extended = range(min(period.start for period in covered), max(period.stop for period in covered))
            strength, spreading = strength_of(self.language, segment), _spreading(self.language, segment)
            for articulator, target in self.language.targets_of(segment).items():
                active = extended if articulator in spreading else own
                gestures.append(Gesture(place, segment, articulator, target, strength, own, active))
        return gestures

    def _blended(self, place: int) -> Targets:
        language, segment = self.language, self.segments[place]
        targets = dict(language.targets_of(segment))
        triggers = [self.segments[trigger] for trigger, vowels in self.overlaps.items() if place in vowels]
        if segment in language.harmony.transparent:
            return targets
        for articulator in {name for trigger in triggers for name in _spreading(language, trigger)}:
            pulling = [trigger for trigger in triggers if articulator in _spreading(language, trigger)]
            targets[articulator] = blend(
                (language.targets_of(one)[articulator], strength_of(language, one))
                for one in pulling + [segment] * (articulator in targets)
            )
        return targets

    def _transcribed(self, segment: str, targets: Targets) -> str:
        """The nearest vowel; of several as near, the one that the language lists closest to `segment`."""
        language = self.language
        if targets == language.targets_of(segment):
            return segment
        vowels, posture = list(language.vowels), language.posture(targets)

        def remoteness(place: int) -> tuple[float, int]:
            distance = math.dist(posture, language.posture(language.vowels[vowels[place]]))
            return round(distance, 9), abs(place - vowels.index(segment))

        return vowels[min(range(len(vowels)), key=remoteness)]

    def _spelt(self, segments: list[str]) -> str:
        rest = iter(segments)
        return "-".join(
            "".join(itertools.islice(rest, len(form))) for form in self.morphemes.values() if form
        )


def derive(language: Language) -> dict[str, Derivation]:
    """Every word, by its underlying form."""
    derivations: dict[str, Derivation] = {}
    for morphemes in language.words():
        derivation = Derivation(language, morphemes)
        if derivations.setdefault(derivation.underlying, derivation) is not derivation:
            raise ValueError(f"/{derivation.underlying:.60}/ can be made of morphemes in two ways")
    return derivations


def score_table(words: Iterable[Derivation]) -> pd.DataFrame:
    """A row for each gesture. Positions and time points count from 1, and a period includes its end."""
    return pd.DataFrame(
        {
            "word": word.underlying,
            "surface": word.surface,
            "position": gesture.position + 1,
            "segment": gesture.segment,
            "articulator": gesture.articulator,
            "target": gesture.target,
            "strength": gesture.strength,
            "start": gesture.active.start + 1,
            "end": gesture.active.stop,
            "scheduled_start": gesture.scheduled.start + 1,
            "scheduled_end": gesture.scheduled.stop,
        }
        for word in words
        for gesture in word.score()
    )


def strength_of(language: Language, segment: str) -> float:
    """As stated; under a rule, that for which blending with a trigger of strength 1 gives the change."""
    harmony = language.harmony
    if segment in harmony.transparent:
        return math.inf
    if segment in harmony.triggers:
        return harmony.strengths.get(segment, 1.0)
    if segment not in language.vowels or segment in harmony.blockers:
        return math.nan
    if harmony.strengths:
        return harmony.strengths.get(segment, 1.0)
    own, changed = language.vowels[segment], language.vowels[harmony.changes.get(segment, segment)]
    solutions = {
        _solved(own[articulator], changed.get(articulator, math.nan), pull)
        for trigger in harmony.triggers
        for articulator, pull in _spreading(language, trigger).items()
        if own.get(articulator, pull) != pull
    }
    return solutions.pop() if len(solutions) == 1 else math.nan


def _solved(own: float, blended: float, pull: float) -> float:
    if blended == own:
        return math.inf
    strength = (blended - pull) / (own - blended)
    return abs(round(strength, 9)) if strength >= 0 else math.nan


def _spreading(language: Language, segment: str) -> Targets:
    spreads = language.harmony.spreads
    return {
        name: value for name, value in language.targets_of(segment).items() if name in spreads or not spreads
    }
