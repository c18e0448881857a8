"""A corpus as the array that a GAN trains on. Nothing is cut or left out unless the user says so."""

import logging
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import Audio, fit_clip, resample
from phonoprobe.corpora.harmony import harmony_corpus
from phonoprobe.corpora.recordings import Clip, Problem, read_recordings
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import UserError, listing

MAX_GIGABYTES = 8
TooLong = Literal["refuse", "skip", "crop"]
Unusable = Literal["refuse", "skip"]

log = logging.getLogger(__name__)


def load_speech(
    source: Path | SpokenLanguage | None,
    tier: str | None,
    rate: int,
    length: int,
    too_long: TooLong,
    unusable: Unusable,
) -> Audio:
    """(clip, sample). Recordings, or a language's synthetic words: by default the harmony study's."""
    clips: list[Clip] = []
    problems: list[Problem] = []
    for found in (
        read_recordings(source, tier, rate, length)
        if isinstance(source, Path)
        else _synthesised(source, rate, length)
    ):
        clips.append(found) if isinstance(found, Clip) else problems.append(found)
        if len(clips) * length * 4 > MAX_GIGABYTES * 2**30:
            raise UserError(f"the corpus is larger than the limit of {MAX_GIGABYTES} GB in memory")

    long = [problem for problem in problems if problem.kind == "too_long"]
    faulty = [problem for problem in problems if problem.kind != "too_long"]
    refusals = []
    if long and too_long == "refuse":
        refusals.append(f"Longer than {length / rate:.3f} s: {listing(long)}. {length_choices(clips, rate)}")
    if faulty and unusable == "refuse":
        refusals.append(f"Unusable: {listing(faulty)}. Mend or remove them, or set data.unusable=skip.")
    if refusals:
        raise UserError("\n".join(refusals))

    left_out = faulty + (long if too_long == "skip" else [])
    if left_out:
        log.warning("Left out: %s", listing(left_out))
    if long and too_long == "crop":
        log.warning("Cut off at %.3f s: %s", length / rate, listing(long))
    names = {problem.item for problem in left_out}
    kept = [clip for clip in clips if clip.name not in names]
    if not kept:
        raise UserError("no usable clip is left")
    array = np.empty((len(kept), length), np.float32)
    for row, clip in zip(array, kept, strict=True):
        row[:] = fit_clip(clip.audio, length)
    return array


def length_choices(clips: Iterable[Clip], rate: int) -> str:
    needed = 1024 * math.ceil(max(clip.seconds for clip in clips) * rate / 1024)
    return (
        f"Set data.length={needed} to fit them, data.tier=NAME to cut them by a TextGrid, "
        "data.too_long=skip to leave them out, or data.too_long=crop to cut off their ends."
    )


def spoken_corpus(language: SpokenLanguage) -> dict[str, espeak.Utterance]:
    """The language's words in synthetic speech, by their segments."""
    if not (language.words and language.espeak):
        raise UserError("to be spoken, a language needs roots, or else both 'words' and 'espeak'")
    spoken = espeak.speak([language.pronounce(word.split()) for word in language.words])
    corpus = dict(zip(language.words, spoken, strict=True))
    if unsaid := [word for word, utterance in corpus.items() if not utterance.boundaries]:
        raise UserError(
            f"eSpeak's English voice cannot say {listing(f'[{word}]' for word in unsaid)} as written: "
            "give its own names for those segments, under 'espeak'"
        )
    return corpus


def _synthesised(language: SpokenLanguage | None, rate: int, length: int) -> Iterator[Clip | Problem]:
    for name, utterance in (spoken_corpus(language) if language else harmony_corpus()).items():
        audio = resample(utterance.audio, espeak.SAMPLE_RATE, rate)
        yield Clip(name, audio[:length], len(audio) / rate, too_long=len(audio) > length)
        if len(audio) > length:
            yield Problem(name, "too_long", f"{len(audio) / rate:.3f} s")
