"""What the probes of generated speech share."""

import tempfile
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from phonoprobe.annotation import annotator, labels
from phonoprobe.files.tables import Tables
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.base import Probe
from phonoprobe.probes.speech.estimates import Finding, as_table
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.probes.speech.transcriber import AnnotatorFiles, transcriber_of
from phonoprobe.runs.identity import source_digest
from phonoprobe.runs.run import Run
from phonoprobe.stats import fisher, gamm, glmer, intervals, lasso, standing_out

Samples = Annotated[int, Field(ge=1, le=50_000)]
Device = Literal["auto", "cpu", "cuda"]
Engine = Literal["builtin", "pymer4"]
Files = dict[str, Any] | None


class SpeechProbe(Probe):
    """A subclass writes `examine`. Its findings are stored as the table `estimates`."""

    study = "speech"
    claims: ClassVar[tuple[str, ...]] = ()

    def __init__(self, annotator: Files = None, device: Device = "auto") -> None:
        self.transcriber = transcriber_of(AnnotatorFiles.model_validate(annotator or {}))
        self.device = device

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        raise NotImplementedError

    def of_run(self, run: Run, snapshot: Snapshot) -> Tables:
        if obstacle := self.transcriber.obstacle(snapshot):
            findings, tables = self.not_testable(obstacle)
        else:
            findings, tables = self.examine(
                Outputs(run, snapshot, self.transcriber.annotator(snapshot), self.device)
            )
        return {"estimates": as_table(findings), **tables}

    def __call__(self, snapshot: Snapshot) -> Tables:
        """Without a run, the audio is not kept."""
        with tempfile.TemporaryDirectory() as folder:
            return self.of_run(Run(Path(folder)), snapshot)

    def not_testable(self, reason: str) -> tuple[list[Finding], Tables]:
        return [Finding(claim, reason=reason) for claim in self.claims], {}

    def fingerprint(self) -> object:
        methods = source_digest(annotator, labels, fisher, gamm, glmer, intervals, lasso, standing_out)
        return [self.transcriber.fingerprint, methods]
