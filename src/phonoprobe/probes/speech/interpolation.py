"""Section 3.5: with the prefix forced, does its vowel follow V2 from front to back?"""

from typing import Annotated

import numpy as np
import pandas as pd
import torch
from pydantic import Field

from phonoprobe.errors import UserError
from phonoprobe.files.tables import Tables
from phonoprobe.models.base import checked
from phonoprobe.probes.speech.base import Device, Engine, Files, Samples, SpeechProbe
from phonoprobe.probes.speech.estimates import Finding, Models, rate
from phonoprobe.probes.speech.forcing import Strength
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.probes.speech.variables import Variable, find_affix, find_trigger
from phonoprobe.probes.speech.words import frontness
from phonoprobe.stats.fit import Fit
from phonoprobe.stats.gamm import gamm
from phonoprobe.stats.glmer import glmer

_FRESH = 2  # a seed of latents that neither the lasso nor forcing has seen
_BY_SET = 's(value, set, bs="fs", m=1, k={basis})'
_KEPT = ["set", "value", "variable", "file", "transcription", "affixed", "trigger", "harmonic", "labelled_by"]
_CURVE = ["model", "frontness", "value", "estimate", "low", "high"]


class Interpolation(SpeechProbe):
    """`interpolation`: every output. `models` and `interpolation_curves`: the fits of Figure 7.

    `value` grows toward back, so `variable` has a minus sign if the latent variable grows toward front.
    """

    claims = ("prefixed_under_interpolation", "frontness_slope", "harmony_under_interpolation")

    @checked
    def __init__(
        self,
        *,
        sets: Annotated[int, Field(ge=2, le=1000)] = 60,
        prefix_value: Strength = 2.5,
        reach: Annotated[int, Field(ge=2, le=20)] = 6,
        lasso_samples: Samples = 500,
        stats: Engine = "builtin",
        annotator: Files = None,
        device: Device = "auto",
    ) -> None:
        super().__init__(annotator, device)
        self.sets, self.prefix_value, self.reach = sets, prefix_value, reach
        self.lasso_samples, self.engine = lasso_samples, stats

    def examine(self, outputs: Outputs) -> tuple[list[Finding], Tables]:
        affix, trigger = find_affix(outputs, self.lasso_samples), find_trigger(outputs, self.lasso_samples)
        if not affix.variable or not trigger.variable:
            return self.not_testable(affix.obstacle or trigger.obstacle)
        if affix.variable.place == trigger.variable.place:
            return self.not_testable(f"{affix.variable.name} leads for both the prefix and frontness")
        words = self._words(outputs, affix.variable, trigger.variable)
        models = self._models(words.dropna(subset=["harmonic", "trigger"]))
        settings = f"{affix.variable.name} forced, {trigger.variable.name} interpolated"
        findings = [
            rate(self.claims[0], words, "affixed", outputs.annotator).remarking(
                f"{settings}, {words['affixed'].isna().sum()} unanalysable"
            ),
            models.finding(self.claims[1], "frontness_glmer", "value"),
            models.finding(self.claims[2], "harmony_gamm", "(Intercept)"),
        ]
        return findings, {
            "interpolation": words[_KEPT],
            "interpolation_curves": _curves(models, words),
            **models.tables(),
        }

    def _words(self, outputs: Outputs, affix: Variable, trigger: Variable) -> pd.DataFrame:
        steps = np.arange(-self.reach, self.reach + 1)
        values, forced = np.tile(steps, self.sets), affix.sign * self.prefix_value
        latents = outputs.latents(self.sets, _FRESH).repeat_interleave(len(steps), 0)
        moved = torch.from_numpy(-trigger.sign * values)
        latents = outputs.model.with_values(latents, {affix.place: forced, trigger.place: moved})
        name = f"interpolated_{trigger.name}_from_{trigger.sign * self.reach}_with_{affix.name}_at_{forced}"
        words = outputs.labelled(name, latents)
        signed = f"−{trigger.name}" if trigger.sign > 0 else trigger.name
        return words.assign(set=words["number"] // len(steps), value=values, variable=signed)

    def _models(self, affixed: pd.DataFrame) -> Models:
        rows = affixed.assign(frontness=frontness(affixed), set="set " + affixed["set"].astype(str))
        basis = min(10, max(rows["value"].nunique(), 3))  # mgcv's default, if there are values enough
        by_set, models = _BY_SET.format(basis=basis), Models()
        models.fit("frontness_gamm", gamm, f"trigger ~ s(value, k={basis}) + {by_set}", rows)
        models.fit(
            "frontness_glmer", _slope_model, "trigger ~ value + (1 + value | set)", rows, engine=self.engine
        )
        harmony = f"harmonic ~ C(frontness, sum) + s(value, by=frontness, k={basis}) + {by_set}"
        models.fit("harmony_gamm", gamm, harmony, rows)
        return models


def _slope_model(formula: str, rows: pd.DataFrame, engine: str) -> Fit:
    """With no reversal in any set the slope is infinite, though Laplace's approximation gives a number."""
    turns = rows.groupby("set")["trigger"].diff()
    if not ((turns > 0).any() and (turns < 0).any()):
        raise UserError(f"separation: V2 turns back in no set, and changes in {turns.abs().sum():.0f}")
    return glmer(formula, rows, engine=engine)


def _curves(models: Models, words: pd.DataFrame) -> pd.DataFrame:
    """In logits, and for harmony only over the values at which that kind of vowel was heard."""
    affixed = words.dropna(subset=["harmonic", "trigger"])
    curves = []
    for name, fit in models.fits.items():
        kinds = frontness(affixed) if name == "harmony_gamm" else ["any"] * len(affixed)
        for kind, values in affixed["value"].groupby(kinds) if fit.converged else ():
            grid = pd.DataFrame({"value": np.linspace(values.min(), values.max(), 49), "frontness": kind})
            curves.append(models.predicted(name, grid).assign(model=name)[_CURVE])
    return pd.concat(curves) if curves else pd.DataFrame(columns=_CURVE)
