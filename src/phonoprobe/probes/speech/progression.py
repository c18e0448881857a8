"""Section 3.2: what the same latent vectors give at each checkpoint."""

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import Finding
from phonoprobe.probes.speech.outputs import Outputs


class Progression(SpeechProbe):
    """`progression`: one checkpoint's part. The analysis follows each `number` across checkpoints."""

    @checked
    def __init__(self, *, samples: Samples = 200, annotator: Files = None, device: Device = "auto") -> None:
        super().__init__(annotator, device)
        self.samples = samples

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        words = outputs.random(self.samples)
        return [], {"progression": words[["number", "file", "transcription", "violations", "labelled_by"]]}
