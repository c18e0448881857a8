"""From a language to its words and their articulator movements."""

import re

from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import POINTS_PER_SYLLABLE, Lexicon, Word

MAX_SYLLABLES = 8


def generate_lexicon(language: Language) -> Lexicon:
    """Every root with every suffix."""
    roots = [language.segments_of(root) for root in language.roots]
    suffixes = [language.segments_of(suffix) for suffix in language.suffixes]
    syllables = sum(max(_shape(language, form).count("V") for form in kind) for kind in (roots, suffixes))
    if syllables > MAX_SYLLABLES:
        raise ValueError(f"words of {syllables} syllables are longer than the limit of {MAX_SYLLABLES}")
    points = 1 + POINTS_PER_SYLLABLE * syllables + 1
    words = [_word(language, root, suffix, points) for root in roots for suffix in suffixes]
    return Lexicon(list(language.articulators), words)


def _word(language: Language, root: list[str], suffix: list[str], points: int) -> Word:
    trigger = any(segment in language.harmony.triggers for segment in suffix)
    surface_root = [language.harmony.changes.get(segment, segment) for segment in root] if trigger else root
    underlying = f"{''.join(root)}-{''.join(suffix)}"
    shape = _shape(language, root + suffix)
    if not re.fullmatch("(C?V)+", shape):
        raise ValueError(f"/{underlying}/ has the shape {shape}, but syllables must be V or CV")
    syllables = [(surface_root + suffix)[found.start() : found.end()] for found in re.finditer("C?V", shape)]
    return Word(
        underlying=underlying,
        surface=f"{''.join(surface_root)}-{''.join(suffix)}",
        segments=root + suffix,
        units=[f"{''.join(root)}-{place}" for place in range(len(root))]
        + [f"-{''.join(suffix)}-{place}" for place in range(len(suffix))],
        shape=shape,
        trigger=trigger,
        trajectory=[_movement(language, name, syllables, points) for name in language.articulators],
    )


def _shape(language: Language, segments: list[str]) -> str:
    return "".join("V" if segment in language.vowels else "C" for segment in segments)


def _movement(language: Language, articulator: str, syllables: list[list[str]], points: int) -> list[float]:
    neutral = language.articulators[articulator]
    degrees = [neutral]
    for *onset, vowel in syllables:
        closure = language.consonants[onset[0]].get(articulator) if onset else None
        target = language.vowels[vowel].get(articulator)
        held = [] if closure is None else [closure, closure]
        if target is None:
            syllable = held + [neutral] * POINTS_PER_SYLLABLE
        else:
            halfway = ((degrees + held)[-1] + target) / 2
            syllable = [*held, halfway] + [target] * POINTS_PER_SYLLABLE
        degrees += syllable[:POINTS_PER_SYLLABLE]
    return degrees + [neutral] * (points - len(degrees))
