"""A small convolutional segment recogniser, which hears about 200 ms at a time."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from phonoprobe.annotation.features import N_MELS

STRIDE = 2  # feature frames to one of the recogniser's
_WIDTH = 128
_FAVOUR = 1.5  # log odds, tuned on Piper's en_US-ljspeech-medium


class Scores(NamedTuple):
    ctc: Tensor  # log probabilities (clip, frame, class), where class 0 is the blank
    frames: Tensor  # the same for each frame's own segment, where class 0 is silence
    word: Tensor  # (clip): the logit that this is one word, not noise, tones, mush or two at once


class Recogniser(nn.Module):
    def __init__(self, n_classes: int) -> None:
        super().__init__()
        self.front = nn.Sequential(_layer(N_MELS, 5), _layer(_WIDTH, 5, STRIDE))
        self.blocks = nn.ModuleList(_layer(_WIDTH, 3) for _ in range(3))
        self.segments = nn.Conv1d(_WIDTH, 2 * n_classes, 1)
        self.word = nn.Sequential(nn.Linear(2 * _WIDTH, _WIDTH // 2), nn.ReLU(), nn.Linear(_WIDTH // 2, 1))

    def favour(self, classes: list[int]) -> None:
        """Make up for classes that the recogniser misses far more often than it invents them."""
        self.get_parameter("segments.bias").data[classes] += _FAVOUR

    def forward(self, mels: Tensor) -> Scores:
        hidden = self.front(mels)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        ctc, frames = self.segments(hidden).mT.chunk(2, dim=2)
        # Weighing frames by their loudness keeps the amount of silence from mattering.
        loudness = (mels[:, :, ::STRIDE].amax(1, keepdim=True) - 1.5).clamp(min=0)
        pooled = (hidden * loudness).sum(2) / (loudness.sum(2) + 1e-6)
        pooled = torch.cat([pooled, (hidden * loudness.clamp(max=1)).amax(2) / 4], 1)
        return Scores(ctc.log_softmax(2), frames.log_softmax(2), self.word(pooled).squeeze(1))


def ctc_log_likelihoods(scores: Tensor, lengths: Tensor, words: list[list[int]]) -> Tensor:
    targets = torch.tensor([number for word in words for number in word], dtype=torch.long)
    sizes = torch.tensor([len(word) for word in words])
    return -nn.functional.ctc_loss(
        scores.transpose(0, 1), targets, lengths, sizes, reduction="none", zero_infinity=scores.requires_grad
    )


def _layer(inputs: int, size: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv1d(inputs, _WIDTH, size, stride, size // 2, bias=False), nn.BatchNorm1d(_WIDTH), nn.ReLU()
    )
