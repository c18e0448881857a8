"""The latent variable that most favours the affix, or the trigger's feature, found by the lasso."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from phonoprobe.errors import UserError
from phonoprobe.probes.speech.estimates import FEWEST
from phonoprobe.probes.speech.outputs import Outputs
from phonoprobe.stats.lasso import lasso


@dataclass(frozen=True)
class Variable:
    place: int
    sign: int  # of the values that favour the affix, or the feature

    @property
    def name(self) -> str:
        return f"z{self.place}"


@dataclass(frozen=True)
class Search:
    latents: pd.DataFrame  # of the outputs with an outcome
    outcomes: pd.Series
    lassos: dict[str, pd.Series]  # estimates by variable
    variable: Variable | None
    obstacle: str = ""  # why there is no variable


def find_affix(outputs: Outputs, samples: int) -> Search:
    affixed = outputs.random(samples)["affixed"]
    return _search(outputs, affixed, {"prefix": (affixed, 1)})


def find_trigger(outputs: Outputs, samples: int) -> Search:
    """Two lassos, as in the paper. An unanalysable output is a failure in both, or they would be one."""
    front = outputs.random(samples)["trigger"]
    return _search(outputs, front, {"front": (front.eq(1), 1), "back": (front.eq(0), -1)})


def _search(outputs: Outputs, outcomes: pd.Series, responses: dict[str, tuple[pd.Series, int]]) -> Search:
    latents = pd.DataFrame(outputs.latents(len(outcomes)).double().numpy()).add_prefix("z")
    usable = latents[outcomes.notna()], outcomes.dropna()
    yes, no = (int(outcomes.eq(value).sum()) for value in (1, 0))
    if min(yes, no) < FEWEST:
        return Search(*usable, {}, None, f"too few usable outputs: {yes} of one kind and {no} of the other")
    lassos = {}
    for name, (response, _) in responses.items():
        try:
            fit = lasso("outcome ~ .", latents.assign(outcome=response.astype(float)))
        except UserError as error:
            return Search(*usable, {}, None, str(error))
        lassos[name] = fit.coefficients.set_index("term")["estimate"][latents.columns]
    together = np.sum([side * lassos[name] for name, (_, side) in responses.items()], axis=0)
    if not together.any():
        return Search(*usable, lassos, None, "the lasso keeps no latent variable")
    place = int(np.abs(together).argmax())
    return Search(*usable, lassos, Variable(place, int(np.sign(together[place]))))
