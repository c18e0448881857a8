"""Log-mel spectrograms, a frame every 10 ms."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torchaudio.functional import melscale_fbanks

from phonoprobe.corpora.audio import Audio

N_MELS = 40
FRAMES_PER_SECOND = 100
_FLOOR = 1e-6  # 60 dB under the clip's strongest cell


def stack(clips: Sequence[Audio], margin: int = 0) -> Tensor:
    """(clip, sample), with `margin` samples of silence before each clip and at least as many after it."""
    stacked = torch.zeros(len(clips), max(map(len, clips)) + 2 * margin)
    for row, clip in zip(stacked.numpy(), clips, strict=True):
        row[margin : margin + len(clip)] = clip
    return stacked


class LogMel(torch.nn.Module):
    """From (clip, sample) to (clip, mel, frame). Silence is 0 and a clip's strongest cell is near 3.5."""

    def __init__(self, rate: int) -> None:
        super().__init__()
        self.hop, self.n_fft = rate // FRAMES_PER_SECOND, rate * 32 // 1000
        self.window = torch.hann_window(rate * 20 // 1000)
        self.filters = melscale_fbanks(self.n_fft // 2 + 1, 40, rate / 2, N_MELS, rate).T.contiguous()

    def forward(self, audio: Tensor) -> Tensor:
        spectra = torch.stft(
            audio,
            self.n_fft,
            self.hop,
            len(self.window),
            self.window,
            pad_mode="constant",
            return_complex=True,
        )
        power = self.filters @ (spectra.real.square() + spectra.imag.square())
        return torch.log1p(power / (_FLOOR * power.amax((1, 2), keepdim=True)).clamp(min=1e-20)) / 4
