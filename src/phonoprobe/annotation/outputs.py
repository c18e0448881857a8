"""Labelling audio files with an annotator."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import soundfile

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.labels import audio_code
from phonoprobe.annotation.voices import MAX_SECONDS
from phonoprobe.corpora.audio import IMPORTED, OTHER_LANGUAGE, RECORDED, Audio
from phonoprobe.corpora.recordings import Clip, Problem, read_recordings
from phonoprobe.errors import UserError, listing

_AT_ONCE = 512


def hearing_rate(lowest: int) -> int:
    """16 kHz, or 8 kHz for less: an annotator must not rely on frequencies that some audio lacks."""
    return 16_000 if lowest >= 16_000 else 8000


def annotation_rate(paths: Mapping[str, Path], built_in: bool = False, harmony: bool = False) -> int:
    """The rate at which to hear these files. This also checks them, before a voice is learned."""
    rates, problems = [], []
    for name, path in paths.items():
        try:
            with path.open("rb") as file, soundfile.SoundFile(file) as audio:
                if built_in and audio.comment.endswith((RECORDED, IMPORTED)):  # as `generate` marks its files
                    raise UserError(f"{name} imitates recordings, not the built-in voice: give --corpus")
                if harmony and audio.comment.endswith(OTHER_LANGUAGE):
                    raise UserError(f"{name} is not in the harmony study's language: give --language")
                rates.append(audio.samplerate)
                if not 0 < audio.frames <= MAX_SECONDS * audio.samplerate:
                    problems.append(f"{name} ({audio.frames / audio.samplerate:.1f} s)")
        except soundfile.LibsndfileError:
            problems.append(f"{name} (not audio)")
    if problems:
        raise UserError(f"each file should be one word, of at most {MAX_SECONDS} s: {listing(problems)}")
    return hearing_rate(min(rates))


def annotate_files(paths: Mapping[str, Path], annotator: Annotator) -> list[dict[str, Any]]:
    pending, rows = iter(paths.items()), []
    while batch := dict(itertools.islice(pending, _AT_ONCE)):
        heard = annotator.annotate([_audio(path, annotator.rate) for path in batch.values()])
        for (name, path), row in zip(batch.items(), heard, strict=True):
            rows.append({"file": name, "audio": audio_code(path), **row})
    return rows


def _audio(path: Path, rate: int) -> Audio:
    found = list(read_recordings(path, None, rate, MAX_SECONDS * rate))
    for problem in found:
        if isinstance(problem, Problem) and problem.kind != "silent":  # silence is a result: unanalysable
            raise UserError(f"cannot annotate {problem}")
    return next(clip.audio for clip in found if isinstance(clip, Clip))
