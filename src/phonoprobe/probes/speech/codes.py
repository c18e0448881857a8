"""Which words and features each code of a ciwGAN or fiwGAN carries."""

from dataclasses import asdict
from math import log2
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.models.codes import Code
from phonoprobe.probes.speech.base import Device, Files, SpeechProbe
from phonoprobe.probes.speech.estimates import FEWEST, Finding, rate
from phonoprobe.probes.speech.forcing import Strength
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.runs.identity import source_digest
from phonoprobe.stats import information

_MEASURE = "code_word_information"


class Codes(SpeechProbe):
    """`code_outputs`: each output's code, word and labels. `code_words`: their counts. `code_information`:
    what the word and each label tell of the code, and of each of its variables.

    `strength` is the value of the variables that are on: 1, as in training, or `amplified`.
    """

    claims = (_MEASURE,)

    @checked
    def __init__(
        self,
        *,
        samples: Annotated[int, Field(ge=4 * FEWEST, le=50_000)] = 2000,
        amplified: Strength | None = 5.0,
        annotator: Files = None,
        device: Device = "auto",
    ) -> None:
        super().__init__(annotator, device)
        self.samples, self.amplified = samples, amplified

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        code, language = outputs.model.code, outputs.annotator.language
        if not code:
            return self.not_testable("this model has no code: train model=ciwgan or model=fiwgan")
        latents = outputs.latents(self.samples)
        drawn = latents[:, : code.size].clone()
        variables = pd.DataFrame(drawn.int().numpy()).add_prefix("z").assign(code=code.names(drawn))
        sets = {1.0: ("", outputs.random(self.samples))}
        if self.amplified and self.amplified != 1:
            latents[:, : code.size] *= self.amplified
            sets[self.amplified] = "_amplified", outputs.labelled(f"code_at_{self.amplified}", latents)

        findings, heard, informations = [], [], []
        for strength, (suffix, words) in sets.items():
            said = words["transcription"].rename("word")
            labels = {word: language.label(word.split()) for word in said.dropna().unique()}
            by_word = pd.DataFrame(labels.values(), list(labels), list(language.labels))
            outcomes = said.to_frame().assign(analysable=said.notna().astype(int))
            outcomes = outcomes.join(by_word.add_prefix("label_"), on="word")
            findings += _findings(f"{_MEASURE}{suffix}", variables["code"], said, code)
            findings.append(rate(f"code_analysable{suffix}", words, "analysable", outputs.annotator))
            heard.append(
                words[["number", "file"]].assign(strength=strength, code=variables["code"]).join(outcomes)
            )
            informations.append(_informations(variables, outcomes, code).assign(strength=strength))
        table = pd.concat(heard)
        counts = table.value_counts(["strength", "code", "word"], dropna=False).reset_index()
        return findings, {
            "code_outputs": table,
            "code_words": counts,
            "code_information": pd.concat(informations),
        }

    def fingerprint(self) -> object:
        return [super().fingerprint(), source_digest(information)]


def _shuffled(codes: pd.Series) -> np.ndarray:
    return np.random.default_rng(0).permutation(codes.to_numpy())


def _findings(measure: str, codes: pd.Series, words: pd.Series, code: Code) -> list[Finding]:
    remark = f"bits of {log2(code.count):.2f}, a lower bound; {words.nunique()} distinct words heard"
    return [
        Finding(measure, **asdict(information.in_bits(codes, words, code.count)), reason=remark),
        Finding(f"{measure}_shuffled", **asdict(information.in_bits(_shuffled(codes), words, code.count))),
    ]


def _informations(variables: pd.DataFrame, outcomes: pd.DataFrame, code: Code) -> pd.DataFrame:
    # A category is on in few outputs, so only bits are equally likely to be either.
    parts = {"code": code.count} | ({} if code.exclusive else dict.fromkeys(variables.columns[:-1], 2))
    rows = []
    for part, count in parts.items():
        for name, outcome in outcomes.items():
            found = information.in_bits(variables[part], outcome, count)
            control = information.in_bits(_shuffled(variables[part]), outcome, count)
            rows.append((part, name, found.value, found.low, found.high, found.n, control.value))
    return pd.DataFrame(rows, columns=["part", "outcome", "bits", "low", "high", "n", "shuffled"])
