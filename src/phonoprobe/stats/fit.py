"""What every model returns, and the calculus that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import stats

from phonoprobe.stats.formula import Array

_STEP = 1e-3


@dataclass(frozen=True)
class Fit:
    coefficients: (
        pd.DataFrame
    )  # term, estimate and, where they apply, std_error, statistic, df, p_value, low, high
    n: int
    converged: bool = True
    singular: bool = False
    covariances: dict[str, pd.DataFrame] = field(default_factory=dict)  # of each grouping factor's effects
    details: dict[str, float | str] = field(default_factory=dict)


def wald_table(
    terms: pd.Index, estimate: Array, std_error: Array, df: Array | float | None = None
) -> pd.DataFrame:
    """t tests with `df`, and z tests without; `low` and `high` bound the 95% interval."""
    reference = stats.norm() if df is None else stats.t(df)
    margin = reference.ppf(0.975) * std_error
    table = {
        "term": terms,
        "estimate": estimate,
        "std_error": std_error,
        "statistic": estimate / std_error,
        "df": np.nan if df is None else df,
        "p_value": 2 * reference.sf(np.abs(estimate / std_error)),
        "low": estimate - margin,
        "high": estimate + margin,
    }
    return pd.DataFrame(table)


def derivative(function: Callable[[Array], Array | float]) -> Callable[[Array], Array]:
    def central_differences(point: Array) -> Array:
        steps = _STEP * np.eye(len(point))
        return np.array([function(point + step) - function(point - step) for step in steps]) / (2 * _STEP)

    return central_differences


def uncertainty(deviance: Callable[[Array], float], best: Array) -> tuple[Array, bool]:
    """The parameters' covariance, and whether `best` is a minimum: a Newton step would gain nothing."""
    gradient = derivative(deviance)
    curvatures, axes = np.linalg.eigh(derivative(gradient)(best))
    informative = curvatures > 1e-6
    covariance = 2 * (axes[:, informative] / curvatures[informative]) @ axes[:, informative].T
    slope = gradient(best)
    return covariance, bool(slope @ covariance @ slope < 1e-2 and curvatures.min() > -1e-2)
