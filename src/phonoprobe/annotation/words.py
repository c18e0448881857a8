"""A spoken word whose segments are known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phonoprobe.corpora.audio import Audio


@dataclass(frozen=True)
class SpokenWord:
    audio: Audio  # peak-normalised
    segments: list[str]
    boundaries: NDArray[np.int64]  # in samples: each segment's start, and the last one's end
