"""Training the recogniser on one voice."""

import math
import random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from phonoprobe.annotation import degrading
from phonoprobe.annotation.features import LogMel
from phonoprobe.annotation.recogniser import STRIDE, Recogniser, ctc_log_likelihoods
from phonoprobe.annotation.words import SpokenWord

STEPS = 2000
_WORDS, _NON_WORDS = 26, 10  # in a batch
_UNTOUCHED = 7  # of the words


def learn(pools: list[tuple[float, list[SpokenWord]]], numbers: dict[str, int], rate: int) -> Recogniser:
    """The caller seeds torch."""
    draws = random.Random(0)
    log_mel, recogniser = LogMel(rate), Recogniser(len(numbers) + 1)
    optimizer = torch.optim.AdamW(recogniser.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, STEPS, pct_start=0.15)
    for _ in trange(STEPS, desc="Learning the voice", unit="step", mininterval=2):
        sources = draws.choices([pool for _, pool in pools], [share for share, _ in pools], k=_WORDS)
        words = [draws.choice(pool) for pool in sources]
        partners = [draws.choice(pool) for pool in sources[:_NON_WORDS]]  # of the same voice
        audio, labels = _batch(words + partners, numbers, rate, log_mel.hop * STRIDE, draws)
        audio[_WORDS:] = degrading.non_words(audio[:_NON_WORDS], audio[_WORDS:], rate)
        audio[_UNTOUCHED:-2] = degrading.degrade(audio[_UNTOUCHED:-2], rate)

        scores = recogniser(_jittered(log_mel(audio)))
        lengths = torch.full((_WORDS,), scores.ctc.shape[1])
        targets = [[numbers[segment] for segment in word.segments] for word in words]
        is_word = (torch.arange(len(audio)) < _WORDS).float()
        loss = (
            -ctc_log_likelihoods(scores.ctc[:_WORDS], lengths, targets).mean()
            + 3 * functional.nll_loss(scores.frames[:_WORDS].mT, labels[:_WORDS])
            + 6 * functional.binary_cross_entropy_with_logits(scores.word, is_word)
        )
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(recogniser.parameters(), 10)
        optimizer.step()
        schedule.step()
    return recogniser.eval()


def _batch(
    words: list[SpokenWord], numbers: dict[str, int], rate: int, frame: int, draws: random.Random
) -> tuple[Tensor, Tensor]:
    """Audio (clip, sample), each word delayed and sped up or slowed a little, and classes (clip, frame)."""
    speeds = [draws.uniform(0.93, 1.07) if draws.random() < 0.5 else 1 for _ in words]
    delays = [draws.randrange(rate // 20, rate // 10) for _ in words]
    longest = max(
        delay + len(word.audio) / speed for word, speed, delay in zip(words, speeds, delays, strict=True)
    )
    # A few round lengths keep the FFTs fast and the convolutions' plans cached.
    length = 8 * frame * math.ceil((longest + 2 * frame) / (8 * frame))
    audio, labels = (
        np.zeros((len(words), length), np.float32),
        np.zeros((len(words), length // frame + 1), np.int64),
    )
    for row, (word, speed, delay) in enumerate(zip(words, speeds, delays, strict=True)):
        samples = np.arange(len(word.audio))
        clip = word.audio if speed == 1 else np.interp(np.arange(0, len(samples), speed), samples, word.audio)
        audio[row, delay : delay + len(clip)] = clip
        places = np.searchsorted(word.boundaries, (np.arange(labels.shape[1]) * frame - delay) * speed)
        labels[row] = np.array([0, *(numbers[segment] for segment in word.segments), 0])[places]
    return torch.from_numpy(audio), torch.from_numpy(labels)


def _jittered(mels: Tensor) -> Tensor:
    strength = (torch.rand(len(mels), 1, 1) - 0.4).clamp(min=0) / 3
    return (mels + strength * torch.randn_like(mels) * mels.clamp(max=1)).clamp(min=0)
