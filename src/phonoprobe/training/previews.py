"""Signs of how a GAN's training goes: audio from fixed latents, disk use, and warnings."""

import logging
import shutil
from collections import Counter
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor, nn

from phonoprobe.corpora.audio import write_wav
from phonoprobe.errors import UserError
from phonoprobe.files.atomic import atomic, remove_drafts
from phonoprobe.models.base import SpeechModel
from phonoprobe.models.sampling import latents_of
from phonoprobe.report.speech import save_spectrograms
from phonoprobe.runs.run import Run
from phonoprobe.training.speech import Speech

N_PREVIEWS = 8
PREVIEW_STEPS = frozenset(digit * 10**power for digit in (1, 2, 5) for power in range(1, 9))
PATIENCE = 100  # steps in a row; an untrained generator is briefly both quiet and uniform
_FAULTS = {
    "peak": (0.01, "has fallen silent: its outputs peak below -40 dB"),
    "variety": (0.02, "has collapsed: every latent vector gives nearly the same output"),
}

log = logging.getLogger(__name__)


def vital_signs(audio: Tensor) -> dict[str, Tensor]:
    """`peak` is the clips' mean peak. `variety` is 0 if they are all the same, and near 1 if unrelated."""
    signs = {"peak": audio.abs().amax(1).mean()}
    if len(audio) > 1:
        signs["variety"] = (audio.var(0).mean() / audio.square().mean().clamp(min=1e-30)).sqrt()
    return signs


class Previews(pl.Callback):
    """Previews come at steps 10, 20, 50, 100 and so on, and with each snapshot."""

    def __init__(
        self, model: SpeechModel, speech: Speech, run: Run, steps: range, snapshots: frozenset[int]
    ) -> None:
        self._model, self._speech, self._run, self._steps = model, speech, run, steps
        self._snapshots = snapshots
        self._faulty_steps: Counter[str] = Counter()

    def on_train_start(self, *_: Any) -> None:
        remove_drafts(self._run.path / "samples")
        generator, both = _bytes(self._model.generator), _bytes(self._model)
        checkpoint = 3 * both  # with Adam's two moments; there are two while it is being replaced
        previews = sum(step in self._steps for step in PREVIEW_STEPS | self._snapshots)
        preview = N_PREVIEWS * self._speech.clips.shape[1] * 2 + 400_000
        kept = sum(step in self._steps for step in self._snapshots) * generator
        # Previews and metrics are kept a second time, for W&B.
        needed = 2 * checkpoint + kept + 2 * previews * preview + 1000 * len(self._steps)
        free = shutil.disk_usage(self._run.path).free
        log.info(
            "Training on %s. Disk: up to %.0f MB, in %s", self._speech.source, needed / 1e6, self._run.path
        )
        if free < needed - checkpoint * self._run.resume_path.exists():
            raise UserError(f"only {free / 1e6:.0f} MB of disk are free: make room, or set root= elsewhere")

    def on_train_batch_end(
        self, _trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, _batch: Any, index: int
    ) -> None:
        step = self._steps[index]
        for sign, (least, fault) in _FAULTS.items():
            faulty = sign in outputs and outputs[sign].item() < least
            self._faulty_steps[sign] = self._faulty_steps[sign] + 1 if faulty else 0
            if self._faulty_steps[sign] == PATIENCE:
                log.warning("At step %d the generator %s. Check optimizer.lr and the corpus.", step, fault)
        if (step in PREVIEW_STEPS or step in self._snapshots) and not self._run.samples_path(step).exists():
            self._preview(step, module.device)

    @torch.no_grad()
    def _preview(self, step: int, device: torch.device) -> None:
        latents = latents_of(self._model, 0, range(N_PREVIEWS))
        audio = self._model.generator(latents.to(device)).cpu()
        if not audio.isfinite().all():
            return
        rate, caption = (
            self._speech.description["sample_rate"],
            f"Generated after {step} steps on {self._speech.source}",
        )
        with atomic(self._run.samples_path(step)) as folder:
            folder.mkdir()
            for number, clip in enumerate(audio.numpy()):
                write_wav(folder / f"{number:06d}.wav", clip, rate, caption)
            save_spectrograms(folder / "spectrograms.png", audio.numpy(), rate, caption)


def _bytes(network: nn.Module) -> int:
    return sum(parameter.nbytes for parameter in network.parameters())
