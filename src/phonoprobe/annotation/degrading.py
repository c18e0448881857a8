"""What a generator or a room may do to a word, and sounds that are no word. All are (clip, sample)."""

import math

import torch
from torch import Tensor
from torch.nn import functional


def uniform(audio: Tensor, low: float, high: float) -> Tensor:
    """One draw for each clip."""
    return torch.empty(len(audio), 1).uniform_(low, high)


def degrade(audio: Tensor, rate: int) -> Tensor:
    """Each fault befalls some of the clips, to a random degree."""

    def level(share: float, low_db: float, high_db: float) -> Tensor:
        return (uniform(audio, 0, 1) < share) * 10 ** (uniform(audio, low_db, high_db) / 20)

    audio = _normalised(audio)
    rough = audio * (1 + level(0.4, -20, -6) * _curve(audio, rate // 200) * _curve(audio, rate // 30))
    hiss = noise(audio)
    rough = rough + hiss * (level(0.6, -65, -28) + level(0.5, -30, -10) * _envelope(audio, rate))
    rough = rough + level(0.4, -60, -26) * tones(audio, rate)
    # A short random echo scrambles the phases and magnitudes of neighbouring frequencies.
    seconds = torch.arange(rate // 25) / rate
    echo = torch.randn(len(audio), len(seconds)) * torch.exp(-seconds / uniform(audio, 0.001, 0.012))
    response = functional.normalize(echo) * level(0.5, -20, 0)
    response[:, 0] += 1
    spectrum = torch.fft.rfft(rough) * torch.fft.rfft(response, audio.shape[1])
    return _normalised(torch.fft.irfft(spectrum * _colour(spectrum, 3), audio.shape[1]))


def noise(like: Tensor) -> Tensor:
    """Of any colour, with a mean square of 1."""
    spectrum = torch.view_as_complex(torch.rand(len(like), like.shape[1] // 2 + 1, 2) - 0.5)
    drawn = torch.fft.irfft(spectrum * _colour(spectrum, 8), like.shape[1])
    return drawn / drawn.std(1, keepdim=True)


def tones(like: Tensor, rate: int) -> Tensor:
    """Steady: a hum, a whistle, or the comb that transposed convolutions leave at a fraction of the rate."""
    periods = torch.where(
        uniform(like, 0, 1) < 0.5,
        2 ** torch.randint(2, 7, (len(like), 1)),
        torch.randint(3, rate // 50, (len(like), 1)),
    )
    phases = torch.arange(like.shape[1]) % periods
    cycles = torch.randn(len(like), max(rate // 50, 64))
    pure = math.sqrt(2) * torch.sin(2 * math.pi * torch.arange(cycles.shape[1]) / periods)
    return torch.where(uniform(like, 0, 1) < 0.5, cycles, pure).gather(1, phases)


def overlaid(one: Tensor, other: Tensor) -> Tensor:
    """Two words at once, about equally loud."""
    return functional.normalize(one) + uniform(one, 0.7, 1.4) * functional.normalize(other)


def mush(audio: Tensor, rate: int) -> Tensor:
    """A word's sound, with its pieces of 15 to 40 ms shuffled and overlapping."""
    hop = int(torch.randint(rate * 15 // 1000, rate * 40 // 1000, ()))
    pieces = functional.pad(audio, (0, 2 * hop)).unfold(1, 2 * hop, hop)
    drawn = torch.multinomial(pieces.square().mean(2).sqrt() + 1e-9, pieces.shape[1], replacement=True)
    shuffled = pieces.gather(1, drawn[:, :, None].expand_as(pieces)) * torch.hann_window(2 * hop)
    joined = shuffled[:, :, :hop] + shuffled[:, :, hop:].roll(1, 1)
    return joined.flatten(1)[:, : audio.shape[1]] * _envelope(audio, rate).sqrt()


def non_words(one: Tensor, other: Tensor, rate: int) -> Tensor:
    """Most are words overlaid, the hardest to tell; the rest are mush, noise and tones."""
    shaped = torch.where(uniform(one, 0, 1) < 0.5, _envelope(one, rate), 1)
    kinds = [overlaid(one, other), mush(one, rate), noise(one) * shaped, tones(one, rate) * shaped]
    drawn = torch.multinomial(torch.tensor([0.75, 0.13, 0.07, 0.05]), len(one), replacement=True)
    return torch.stack(kinds)[drawn, torch.arange(len(one))]


def _normalised(audio: Tensor) -> Tensor:
    return audio / audio.abs().amax(1, keepdim=True).clamp(min=1e-9)


def _stretch(points: Tensor, length: int) -> Tensor:
    return functional.interpolate(points[:, None], length, mode="linear")[:, 0]


def _curve(like: Tensor, spacing: int) -> Tensor:
    return _stretch(torch.randn(len(like), like.shape[1] // spacing + 1), like.shape[1])


def _envelope(audio: Tensor, rate: int) -> Tensor:
    frames = functional.avg_pool1d(audio.square()[:, None], rate // 40, ceil_mode=True)[:, 0]
    return _stretch(frames.sqrt(), audio.shape[1])


def _colour(spectrum: Tensor, decibels: float) -> Tensor:
    return _stretch(10 ** (decibels / 20 * torch.randn(len(spectrum), 8)), spectrum.shape[1])
