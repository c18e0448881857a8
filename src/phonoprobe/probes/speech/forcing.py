"""Section 3.3: the prefix's variable, set far outside the range of training."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import Finding, rate
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.probes.speech.variables import Variable, find_affix

Strength = Annotated[float, Field(gt=0, le=1000)]
_FRESH = 1  # a seed of latents that the lasso has not seen


class Forcing(SpeechProbe):
    """`forcing`: how many outputs are prefixed, for the variable found and for one drawn at random."""

    claims = ("prefix_forced_on", "prefix_forced_off")

    @checked
    def __init__(
        self,
        *,
        samples: Samples = 100,
        value: Strength = 4.5,
        lasso_samples: Samples = 500,
        annotator: Files = None,
        device: Device = "auto",
    ) -> None:
        super().__init__(annotator, device)
        self.samples, self.value, self.lasso_samples = samples, value, lasso_samples

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        search = find_affix(outputs, self.lasso_samples)
        if not search.variable:
            return self.not_testable(search.obstacle)
        others = [place for place in range(outputs.model.latent_size) if place != search.variable.place]
        drawn = np.random.default_rng([outputs.snapshot.seed, outputs.snapshot.step]).permutation(others)
        controls = [Variable(int(place), 1) for place in drawn]
        roles = dict(zip(("found", "control"), [search.variable, *controls], strict=False))

        findings, rows = [], []
        for claim, side in zip(self.claims, (1, -1), strict=True):
            for role, variable in roles.items():
                value = side * variable.sign * self.value
                latents = outputs.model.with_values(
                    outputs.latents(self.samples, _FRESH), {variable.place: value}
                )
                words = outputs.labelled(f"forced_{variable.name}_at_{value}", latents)
                usable, affixed = words["affixed"].count(), int(words["affixed"].sum())
                rows.append((role, variable.name, value, len(words), usable, affixed))
                if role == "found":
                    finding = rate(claim, words, "affixed", outputs.annotator)
                    finding = finding.remarking(
                        f"{variable.name} = {value:g}, {len(words) - usable} unanalysable"
                    )
                else:
                    finding = finding.remarking(f"control {variable.name}: {affixed} of {usable}")
            findings.append(finding)
        columns = ["role", "variable", "value", "outputs", "analysable", "prefixed"]
        return findings, {"forcing": pd.DataFrame(rows, columns=columns)}
