"""Clips laid end to end in one long recording."""

from pathlib import Path

import soundfile

from phonoprobe.annotation.listening.items import GAP_SECONDS
from phonoprobe.corpora.audio import resampled_length


def chain_layout(paths: list[Path]) -> tuple[int, list[tuple[int, int]]]:
    """The chain's rate, and where each clip starts and ends in it, in samples. A gap follows each."""
    formats = [soundfile.info(path) for path in paths]
    rate = max(one.samplerate for one in formats)
    spans, start = [], 0
    for one in formats:
        spans.append((start, start + resampled_length(one.frames, one.samplerate, rate)))
        start = spans[-1][1] + round(GAP_SECONDS * rate)
    return rate, spans
