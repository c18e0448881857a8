"""Words that a corpus never has, legal or not: spliced from its recordings, or synthesised.

A recogniser that heard only harmonic words would read the prefix off the stem, and miss violations.
"""

import random
from collections import defaultdict

import numpy as np

from phonoprobe.annotation.words import SpokenWord
from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import fit_clip, resample
from phonoprobe.corpora.spoken_language import Shape, SpokenLanguage

_UNATTESTED_SHAPES = 0.12  # of the words
_UNATTESTED_FILLERS = 0.15  # of the segments
_KEEP_DONOR = 0.55
_MURMURED = 0.8
_FADE_SECONDS = 0.004
Token = tuple[SpokenWord, int]


def initial_only_voiced_obstruents(language: SpokenLanguage, lexicon: list[list[str]]) -> list[str]:
    """The sounds that a splice imitates worst: inside a word they are shorter, and voiced for longer."""
    inside = {segment for segments in lexicon for segment in segments[1:]}
    return [
        segment
        for segment, features in language.segments.items()
        if {"voiced", "obstruent"} <= set(features) and segment not in inside
    ]


class Inventor:
    """Fills every slot independently of the others. `lexicon` says which shapes and fillers are usual."""

    def __init__(self, language: SpokenLanguage, lexicon: list[list[str]], seed: int) -> None:
        self._language = language
        self._random = random.Random(seed)
        shapes, self._attested = language.attested(lexicon)
        self._shapes = shapes or language.shapes
        self._word_initial_only = initial_only_voiced_obstruents(language, lexicon)

    def transcription(self) -> list[str]:
        segments: list[str] = []
        for slot in self._shape():
            segments.append(self._filler(slot, self._language.fillers[slot], segments))
        return segments

    def splices(self, words: list[SpokenWord], count: int, rate: int) -> list[SpokenWord]:
        """Runs of segments are kept together where they can be, so most joins are natural ones."""
        slots = {id(word): list(self._language.parse(word.segments) or ()) for word in words}
        tokens: dict[tuple[str | None, str], list[Token]] = defaultdict(list)
        for word in words:
            for place, (slot, segment) in enumerate(zip(slots[id(word)], word.segments, strict=True)):
                tokens[slot, segment].append((word, place))
                tokens[None, segment].append((word, place))

        spliced = []
        for _ in range(count):
            chosen: list[Token] = []
            for slot in self._shape():
                word, place = chosen[-1] if chosen else (words[0], -2)
                follows = chosen and slots[id(word)][place + 1 : place + 2] == [slot]
                if follows and self._random.random() < _KEEP_DONOR:
                    chosen.append((word, place + 1))
                elif heard := [segment for segment in self._language.fillers[slot] if tokens[None, segment]]:
                    segment = self._filler(slot, heard, word.segments[place : place + 1] if chosen else [])
                    chosen.append(self._random.choice(tokens[slot, segment] or tokens[None, segment]))
            for place, (word, source) in enumerate(chosen[1:], 1):
                murmurs = word.segments[source] in self._word_initial_only
                if murmurs and self._random.random() < _MURMURED:
                    chosen[place] = self._murmured(word, chosen[place - 1], rate), 0
            if chosen:
                spliced.append(_join(chosen, round(_FADE_SECONDS * rate)))
        return spliced

    def _murmured(self, word: SpokenWord, before: Token, rate: int) -> SpokenWord:
        """A word's first segment as it would be inside a word, where voicing runs on through its closure."""
        from scipy import signal

        start, end = word.boundaries[:2]
        length = round(self._random.uniform(0.05, 0.12) * rate)
        audio = np.pad(word.audio[max(start, end - length) :], (max(length - (end - start), 0), 0))
        neighbour, place = before
        voice = np.resize(neighbour.audio[slice(*neighbour.boundaries[place : place + 2])], length)
        murmur = signal.sosfilt(
            signal.butter(3, self._random.uniform(200, 350), fs=rate, output="sos"), voice
        )
        fading = np.geomspace(1, self._random.uniform(0.15, 1) ** 2, length)
        audio[:length] += murmur * fading * self._random.uniform(0.2, 0.8)
        return SpokenWord(audio, word.segments[:1], np.array([0, length]))

    def _shape(self) -> Shape:
        unattested = self._random.random() < _UNATTESTED_SHAPES
        return self._random.choice(self._language.shapes if unattested else self._shapes)

    def _filler(self, slot: str, possible: list[str], before: list[str]) -> str:
        possible = [segment for segment in possible if [segment] != before[-1:]] or possible  # no geminates
        usual = [segment for segment in possible if (slot, segment) in self._attested]
        # Only splices can teach a voiced obstruent inside a word, while the recordings teach the others.
        usual += [segment for segment in usual if before and segment in self._word_initial_only]
        return self._random.choice(
            possible if not usual or self._random.random() < _UNATTESTED_FILLERS else usual
        )


def synthesise(
    language: SpokenLanguage, transcriptions: list[list[str]], voice: str, rate: int
) -> list[SpokenWord]:
    utterances = espeak.speak([language.pronounce(segments) for segments in transcriptions], voice)
    words = []
    for segments, utterance in zip(transcriptions, utterances, strict=True):
        if utterance.boundaries:
            audio = resample(utterance.audio, espeak.SAMPLE_RATE, rate)
            boundaries = np.round(np.array(utterance.boundaries) * rate).astype(np.int64).clip(max=len(audio))
            words.append(SpokenWord(fit_clip(audio, len(audio)), segments, boundaries))
    return words


def _join(tokens: list[Token], fade: int) -> SpokenWord:
    """Cross-fades reach into each piece's own neighbours, so a natural join comes out unchanged."""
    spans = [word.boundaries[place : place + 2] for word, place in tokens]
    boundaries = fade + np.cumsum([0, *(end - start for start, end in spans)])
    audio = np.zeros(boundaries[-1] + fade, np.float32)
    for (word, _), (start, end), at in zip(tokens, spans, boundaries, strict=False):
        piece = np.pad(word.audio, fade)[start : end + 2 * fade]
        ramp = np.minimum((np.arange(len(piece)) + 0.5) / (2 * fade), 1)
        audio[at - fade : at - fade + len(piece)] += piece * ramp * ramp[::-1]
    audio /= np.float32(max(np.abs(audio).max(), 1e-9))
    segments = [word.segments[place] for word, place in tokens]
    return SpokenWord(audio, segments, boundaries)
