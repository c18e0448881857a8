"""Fisher's exact test of a two-by-two table."""

import numpy as np
import pandas as pd
from scipy import stats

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
    counts = pd.crosstab(group, design.successes()).to_numpy()
    ratio = stats.contingency.odds_ratio(counts)
    low, high = ratio.confidence_interval()
    row = {
        "estimate": ratio.statistic,
        "p_value": stats.fisher_exact(counts).pvalue,
        "low": low,
        "high": high,
    }
    return Fit(pd.DataFrame({"term": predictors.columns, **row}), int(np.sum(counts)))
