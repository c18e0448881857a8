"""Labelling a folder of audio with an annotator."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import soundfile

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.labels import audio_code
from phonoprobe.annotation.voices import MAX_SECONDS
from phonoprobe.corpora.audio import RECORDED
from phonoprobe.corpora.recordings import Clip, find_audio, read_recordings
from phonoprobe.errors import UserError, listing

_AT_ONCE = 512


def annotation_rate(folder: Path, corpus: Path | None) -> int:
    """16 kHz, or 8 kHz if any file has less: an annotator must not rely on frequencies that some audio lacks.

    This also checks the files, before a voice is learned.
    """
    rates, problems = [], []
    for name, path in [*find_audio(folder).items(), *(find_audio(corpus).items() if corpus else ())]:
        try:
            with path.open("rb") as file, soundfile.SoundFile(file) as audio:
                if not corpus and audio.comment.endswith(RECORDED):  # as `generate` marks its files
                    raise UserError(f"{name} imitates {RECORDED}, not the built-in voice: give --corpus")
                rates.append(audio.samplerate)
                if not 0 < audio.frames <= MAX_SECONDS * audio.samplerate:
                    problems.append(f"{name} ({audio.frames / audio.samplerate:.1f} s)")
        except soundfile.LibsndfileError:
            problems.append(f"{name} (not audio)")
    if problems:
        raise UserError(f"each file should be one word, of at most {MAX_SECONDS} s: {listing(problems)}")
    return 16_000 if min(rates) >= 16_000 else 8000


def annotate_folder(folder: Path, annotator: Annotator) -> list[dict[str, Any]]:
    paths, clips, rows = find_audio(folder), _clips(folder, annotator.rate), []
    while batch := list(itertools.islice(clips, _AT_ONCE)):
        for clip, row in zip(batch, annotator.annotate([clip.audio for clip in batch]), strict=True):
            rows.append({"file": clip.name, "audio": audio_code(paths[clip.name]), **row})
    return rows


def _clips(folder: Path, rate: int) -> Iterator[Clip]:
    for found in read_recordings(folder, None, rate, MAX_SECONDS * rate):
        if isinstance(found, Clip):
            yield found
        elif found.kind != "silent":  # silence is a result: it is unanalysable
            raise UserError(f"cannot annotate {found}")
