"""An annotator's threshold and error rates, from words that it was not trained on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from phonoprobe.annotation import degrading
from phonoprobe.annotation.features import stack
from phonoprobe.annotation.hearing import Ear, Heard
from phonoprobe.annotation.words import SpokenWord
from phonoprobe.corpora.audio import Audio
from phonoprobe.corpora.spoken_language import SpokenLanguage

_CALIBRATION_CLIPS = 400
_THRESHOLD_RANGE = (0.01, 0.5)


def degraded(words: Sequence[SpokenWord], rate: int) -> list[Audio]:
    return list(degrading.degrade(stack([word.audio for word in words], rate // 20), rate).numpy())


def non_words(words: Sequence[SpokenWord], rate: int) -> dict[str, list[Audio]]:
    pairs = [
        (words[one], words[other])
        for one, other in torch.randint(len(words), (2 * _CALIBRATION_CLIPS, 2)).tolist()
    ]
    pairs = [pair for pair in pairs if pair[0].segments != pair[1].segments][:_CALIBRATION_CLIPS] or pairs
    one, other = stack([pair[side].audio for side in (0, 1) for pair in pairs]).chunk(2)
    kinds = {
        "noise": degrading.noise(one),
        "tones": degrading.tones(one, rate),
        "mush": degrading.mush(one, rate),
        "two words overlaid": degrading.overlaid(one, other),
    }
    return {kind: list(audio.numpy()) for kind, audio in kinds.items()}


def choose_threshold(ear: Ear, words: list[SpokenWord], rate: int) -> float:
    """The geometric mean of two confidences: a doubtful degraded word's, and a plausible non-word's."""
    repeated = [words[number % len(words)] for number in range(_CALIBRATION_CLIPS)]
    low = np.quantile(_confidences(ear, degraded(repeated, rate)), 0.05)
    high = max(np.quantile(_confidences(ear, clips), 0.97) for clips in non_words(words, rate).values())
    return float(np.clip(np.sqrt(low * high), *_THRESHOLD_RANGE))


def error_rates(
    language: SpokenLanguage, truths: Sequence[list[str]], heard: Sequence[Heard], threshold: float
) -> dict[str, Any]:
    """Counts as [right, of]. A label's are for its true value of 1 and of 0, among the analysable words."""
    kept = [
        (truth, one.segments) for truth, one in zip(truths, heard, strict=True) if one.confidence >= threshold
    ]
    labelled = [(language.label(truth), language.label(segments)) for truth, segments in kept]
    rates: dict[str, Any] = {
        "analysable": [len(kept), len(heard)],
        "whole_word": [sum(truth == segments for truth, segments in kept), len(kept)],
    }
    for name, label in language.labels.items():
        for value in (1, 0) if label.is_binary else ():
            given = [ours[name] for truth, ours in labelled if truth[name] == value]
            rates[f"{name}={value}"] = [given.count(value), len(given)]
    return rates


def rejections(ear: Ear, words: list[SpokenWord], rate: int, threshold: float) -> dict[str, list[int]]:
    """[unanalysable, of] for each kind of non-word."""
    return {
        kind: [int((_confidences(ear, clips) < threshold).sum()), len(clips)]
        for kind, clips in non_words(words, rate).items()
    }


def _confidences(ear: Ear, clips: list[Audio]) -> np.ndarray:
    return np.array([heard.confidence for heard in ear.hear(clips)])
