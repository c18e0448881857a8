"""From a language to its words and their articulator movements."""

import math

from phonoprobe.corpora.gestural_harmony import Derivation, derive
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import POINTS_PER_ONSET, POINTS_PER_SYLLABLE, Lexicon, Word

MAX_CELLS = 11_000_000  # of the attention maps of all words, which a probe holds at once
_UNIT_NAMES = {"prefix": "{}--{}", "root": "{}-{}", "suffix": "-{}-{}"}


def generate_lexicon(language: Language) -> Lexicon:
    kinds = language.morphemes().values()
    syllables = sum(max(language.shape_of(form).count("V") for form in forms) for forms in kinds)
    points = 1 + POINTS_PER_SYLLABLE * syllables + 1
    n_words, n_segments = math.prod(map(len, kinds)), sum(max(map(len, forms)) for forms in kinds)
    if n_words * points * n_segments > MAX_CELLS:
        raise ValueError(
            f"{n_words:,} words × {points:,} time points × {n_segments:,} segments "
            f"are more than the limit of {MAX_CELLS:,}: list fewer or shorter morphemes"
        )
    words = [_word(derivation, points) for derivation in derive(language).values()]
    return Lexicon(list(language.articulators), words, language.model_dump(exclude_defaults=True))


def trajectory(derivation: Derivation, points: int) -> list[list[float]]:
    """Articulator by time."""
    return [_movement(derivation, articulator, points) for articulator in derivation.language.articulators]


def _word(derivation: Derivation, points: int) -> Word:
    return Word(
        underlying=derivation.underlying,
        surface=derivation.surface,
        segments=derivation.segments,
        units=[
            _UNIT_NAMES[kind].format("".join(form), place)
            for kind, form in derivation.morphemes.items()
            for place in range(len(form))
        ],
        shape=derivation.shape,
        trigger=bool(derivation.overlaps),
        trajectory=trajectory(derivation, points),
    )


def _movement(derivation: Derivation, articulator: str, points: int) -> list[float]:
    neutral = derivation.language.articulators[articulator]
    degrees = [neutral]
    held: list[float] = []
    for kind, targets in zip(derivation.shape, derivation.targets, strict=True):
        target = targets.get(articulator)
        if kind == "C":
            held = [] if target is None else [target] * POINTS_PER_ONSET
            continue
        if target is None:
            syllable = held + [neutral] * POINTS_PER_SYLLABLE
        else:
            halfway = ((held or degrees)[-1] + target) / 2
            syllable = [*held, halfway] + [target] * POINTS_PER_SYLLABLE
        degrees += syllable[:POINTS_PER_SYLLABLE]
        held = []
    return degrees + [neutral] * (points - len(degrees))
