"""Estimates with 95% intervals."""

from dataclasses import dataclass
from math import inf, nan

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


@dataclass(frozen=True)
class Estimate:
    value: float = nan
    low: float = nan
    high: float = nan
    n: int = 0


def share_interval(successes: int, n: int) -> Estimate:
    """Clopper and Pearson's exact interval."""
    low, high = stats.binomtest(successes, n).proportion_ci()
    return Estimate(successes / n, low, high, n)


def mean_interval(values: ArrayLike, floor: float = -inf, ceiling: float = inf) -> Estimate:
    """Student's interval, cut off where the measure ends. One value has none."""
    sample = np.asarray(values, float)
    if len(sample) < 2:
        return Estimate(sample.item(), n=1) if len(sample) else Estimate()
    margin = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)
    mean = float(sample.mean())
    return Estimate(mean, max(mean - margin, floor), min(mean + margin, ceiling), len(sample))
