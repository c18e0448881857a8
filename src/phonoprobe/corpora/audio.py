"""Samples in and out of files."""

import functools
import io
import math
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Audio = NDArray[np.float32]
SYNTHETIC = "synthetic speech (eSpeak NG)"
OTHER_LANGUAGE = f"an artificial language in {SYNTHETIC}"
RECORDED = "your recordings"
IMPORTED = "recordings, in TensorFlow"


def resampled_length(frames: int, rate: int, new_rate: int) -> int:
    return math.ceil(frames * new_rate / rate)


def resample(audio: Audio, rate: int, new_rate: int) -> Audio:
    if rate == new_rate:
        return audio
    from scipy import signal  # takes half a second to import

    divisor = math.gcd(rate, new_rate)
    up, down = new_rate // divisor, rate // divisor
    return signal.resample_poly(audio, up, down, window=_low_pass(max(up, down))).astype(np.float32)


@functools.lru_cache(maxsize=4)
def _low_pass(factor: int) -> Audio:
    """SciPy's default filter, which takes longer to design than to apply to a word."""
    from scipy import signal

    return signal.firwin(20 * factor + 1, 1 / factor, window=("kaiser", 5.0)).astype(np.float32)


def fit_clip(audio: Audio, length: int) -> Audio:
    """Peak-normalised, and padded at the end with silence."""
    return np.pad(audio / np.abs(audio).max(), (0, length - len(audio)))


def write_wav(path: Path, audio: Audio, rate: int, comment: str) -> None:
    """16-bit, which every phonetics program reads."""
    buffer = io.BytesIO()  # soundfile would swallow the error of a full disk
    with soundfile.SoundFile(buffer, "w", rate, 1, "PCM_16", format="WAV") as wav:
        wav.comment = comment
        wav.write(audio)
    path.write_bytes(buffer.getvalue())
