"""Samples in and out of files."""

import math
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

Audio = NDArray[np.float32]
SYNTHETIC = "synthetic speech (eSpeak NG)"


def resampled_length(frames: int, rate: int, new_rate: int) -> int:
    return math.ceil(frames * new_rate / rate)


def resample(audio: Audio, rate: int, new_rate: int) -> Audio:
    """Along the last axis."""
    return signal.resample_poly(audio, new_rate, rate, axis=-1).astype(np.float32)


def fit_clip(audio: Audio, length: int) -> Audio:
    """Peak-normalised, and padded at the end with silence."""
    return np.pad(audio / np.abs(audio).max(), (0, length - len(audio)))


def write_wav(path: Path, audio: Audio, rate: int, comment: str) -> None:
    """16-bit, which every phonetics program reads."""
    with path.open("wb") as file, soundfile.SoundFile(file, "w", rate, 1, "PCM_16", format="WAV") as wav:
        wav.comment = comment
        wav.write(audio)
