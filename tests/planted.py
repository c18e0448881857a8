"""A generator with known variables. It strings no sounds together: its latents choose a synthetic word."""

import itertools
import math

import torch

from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import SYNTHETIC, fit_clip, resample
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.models.base import SpeechModel
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.run import Run

RATE, LENGTH = 8000, 6144
PREFIX, FRONTNESS = 7, 42  # below 0 is prefixed, and above 0 is front
DISHARMONY, VOICING = 0.2, 0.05
_STEMS = {True: ["i l ɔ", "ɛ n ə", "i m i"], False: ["ɑ l u", "u ɹ ə", "ɔ n ɔ"]}


def word(prefixed, front, disharmonic, voiced, nasal, stem):
    prefix = ["ɛ" if front != disharmonic else "ɔ", *["n"] * nasal] * prefixed
    return [*prefix, "z" if voiced else "s", *_STEMS[front][stem].split()]


class Chooser(torch.nn.Module):
    def __init__(self, planted, disharmony):
        super().__init__()
        self.planted, self.disharmony = planted, disharmony
        self.unused = torch.nn.Parameter(torch.zeros(1))
        choices = list(itertools.product(*[(False, True)] * 5, range(3)))
        spoken = espeak.speak([SpokenLanguage.read().pronounce(word(*choice)) for choice in choices])
        self.clips = {
            choice: torch.from_numpy(fit_clip(resample(one.audio, espeak.SAMPLE_RATE, RATE), LENGTH))
            for choice, one in zip(choices, spoken, strict=True)
        }

    def choices(self, latents):
        # The low digits of a sum are as good as random, and owe nothing to the size of any latent.
        dice = (
            latents.double().sum(1, keepdim=True)
            * math.pi
            * 1e4
            * torch.tensor([1, 37, 113, 571, 1009, 4001])
        ) % 1
        weight = 3 * self.planted
        prefixed = dice[:, 0] < torch.sigmoid(-weight * latents[:, PREFIX])
        front = dice[:, 1] < torch.sigmoid(weight * latents[:, FRONTNESS] / 2)
        columns = [prefixed, front, dice[:, 2] < self.disharmony, dice[:, 3] < VOICING, dice[:, 4] < 0.5]
        return list(zip(*(column.tolist() for column in [*columns, (3 * dice[:, 5]).long()]), strict=True))

    def forward(self, latents):
        return torch.stack([self.clips[choice] for choice in self.choices(latents)])


class Planted(SpeechModel):
    latent_size = 100

    def __init__(self, *, length, planted, disharmony):
        super().__init__()
        self.generator = Chooser(planted, disharmony)


def planted_snapshot(planted=True, disharmony=DISHARMONY, seed=0, step=1):
    arguments = {"length": LENGTH, "planted": planted, "disharmony": disharmony}
    data = {"sample_rate": RATE, "source": f"a planted generator of {SYNTHETIC}"}
    return Snapshot("planted.Planted", arguments, {"generator.unused": torch.zeros(1)}, seed, step, data)


def planted_run(root, disharmony_by_step, seed=0):
    run = Run.of_seed(root / "runs" / "planted-0", seed)
    for step, disharmony in disharmony_by_step.items():
        snapshot = planted_snapshot(True, disharmony, seed, step)
        snapshot.save(run.snapshot_path(step))
    config = {
        "name": "planted",
        "data": {"path": None},
        "annotator": {"corpus": None, "lexicon": None, "language": None},
    }
    run.create(config, seed=seed, study="speech", source=snapshot.data["source"])
    run.update(status="finished", step=step)
    return run
