"""A user's recordings: a folder tree of clips, or long files cut by a TextGrid tier."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from phonoprobe.corpora.audio import Audio, resample, resampled_length
from phonoprobe.corpora.textgrids import Interval, read_tiers
from phonoprobe.errors import UserError, listing
from phonoprobe.files.text import normalise

MAX_CLIPS = 100_000
_MAX_FILES = 5 * MAX_CLIPS
_AUDIO = {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".aif", ".aiff"}
_UNREADABLE_AUDIO = {".m4a", ".aac", ".wma"}  # named as problems, where other files are passed over
_SILENCE = 1e-4  # -80 dB


@dataclass(frozen=True)
class Clip:
    name: str
    audio: Audio  # mono, and no longer than was asked for
    seconds: float  # in the recording
    too_long: bool


@dataclass(frozen=True)
class Problem:
    item: str
    kind: str  # broken, silent, too_long, no_tier or no_corpus
    message: str

    def __str__(self) -> str:
        return f"{self.item} ({self.message})"


def find_audio(path: Path) -> dict[str, Path]:
    """The audio files at or under `path`, by their names within it."""
    files = [file for file in _files_under(path) if file.suffix.lower() in _AUDIO | _UNREADABLE_AUDIO]
    if not files:
        raise UserError(f"{path} holds no audio ({listing(sorted(_AUDIO))})")
    if len(files) > MAX_CLIPS:
        raise UserError(f"{path} holds more than the limit of {MAX_CLIPS:,} recordings")
    named: dict[str, Path] = {}
    start = len(path.parts) if path.is_dir() else -1
    for file in files:
        if named.setdefault(name := normalise("/".join(file.parts[start:])), file) != file:
            raise UserError(f"{path} has two files whose names both look like {name}: rename one")
    return named


def read_recordings(path: Path, tier: str | None, rate: int, length: int) -> Iterator[Clip | Problem]:
    """Every clip that can be read, each followed by its problems, and a problem for each that cannot."""
    recordings = find_audio(path)
    neighbours = [] if tier is None else _files_under(path) if path.is_dir() else list(path.parent.iterdir())
    grids = _textgrids_by_recording(neighbours)
    for name, file in recordings.items():
        try:
            intervals = None if tier is None else _intervals(grids[_key(file)], tier)
            with file.open("rb") as opened, soundfile.SoundFile(opened) as recording:
                if intervals is None:
                    yield from _read(recording, name, 0, recording.frames, rate, length)
                origin = _origin(intervals, recording.frames / recording.samplerate) if intervals else 0
                for start, end, label in (interval for interval in intervals or [] if interval.label):
                    first, last = (round((time - origin) * recording.samplerate) for time in (start, end))
                    yield from _read(
                        recording, f"{name} '{label}' at {start:.3f} s", first, last, rate, length
                    )
        except UserError as error:
            yield Problem(name, "no_tier", str(error))
        except soundfile.LibsndfileError:
            yield Problem(name, "broken", "cannot be read as audio; if it plays, convert it to WAV")
        except OSError as error:
            yield Problem(name, "broken", str(error.strerror))


def _files_under(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    if path.is_file():
        return [path]
    files: list[Path] = []
    seen = set()
    for place, folders, names in os.walk(path, onerror=_raise, followlinks=True):
        folder = Path(place)
        # With root= inside the corpus, a run would otherwise train on its own outputs.
        if folder.resolve() in seen or ("run.json" in names and folder != path):
            folders.clear()
            continue
        seen.add(folder.resolve())
        visible = (name for name in folders if not name.startswith("."))
        folders[:] = sorted(visible, key=lambda name: normalise(f"{name}/"))
        files += [folder / name for name in names if not name.startswith(".")]
        if len(files) > _MAX_FILES:
            raise UserError(f"{path} holds more than the limit of {_MAX_FILES:,} files")
    return sorted(files, key=lambda file: normalise(file.as_posix()))


def _raise(error: OSError) -> None:
    if Path(error.filename).name != "lost+found":  # the system's own, at the top of a disk
        raise error


def _key(file: Path) -> tuple[Path, str]:
    return file.parent, normalise(file.stem).casefold()


def _textgrids_by_recording(files: list[Path]) -> dict[tuple[Path, str], list[Path]]:
    """`talk.wav` has `talk.TextGrid`, and also the likes of `talk_words.TextGrid`."""
    recordings = {_key(file) for file in files if file.suffix.lower() in _AUDIO}
    grids = defaultdict(list)
    for grid in (file for file in files if file.suffix.lower() == ".textgrid"):
        folder, stem = _key(grid)
        starts = [stem, *(stem[:end] for end in reversed(range(len(stem))) if stem[end] in "_-. ")]
        # take_2.TextGrid belongs to a second take, even if that recording is missing.
        starts = [start for start in starts if not stem[len(start) + 1 :][:1].isdigit()]
        if owner := next((start for start in starts if (folder, start) in recordings), None):
            grids[folder, owner].append(grid)
    return grids


def _intervals(grids: list[Path], tier: str) -> list[Interval]:
    if not grids:
        raise UserError("no TextGrid of the same name")
    tiers = [(grid, name, intervals) for grid in grids for name, intervals in read_tiers(grid)]
    found = [
        (grid, intervals) for grid, name, intervals in tiers if name.casefold() == normalise(tier).casefold()
    ]
    if not found:
        raise UserError(f"no interval tier '{tier}', only {listing(name for _, name, _ in tiers)}")
    if len(found) > 1:
        raise UserError(
            f"the tier '{tier}' stands more than once, in {listing(grid.name for grid, _ in found)}"
        )
    if not any(interval.label for interval in found[0][1]):
        raise UserError(f"the tier '{tier}' has no labelled interval")
    return found[0][1]


def _origin(intervals: list[Interval], seconds: float) -> float:
    """An excerpt's TextGrid may keep the times of the whole, which an audio file cannot."""
    start, end = intervals[0].start, intervals[-1].end
    return start if abs(end - start - seconds) < 0.001 else 0


def _read(
    recording: soundfile.SoundFile, name: str, first: int, last: int, rate: int, length: int
) -> Iterator[Clip | Problem]:
    own_rate = recording.samplerate
    if first < 0 or max(first, last - own_rate // 100) > recording.frames:
        yield Problem(name, "broken", f"lies outside the recording's {recording.frames / own_rate:.3f} s")
        return
    recording.seek(first)
    # One frame more than fits tells a long clip, without reading hours of it.
    wanted = min(last - first, resampled_length(length, rate, own_rate) + 1)
    samples = recording.read(wanted, "float32", always_2d=True).mean(axis=1)
    if not len(samples) or not np.isfinite(samples).all():
        yield Problem(name, "broken", "has no samples, or some that are not numbers")
        return
    audio = resample(samples, own_rate, rate)
    clip = Clip(name, audio[:length], (last - first) / own_rate, too_long=len(audio) > length)
    yield clip
    if clip.too_long:
        yield Problem(name, "too_long", f"{clip.seconds:.3f} s")
    if np.abs(samples).max() < _SILENCE or not clip.audio.any():
        yield Problem(name, "silent", "silent" + (" at its start" if clip.too_long else ""))
