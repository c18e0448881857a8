"""Section 3.1: how many outputs are words, legal words, and new words."""

import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import Finding, rate
from phonoprobe.probes.speech.outputs import Outputs

_KEPT = ["number", "file", "transcription", "labelled_by", "legal", "novel", "violations"]


class Innovation(SpeechProbe):
    """`innovation`: each output, with its nearest training word by edits of segments."""

    claims = ("analysable", "phonotactics", "novel_words")

    @checked
    def __init__(self, *, samples: Samples = 200, annotator: Files = None, device: Device = "auto") -> None:
        super().__init__(annotator, device)
        self.samples = samples

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        words = outputs.random(self.samples)
        words["novel"] = (1 - words["in_lexicon"]) * (words["harmonic"] != 0)
        findings = [
            rate(claim, words, column, outputs.annotator)
            for claim, column in zip(self.claims, ("analysable", "legal", "novel"), strict=True)
        ]
        findings[0] = findings[0].remarking(f"{words['transcription'].nunique()} distinct words")

        nearest = _nearest(words["transcription"].dropna().unique(), outputs.annotator.voice.lexicon)
        table = words[_KEPT].join(nearest, on="transcription").assign(training_file=None)
        # The first copy of a training word and the first legal near miss, for Figure A.11.
        shown = table[(table["legal"] == 1) & (table["edits"] <= 1)].drop_duplicates("edits")
        for row in shown.itertuples():
            table.loc[row.Index, "training_file"] = outputs.training_word(row.nearest_word.split())
        return findings, {"innovation": table}


def _nearest(transcriptions: list[str], lexicon: list[list[str]]) -> pd.DataFrame:
    found = (
        process.extractOne(text.split(), lexicon, scorer=Levenshtein.distance) for text in transcriptions
    )
    rows = [(" ".join(word), edits) for word, edits, _ in filter(None, found)]
    return pd.DataFrame(rows, transcriptions[: len(rows)], ["nearest_word", "edits"])
