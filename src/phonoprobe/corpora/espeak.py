"""Synthetic speech from eSpeak NG, with segment times.

eSpeak carries state from word to word and has no reset, so each request runs in a process of its own:
the same words then always give the same samples.
"""

import ctypes
import itertools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import espeakng_loader
import numpy as np
from numpy.typing import NDArray

from phonoprobe.errors import UserError
from phonoprobe.files.cache import cached
from phonoprobe.runs.identity import digest

SAMPLE_RATE = 22_050
VOICE = "en-us+f1"
_SYNCHRONOUS, _WITH_PHONEME_EVENTS, _PHONEME_INPUT, _PHONEME_EVENT = 2, 1, 0x100, 7


@dataclass(frozen=True)
class Utterance:
    audio: NDArray[np.float32]
    boundaries: list[
        float
    ]  # in seconds: each segment's start, and the last one's end. Empty if eSpeak changed the word


def speak(words: list[list[str]], voice: str = VOICE) -> list[Utterance]:
    """Each word is a list of eSpeak's phoneme names, with ' before a stressed vowel."""

    def synthesise(out: Path) -> None:
        request = json.dumps({"words": words, "voice": voice})
        command = [sys.executable, "-m", __name__, str(out.resolve())]
        result = subprocess.run(command, input=request, text=True, capture_output=True)
        if result.returncode:
            raise UserError(f"eSpeak failed: {result.stderr.strip().rpartition(chr(10))[2]}")

    key = digest(words, voice, version("espeakng-loader"), Path(__file__).read_text(encoding="utf-8"))
    with np.load(cached(f"espeak/{key}.npz", synthesise)) as stored:
        clips = np.split(stored["audio"].astype(np.float32) / 2**15, np.cumsum(stored["lengths"])[:-1])
        boundaries = json.loads(stored["boundaries"].item())
    return [Utterance(clip, times) for clip, times in zip(clips, boundaries, strict=True)]


class _Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("identifier", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("phoneme", ctypes.c_char * 8),
    )


def _synthesise(words: list[list[str]], voice: str, out: Path) -> None:
    samples: list[NDArray[np.int16]] = []
    phonemes: list[tuple[str, float]] = []

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(_Event))
    def receive(audio: Any, count: int, events: Any) -> int:
        if count > 0:
            samples.append(np.ctypeslib.as_array(audio, (count,)).copy())
        for event in itertools.takewhile(lambda event: event.type, events):
            if event.type == _PHONEME_EVENT:
                phonemes.append((event.phoneme.decode(), event.milliseconds / 1000))
        return 0

    library = ctypes.CDLL(espeakng_loader.get_library_path())
    os.chdir(Path(espeakng_loader.get_data_path()).parent)  # eSpeak would cut off a long path
    library.espeak_Initialize(_SYNCHRONOUS, 0, b".", _WITH_PHONEME_EVENTS)
    library.espeak_SetSynthCallback(receive)
    if library.espeak_SetVoiceByName(voice.encode()):
        sys.exit(f"no voice named {voice}")

    clips, boundaries = [], []
    for word in words:
        samples.clear()
        phonemes.clear()
        text = f"[[{'|'.join(word)}]]".encode()
        library.espeak_Synth(text, ctypes.c_size_t(len(text) + 1), 0, 0, 0, _PHONEME_INPUT, None, None)
        clips.append(np.trim_zeros(np.concatenate(samples), "b"))
        # Pauses, and the glides that eSpeak puts between segments, have names like _ and ;
        starts = [time for name, time in phonemes if name[0] not in "_;"]
        boundaries.append(_boundaries(starts, clips[-1]) if len(starts) == len(word) else [])
    with out.open("wb") as file:
        lengths = [len(clip) for clip in clips]
        np.savez(file, audio=np.concatenate(clips), lengths=lengths, boundaries=json.dumps(boundaries))


def _boundaries(starts: list[float], audio: NDArray[np.int16]) -> list[float]:
    """eSpeak starts a voiceless stop at its release. The silent closure before it is given back to it."""
    sounding = np.flatnonzero(audio)
    times = [starts[0]]
    for start in starts[1:]:
        last_sound = sounding[np.searchsorted(sounding, (start - 0.002) * SAMPLE_RATE) - 1] / SAMPLE_RATE
        times.append(last_sound if times[-1] < last_sound < start - 0.01 else start)
    return [*times, len(audio) / SAMPLE_RATE]


if __name__ == "__main__":
    _synthesise(**json.load(sys.stdin), out=Path(sys.argv[1]))
