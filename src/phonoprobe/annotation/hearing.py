"""From clips to transcriptions, with a confidence and segment times."""

import itertools
from dataclasses import dataclass

import numpy as np
import torch

from phonoprobe.annotation.decoding import Decoder, class_numbers
from phonoprobe.annotation.features import FRAMES_PER_SECOND, LogMel, stack
from phonoprobe.annotation.recogniser import STRIDE, Recogniser, ctc_log_likelihoods
from phonoprobe.annotation.viterbi import align
from phonoprobe.corpora.audio import Audio
from phonoprobe.corpora.spoken_language import SpokenLanguage

_MARGIN_FRAMES = 12  # of silence: more than the recogniser sees, so a clip's batch does not matter
_BATCH = 128
_SILENCE = 1e-3


@dataclass(frozen=True)
class Heard:
    segments: list[str]
    confidence: float  # the chance that the clip is one word, times the segments' geometric mean likelihood
    boundaries: list[float]  # in seconds


class Ear:
    def __init__(
        self, recogniser: Recogniser, language: SpokenLanguage, lexicon: list[list[str]], rate: int
    ) -> None:
        self._recogniser = recogniser
        self._log_mel, self._decoder = LogMel(rate), Decoder(language, lexicon)
        self._segments = {number: segment for segment, number in class_numbers(language).items()}

    def hear(self, clips: list[Audio]) -> list[Heard]:
        batches = (clips[start : start + _BATCH] for start in range(0, len(clips), _BATCH))
        return list(itertools.chain.from_iterable(map(self._hear, batches)))

    @torch.inference_mode()
    def _hear(self, clips: list[Audio]) -> list[Heard]:
        hop = self._log_mel.hop
        audio = stack(clips, _MARGIN_FRAMES * hop)
        scores = self._recogniser(self._log_mel(audio))
        lengths = torch.tensor([(len(clip) // hop + 2 * _MARGIN_FRAMES) // STRIDE + 1 for clip in clips])
        words = self._decoder(scores.ctc, lengths)
        audible = audio.abs().amax(1) >= _SILENCE
        # Per segment, so that long words are not held to be less clear than short ones.
        clarity = (
            ctc_log_likelihoods(scores.ctc, lengths, words) / torch.tensor(list(map(len, words)))
        ).exp()
        confidences = clarity * scores.word.sigmoid() * audible
        paths = align(scores.frames, lengths, [[0, *word, 0] for word in words]).numpy()
        heard = []
        for word, confidence, path in zip(words, confidences.tolist(), paths, strict=True):
            frames = STRIDE * (np.searchsorted(path, np.arange(1, len(word) + 2)) - 0.5) - _MARGIN_FRAMES
            segments = [self._segments[number] for number in word]
            heard.append(Heard(segments, min(confidence, 1), (frames / FRAMES_PER_SECOND).tolist()))
        return heard
