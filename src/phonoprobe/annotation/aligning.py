"""Segment times for transcribed recordings, from a small HMM that is trained on them alone."""

import numpy as np
import torch
from torch import Tensor
from torchaudio.functional import compute_deltas, create_dct

from phonoprobe.annotation.features import N_MELS, LogMel, stack
from phonoprobe.annotation.viterbi import align
from phonoprobe.annotation.words import SpokenWord
from phonoprobe.corpora.audio import Audio

_STATES = 3  # of a segment, each at least one frame
_CEPSTRA = 13
_ROUNDS = 12
_SILENCE = 0
_MARGIN_FRAMES = 3  # added, since a path starts and ends in silence
_SPEECH_RANGE = 1.8  # in the features' units: about 30 dB


def align_words(clips: list[Audio], transcriptions: list[list[str]], rate: int) -> list[SpokenWord]:
    log_mel = LogMel(rate)
    margin = _MARGIN_FRAMES * log_mel.hop
    mels = log_mel(stack(clips, margin))
    lengths = torch.tensor([(len(clip) + 2 * margin) // log_mel.hop + 1 for clip in clips])
    # Raising the floor makes digital silence and a quiet room alike.
    cepstra = create_dct(_CEPSTRA, N_MELS, "ortho").T @ mels.clamp(min=0.5)
    features = torch.cat([cepstra, compute_deltas(cepstra)], 1).mT
    within = torch.arange(features.shape[1]) < lengths[:, None]

    inventory = sorted({segment for segments in transcriptions for segment in segments})
    sequences = [
        [
            _SILENCE,
            *(1 + _STATES * inventory.index(segment) + state for segment in word for state in range(_STATES)),
            _SILENCE,
        ]
        for word in transcriptions
    ]
    classes = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(states) for states in sequences], batch_first=True
    )
    places = _even_start(mels, torch.tensor([len(states) - 2 for states in sequences]))
    for _ in range(_ROUNDS):
        scores = _gaussian_scores(
            features, features[within], classes.gather(1, places)[within], 1 + _STATES * len(inventory)
        )
        places = align(scores, lengths, sequences)

    words = []
    for clip, segments, path in zip(clips, transcriptions, places.numpy(), strict=True):
        frames = np.searchsorted(path, 1 + _STATES * np.arange(len(segments) + 1))
        samples = (frames * log_mel.hop - log_mel.hop // 2 - margin).clip(0, len(clip))
        words.append(SpokenWord(clip, segments, samples))
    return words


def shortest_seconds(segments: list[str]) -> float:
    return _STATES * len(segments) / 100


def _even_start(mels: Tensor, n_states: Tensor) -> Tensor:
    """The stretch that is loud enough to be speech, shared evenly among the states."""
    loudness = mels.amax(1)
    loud = (loudness > loudness.amax(1, keepdim=True) - _SPEECH_RANGE).int()
    first, end = loud.argmax(1, keepdim=True), loud.shape[1] - loud.flip(1).argmax(1, keepdim=True)
    share = (torch.arange(loud.shape[1]) - first) / (end - first)
    return (1 + (share * n_states[:, None]).floor().long()).clamp(min=0).minimum(n_states[:, None] + 1)


def _gaussian_scores(features: Tensor, frames: Tensor, classes: Tensor, n_classes: int) -> Tensor:
    """Log likelihoods (clip, frame, class), under a mean for each class and one covariance for all."""
    counts = torch.bincount(classes, minlength=n_classes)[:, None]
    means = (frames.mean(0) + frames.new_zeros(n_classes, frames.shape[1]).index_add_(0, classes, frames)) / (
        counts + 1
    )
    residuals = (frames - means[classes])[classes != _SILENCE]
    weights = torch.linalg.solve(residuals.T.cov() + 1e-4 * torch.eye(frames.shape[1]), means.T)
    return features @ weights - (means * weights.T).sum(1) / 2
