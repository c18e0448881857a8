"""A snapshot's outputs, generated and annotated once for all probes, and kept for listeners."""

import functools
from pathlib import Path

import pandas as pd
import torch
from filelock import FileLock
from torch import Tensor

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.labels import Labels
from phonoprobe.annotation.outputs import annotate_files
from phonoprobe.corpora.audio import write_wav
from phonoprobe.files.atomic import atomic
from phonoprobe.models.base import SpeechModel
from phonoprobe.models.sampling import caption, latents_of, render
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.speech.words import described
from phonoprobe.runs.run import Run


class Outputs:
    def __init__(self, run: Run, snapshot: Snapshot, annotator: Annotator, device: str) -> None:
        self.snapshot, self.annotator = snapshot, annotator
        self._run, self._folder = run, run.outputs_path(snapshot.step)
        self._device = device if device != "auto" else "cuda" if torch.cuda.is_available() else "cpu"

    @functools.cached_property
    def model(self) -> SpeechModel:
        model = self.snapshot.model().to(self._device)
        assert isinstance(model, SpeechModel)
        return model

    def latents(self, count: int, seed: int = 0) -> Tensor:
        return latents_of(self.model, seed, range(count))

    def random(self, count: int) -> pd.DataFrame:
        """The outputs of `phonoprobe generate`: the same latents at every checkpoint."""
        return self.labelled("random", self.latents(count))

    def labelled(self, name: str, latents: Tensor) -> pd.DataFrame:
        """A row for each latent vector; see `words.described`.

        A set can grow, so `name` must settle the vector of each row, however many are asked for.
        """
        table = self._folder / f"{name}.csv"
        (self._folder / name).mkdir(parents=True, exist_ok=True)
        with FileLock(f"{table}.lock"):
            labels = self._completed(table, latents)
        words = described(labels, len(latents))
        words["file"] = [self.within_run(labels.folder / file) for file in words["file"]]
        return words.assign(labels=self.within_run(table))

    def within_run(self, path: Path) -> str:
        return path.relative_to(self._run.path).as_posix()

    def training_word(self, segments: list[str]) -> str | None:
        """The file of a copy of that word, to show beside an output."""
        lexicon = self.annotator.voice.lexicon
        if (audio := self.annotator.voice.recording(segments)) is None:
            return None
        path = self._folder / "training" / f"{lexicon.index(segments):06d}.wav"
        with atomic(path) as draft:
            write_wav(draft, audio, self.annotator.rate, f"From {self.snapshot.data['source']}")
        return self.within_run(path)

    def _completed(self, table: Path, latents: Tensor) -> Labels:
        folder, annotator = table.with_name(table.stem), self.annotator
        stored = Labels.load(table) if Labels.is_stored(table) else None
        # Audio that a table lists is never made again: a listener's labels are tied to it.
        made = len(stored.rows) if stored else 0
        heard = stored.rows if stored and stored.annotator["name"] == annotator.name else []
        paths = [folder / f"{number:06d}.wav" for number in range(max(made, len(latents)))]
        clips = (clip for batch in render(self.model, latents[made:]) for clip in batch.numpy())
        for path, clip in zip(paths[made:], clips, strict=True):
            write_wav(path, clip, self.snapshot.data["sample_rate"], caption(self.snapshot))
        rows = heard + annotate_files({path.name: path for path in paths[len(heard) :]}, annotator)
        labels = Labels(table, folder, annotator.language, annotator.voice.lexicon, annotator.card, rows)
        if len(rows) > len(heard) or not table.exists():
            labels.save()
        return labels
