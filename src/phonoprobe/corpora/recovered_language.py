"""The language behind a lexicon: its own file's, or else one read off its words and checked against them."""

from collections import defaultdict

import numpy as np

from phonoprobe.corpora.gestural_harmony import Derivation, Targets, derive
from phonoprobe.corpora.language import Harmony, Language
from phonoprobe.corpora.lexicon import POINTS_PER_ONSET, POINTS_PER_SYLLABLE, Lexicon, Word
from phonoprobe.corpora.trajectories import trajectory


class NoScore(Exception):
    """Says why a lexicon's words cannot be given gestural scores."""


def derivations_of(lexicon: Lexicon) -> list[Derivation]:
    """One for each word. A table has no language file, and nor has a snapshot of version 0.1."""
    if lexicon.language:
        derived = derive(Language.model_validate(lexicon.language))
        return [derived[word.underlying] for word in lexicon.words]
    morphemes = [_root_and_suffix(word) for word in lexicon.words]
    language = _recover(lexicon, morphemes)
    derivations = [Derivation(language, {"root": root, "suffix": suffix}) for root, suffix in morphemes]
    for word, derivation in zip(lexicon.words, derivations, strict=True):
        if derivation.language.shape_of(word.segments) != word.shape or not np.allclose(
            trajectory(derivation, len(word.trajectory[0])), word.trajectory
        ):
            raise NoScore(f"no language file would give the trajectory of /{word.underlying}/")
    return derivations


def _root_and_suffix(word: Word) -> tuple[list[str], list[str]]:
    if not word.is_timed_by_syllable:
        raise NoScore(f"/{word.underlying}/ does not have V and CV syllables of four time points each")
    for edge in range(1, len(word.segments)):
        root, suffix = word.segments[:edge], word.segments[edge:]
        if f"{''.join(root)}-{''.join(suffix)}" == word.underlying:
            return root, suffix
    raise NoScore(f"/{word.underlying}/ is not its segments with a hyphen between root and suffix")


def _recover(lexicon: Lexicon, morphemes: list[tuple[list[str], list[str]]]) -> Language:
    rests = {
        name: row[0] for name, row in zip(lexicon.articulators, lexicon.words[0].trajectory, strict=True)
    }
    vowels: dict[str, Targets] = defaultdict(dict)
    changed: dict[str, Targets] = defaultdict(dict)
    consonants: dict[str, Targets] = defaultdict(dict)
    for word, (root, _) in zip(lexicon.words, morphemes, strict=True):
        for place, (segment, kind) in enumerate(zip(word.segments, word.shape, strict=True)):
            start = 1 + POINTS_PER_SYLLABLE * word.shape[:place].count("V")
            inventory = (
                consonants if kind == "C" else changed if word.trigger and place < len(root) else vowels
            )
            targets = inventory[segment]
            free = POINTS_PER_ONSET if word.shape[:place].endswith("C") else 0
            for (name, rest), row in zip(rests.items(), word.trajectory, strict=True):
                points = row[start : start + POINTS_PER_SYLLABLE]
                if kind == "C" and points[POINTS_PER_ONSET - 1] != points[-1]:
                    targets[name] = points[0]
                elif kind == "V" and set(points[free:]) != {rest}:
                    targets[name] = points[-1]
    if unheard := [vowel for vowel in changed if vowel not in vowels]:
        raise NoScore(f"'{unheard[0]}' occurs only before a trigger, so its own target is unknown")
    if still := [segment for segment, targets in (vowels | consonants).items() if not targets]:
        raise NoScore(f"'{still[0]}' moves no articulator")
    changes = {vowel: f"{vowel}′" for vowel, targets in changed.items() if targets != vowels[vowel]}
    return Language.model_construct(
        articulators=rests,
        vowels=dict(vowels) | {new: changed[old] or rests for old, new in changes.items()},
        consonants=dict(consonants),
        roots=[],
        harmony=Harmony.model_construct(triggers=_triggers(lexicon, morphemes, set(vowels)), changes=changes),
    )


def _triggers(lexicon: Lexicon, morphemes: list[tuple[list[str], list[str]]], vowels: set[str]) -> list[str]:
    suffixes = {
        tuple(suffix): word.trigger for word, (_, suffix) in zip(lexicon.words, morphemes, strict=True)
    }
    innocent = {segment for suffix, triggering in suffixes.items() if not triggering for segment in suffix}
    suspects = {suffix: vowels.intersection(suffix) - innocent for suffix in suffixes if suffixes[suffix]}
    triggers = {vowel for these in suspects.values() if len(these) == 1 for vowel in these}
    for suffix, these in suspects.items():
        if not these or these - triggers:
            raise NoScore(f"the words do not show which vowel of /-{''.join(suffix)}/ is the trigger")
    return sorted(triggers)
