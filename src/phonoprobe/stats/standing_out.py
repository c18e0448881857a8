"""Whether one of many independent predictors stands far above the rest."""

import numpy as np

from phonoprobe.stats.formula import Array
from phonoprobe.stats.intervals import Estimate

_AT_ONCE = 100


def standing_out(
    predictors: Array, outcomes: Array, leader: int | None = None, draws: int = 1999, seed: int = 0
) -> tuple[Estimate, float]:
    """The lead, with a bootstrap interval, and how often permuted outcomes give any predictor as large a one.

    The lead is the size of the correlation of `leader` (by default the strongest) with the outcomes, over the
    largest among the others. As a ratio it is near 1 both when no predictor matters and when many do.
    """
    random, n = np.random.default_rng(seed), len(outcomes)
    standard = (predictors - predictors.mean(axis=0)) / predictors.std(axis=0)
    centred = outcomes - outcomes.mean()
    place = int(np.abs(centred @ standard).argmax()) if leader is None else leader

    def lead(weights: Array) -> Array:
        sizes = np.abs(weights @ standard)
        return sizes[..., place] / np.delete(sizes, place, axis=-1).max(axis=-1)

    permuted, resampled = [], []
    for start in range(0, draws, _AT_ONCE):
        count = min(_AT_ONCE, draws - start)
        sizes = np.sort(np.abs(random.permuted(np.tile(centred, (count, 1)), axis=1) @ standard))
        permuted.append(sizes[:, -1] / sizes[:, -2])
        resampled.append(lead(random.multinomial(n, np.full(n, 1 / n), count) * centred))
    value = float(lead(centred))
    # Resampling adds noise to the largest of the others, so the percentiles are centred on the lead itself.
    low, middle, high = np.quantile(np.concatenate(resampled), [0.025, 0.5, 0.975])
    p_value = (1 + np.sum(np.concatenate(permuted) >= value)) / (1 + draws)
    return Estimate(value, value * low / middle, value * high / middle, n), float(p_value)
