"""Which annotator transcribes a generator's outputs."""

import functools
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.outputs import annotation_rate, hearing_rate
from phonoprobe.annotation.voices import MAX_SECONDS, BuiltInVoice, RecordedVoice, Voice
from phonoprobe.corpora.audio import SYNTHETIC
from phonoprobe.corpora.grammar_slots import read_language
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import UserError, blamed_on
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.identity import digest


class AnnotatorFiles(BaseModel, extra="forbid", frozen=True):
    corpus: str | None = None
    lexicon: str | None = None
    language: str | None = None


class Transcriber:
    """Making one checks the user's files. The voice is learned only when something is to be heard."""

    def __init__(self, files: AnnotatorFiles) -> None:
        self.language = read_language(Path(files.language) if files.language else None)
        self._is_named = bool(files.language)
        self._recordings: tuple[Path, Path] | None = None
        self._highest_rate = 16_000
        if files.lexicon:
            if not files.corpus:
                raise UserError("annotator.lexicon needs annotator.corpus, the recordings that it lists")
            self._recordings = Path(files.corpus), Path(files.lexicon)
            self._highest_rate = annotation_rate(find_audio(Path(files.corpus)))
        self._voice = functools.cache(self._make_voice)
        self._annotators: dict[tuple[int, str], Annotator] = {}
        self.fingerprint = [self.language.model_dump(), self._voice(self._highest_rate).checksum]

    def obstacle(self, snapshot: Snapshot) -> str:
        """Why this snapshot's outputs cannot be transcribed; empty if they can."""
        if not self._recordings and not snapshot.data["source"].endswith(SYNTHETIC):
            return "an annotator must learn this voice: set annotator.corpus and annotator.lexicon"
        if snapshot.arguments["length"] > MAX_SECONDS * snapshot.data["sample_rate"]:
            return f"the annotator hears single words, of at most {MAX_SECONDS} s"
        return ""

    def annotator(self, snapshot: Snapshot) -> Annotator:
        rate = hearing_rate(min(self._highest_rate, snapshot.data["sample_rate"]))
        carried = None if self._recordings else snapshot.data.get("language")
        if (key := (rate, digest(carried))) not in self._annotators:
            language = self._language_beside(carried) if carried else self.language
            voice = BuiltInVoice(language, rate) if carried else self._voice(rate)
            self._annotators[key] = Annotator(language, voice, rate)
        return self._annotators[key]

    def _language_beside(self, carried: dict[str, Any]) -> SpokenLanguage:
        """The snapshot's own, or the user's file with the words that the model was trained on."""
        with blamed_on("the snapshot's language", ": "):
            trained = SpokenLanguage.model_validate(carried)
        return self.language.model_copy(update={"words": trained.words}) if self._is_named else trained

    def _make_voice(self, rate: int) -> Voice:
        if self._recordings:
            return RecordedVoice(self.language, rate, *self._recordings)
        return BuiltInVoice(self.language, rate)


def transcriber_of(files: AnnotatorFiles) -> Transcriber:
    """One for all probes, for as long as the files are unchanged."""
    paths = [Path(name) for name in (files.language, files.lexicon) if name]
    paths += find_audio(Path(files.corpus)).values() if files.corpus and files.lexicon else []
    return _shared(files, tuple(path.stat().st_mtime_ns for path in paths if path.exists()))


@functools.lru_cache(maxsize=1)
def _shared(files: AnnotatorFiles, _times: tuple[int, ...]) -> Transcriber:
    return Transcriber(files)
