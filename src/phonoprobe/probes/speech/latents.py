"""Sections 3.3 and 3.5: whether one latent variable holds the prefix, and one the frontness of V2."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import Finding
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.probes.speech.variables import Search, find_affix, find_trigger
from phonoprobe.stats.standing_out import standing_out


class Latents(SpeechProbe):
    """`lasso`: every estimate. `variables`: the leading one for each claim, and its sign."""

    claims = ("prefix_variable", "frontness_variable")

    @checked
    def __init__(
        self,
        *,
        samples: Samples = 500,
        permutations: Annotated[int, Field(ge=99, le=100_000)] = 1999,
        annotator: Files = None,
        device: Device = "auto",
    ) -> None:
        super().__init__(annotator, device)
        self.samples, self.permutations = samples, permutations

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        found = find_affix(outputs, self.samples), find_trigger(outputs, self.samples)
        searches = dict(zip(self.claims, found, strict=True))
        lassos = [
            (target, variable, estimate)
            for search in found
            for target, estimates in search.lassos.items()
            for variable, estimate in estimates.items()
        ]
        leaders = [
            (claim, one.variable.name, one.variable.sign) for claim, one in searches.items() if one.variable
        ]
        return [self._finding(*pair) for pair in searches.items()], {
            "lasso": pd.DataFrame(lassos, columns=["target", "variable", "estimate"]),
            "variables": pd.DataFrame(leaders, columns=["claim", "variable", "sign"]),
        }

    def _finding(self, claim: str, search: Search) -> Finding:
        if not search.lassos or search.latents.shape[1] < 2:
            return Finding(
                claim, n=len(search.outcomes), reason=search.obstacle or "needs two latent variables"
            )
        leader = search.variable
        lead, p_value = standing_out(
            search.latents.to_numpy(),
            search.outcomes.to_numpy(),
            leader.place if leader else None,
            self.permutations,
        )
        remark = f"{leader.name} leads" if leader else search.obstacle
        finding = Finding(claim, lead.value, lead.low, lead.high, lead.n, remark, p_value)
        tops = {name: one.abs().idxmax() if one.any() else "none" for name, one in search.lassos.items()}
        if len(set(tops.values())) > 1:
            finding = finding.remarking(", ".join(f"{top} for {name}" for name, top in tops.items()))
        return finding.remarking(f"permutation p = {p_value:.2g}")
