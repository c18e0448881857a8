"""What an annotator learns from, and what it is then measured on."""

import fnmatch
import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from phonoprobe.annotation.aligning import align_words, shortest_seconds
from phonoprobe.annotation.inventing import Inventor, initial_only_voiced_obstruents, synthesise
from phonoprobe.annotation.words import SpokenWord
from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import SYNTHETIC, Audio
from phonoprobe.corpora.harmony import harmony_lexicon
from phonoprobe.corpora.recordings import Clip, find_audio, read_recordings
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import UserError, listing
from phonoprobe.files.tables import read_table
from phonoprobe.runs.identity import digest

MAX_SECONDS = 4
FEWEST_RECORDINGS, MOST_RECORDINGS = 20, 3000
_HELD_OUT = 0.12
_OTHER_SYNTHETIC_VOICES = ["en-us", "en-us+f1", "en-us+f3", "en-us+m3"]


@dataclass(frozen=True)
class Material:
    training: list[tuple[float, list[SpokenWord]]]  # pools, each with its share of a batch
    tests: dict[str, list[SpokenWord]]  # the first is the most like the voice itself
    undertaught: Sequence[str] = ()  # segments that training shows only in imitation, in some positions


class Voice(Protocol):
    description: str
    checksum: str
    lexicon: list[list[str]]

    def material(self) -> Material: ...

    def recording(self, segments: list[str]) -> Audio | None:
        """A word of the lexicon as the corpus has it."""


class BuiltInVoice:
    description = SYNTHETIC

    def __init__(self, language: SpokenLanguage, rate: int) -> None:
        if not language.espeak:
            raise UserError("the language has no 'espeak' section for the built-in voice: give --corpus")
        self._language, self._rate = language, rate
        words = [segments.split() for segments in language.words or harmony_lexicon()["segments"]]
        self.lexicon = [segments for segments in words if language.parse(segments)]
        self.checksum = digest(espeak.VOICE, self.lexicon)

    def recording(self, segments: list[str]) -> Audio | None:
        words = synthesise(self._language, self.lexicon, espeak.VOICE, self._rate)
        return next((word.audio for word in words if word.segments == segments), None)

    def material(self) -> Material:
        inventor = Inventor(self._language, self.lexicon, seed=0)
        words = synthesise(
            self._language, [inventor.transcription() for _ in range(5000)], espeak.VOICE, self._rate
        )
        held_out = [is_held_out(self._language, word.segments) for word in words]
        training, test = (
            [word for word, held in zip(words, held_out, strict=True) if held == side] for side in (0, 1)
        )
        if not training or not test:
            raise UserError("eSpeak cannot say enough words of this language: check its 'espeak' names")
        return Material([(1, training)], {"held-out stems": test})


def is_held_out(language: SpokenLanguage, segments: list[str]) -> bool:
    """Whether the built-in voice's annotator never hears this stem: the word from its stressed onset on."""
    assert language.espeak
    slots = list(language.parse(segments) or ())
    start = max(slots.index(language.espeak.stress) - 1, 0) if language.espeak.stress in slots else 0
    return int(digest(segments[start:]), 16) % 100 < 100 * _HELD_OUT


class RecordedVoice:
    def __init__(self, language: SpokenLanguage, rate: int, corpus: Path, lexicon: Path) -> None:
        self._language, self._rate = language, rate
        transcriptions = _read_lexicon(lexicon, language)
        stems = {name: _item_of(Path(name).stem.casefold(), transcriptions) for name in find_audio(corpus)}
        if unlisted := [name for name, stem in stems.items() if stem not in transcriptions]:
            raise UserError(f"{lexicon} has no item_id for {listing(unlisted)}")
        if not FEWEST_RECORDINGS <= len(stems) <= MOST_RECORDINGS:
            raise UserError(
                f"a voice needs {FEWEST_RECORDINGS} to {MOST_RECORDINGS} recordings, not {len(stems)}"
            )
        found = list(read_recordings(corpus, None, rate, MAX_SECONDS * rate))
        clips = [clip for clip in found if isinstance(clip, Clip)]
        self._transcriptions = [transcriptions[stems[clip.name]] for clip in clips]
        problems = [str(problem) for problem in found if not isinstance(problem, Clip)] + [
            f"{clip.name} (too short for its segments)"
            for clip, segments in zip(clips, self._transcriptions, strict=True)
            if clip.seconds < shortest_seconds(segments)
        ]
        if problems:
            raise UserError(
                f"each recording should be one word, of at most {MAX_SECONDS} s: {listing(problems)}"
            )
        self._clips = [clip.audio / np.abs(clip.audio).max() for clip in clips]
        self.lexicon = list(transcriptions.values())
        self.description = f"{len(clips)} recordings"
        self.checksum = digest(
            hashlib.sha256(np.concatenate(self._clips).data).hexdigest(), self._transcriptions, self.lexicon
        )

    def recording(self, segments: list[str]) -> Audio | None:
        return self._clips[self._transcriptions.index(segments)] if segments in self._transcriptions else None

    def material(self) -> Material:
        words = [
            _trimmed(word, self._rate // 12)
            for word in align_words(self._clips, self._transcriptions, self._rate)
        ]
        random.Random(0).shuffle(words)
        cut = round(_HELD_OUT * len(words))
        test, training = words[:cut], words[cut:]
        inventor = Inventor(self._language, self._transcriptions, seed=0)
        pools = [(0.25, training), (0.5, inventor.splices(training, 6000, self._rate))]
        if self._language.espeak:
            synthetic = [
                word
                for voice in _OTHER_SYNTHETIC_VOICES
                for word in synthesise(
                    self._language, [inventor.transcription() for _ in range(400)], voice, self._rate
                )
            ]
            pools += [(0.25, synthetic)] if synthetic else []
        tests = {
            "held-out recordings": test,
            "splices of held-out recordings": inventor.splices(test, 600, self._rate),
        }
        return Material(pools, tests, initial_only_voiced_obstruents(self._language, self._transcriptions))


def _trimmed(word: SpokenWord, margin: int) -> SpokenWord:
    start = max(word.boundaries[0] - margin, 0)
    return SpokenWord(
        word.audio[start : word.boundaries[-1] + margin], word.segments, word.boundaries - start
    )


def _item_of(stem: str, transcriptions: dict[str, list[str]]) -> str:
    """The file's own stem, or else the item that fits it, in which * stands for anything."""
    if stem in transcriptions:
        return stem
    fitting = [item for item in transcriptions if "*" in item and fnmatch.fnmatchcase(stem, item)]
    if len({tuple(transcriptions[item]) for item in fitting}) > 1:
        raise UserError(f"the recording {stem} fits several words of the lexicon: {listing(fitting)}")
    return next(iter(fitting), stem)


def _read_lexicon(path: Path, language: SpokenLanguage) -> dict[str, list[str]]:
    transcriptions: dict[str, list[str]] = {}
    for line, item, written in read_table(path, ["item_id", "segments"]).itertuples():
        try:
            if not (item and written):
                raise UserError(f"{path}, line {line}: {'segments' if item else 'item_id'} is empty")
            segments = language.split(written)
            if not language.parse(segments):
                raise ValueError(f"'{written}' has none of the language's shapes")
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}. Another language needs --language.") from None
        if transcriptions.setdefault(item.casefold(), segments) != segments:
            raise UserError(f"{path}, line {line}: '{item}' is listed twice, with different segments")
    return transcriptions
