"""Fisher's exact test of a two-by-two table."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special, stats

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Fit
from phonoprobe.stats.formula import build_design


def fisher(formula: str, table: pd.DataFrame) -> Fit:
    """`y ~ x`, both two-valued. The estimate is the conditional odds ratio of y's and x's later values."""
    design = build_design(formula, table, random=False)
    predictors = design.fixed.drop(columns="(Intercept)", errors="ignore")
    if list(predictors.nunique()) != [2]:
        raise UserError("Fisher's test takes one predictor, with two values")
    group = predictors.iloc[:, 0].to_numpy()
    counts = np.bincount(2 * (group == group.max()) + design.successes().astype(int), minlength=4).reshape(
        2, 2
    )
    table = pd.DataFrame({"term": predictors.columns, **_odds_ratio(counts)})
    table.insert(2, "p_value", stats.fisher_exact(counts).pvalue)
    return Fit(table, int(counts.sum()))


def _odds_ratio(counts: NDArray[np.intp]) -> dict[str, float]:
    """With its exact 95% interval. scipy's takes minutes on a corpus's counts."""
    # Every table with the same margins, as a shift of counts onto the diagonal.
    shifts = np.arange(-counts.diagonal().min(), min(counts[0, 1], counts[1, 0]) + 1)
    log_weights = -special.gammaln(1 + counts.ravel() + np.outer(shifts, [1, -1, -1, 1])).sum(axis=1)

    def ratio_where_mean_is_zero(values: NDArray[np.number]) -> float:
        def mean(log_ratio: float) -> float:
            return special.softmax(log_weights + log_ratio * shifts) @ values

        return np.exp(optimize.brentq(mean, -100, 100))

    smallest, largest = shifts[0] == 0, shifts[-1] == 0
    return {
        "estimate": 0.0 if smallest else np.inf if largest else ratio_where_mean_is_zero(shifts),
        "low": 0.0 if smallest else ratio_where_mean_is_zero((shifts >= 0) - 0.025),
        "high": np.inf if largest else ratio_where_mean_is_zero((shifts <= 0) - 0.025),
    }
