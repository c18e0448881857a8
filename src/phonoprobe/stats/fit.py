"""What every model returns, and the calculus that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, stats

from phonoprobe.stats.formula import Array, Design

Objective = Callable[[Array], tuple[float, Array]]  # a deviance, with its gradient
_STEP = 1e-4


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


@dataclass(frozen=True)
class Predictor:
    """A model without its random terms: how rows are coded, and what is known of the coefficients."""

    coding: Callable[[pd.DataFrame], Array]
    estimate: Array
    covariance: Array

    @property
    def std_error(self) -> Array:
        return np.sqrt(self.covariance.diagonal())


@dataclass(frozen=True, kw_only=True)
class Regression(Fit):
    predictor: Predictor = field(repr=False)

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """On the scale of the link and without random terms, with a pointwise 95% normal interval."""
        matrix = self.predictor.coding(table)
        errors = np.sqrt((matrix @ self.predictor.covariance * matrix).sum(axis=1))
        predicted = wald_table(table.index, matrix @ self.predictor.estimate, errors)
        return predicted[["estimate", "std_error", "low", "high"]].set_axis(table.index)


def regression(
    design: Design, estimate: Array, covariance: Array, df: Array | float | None = None, **rest: Any
) -> Regression:
    """`rest` are a Fit's other fields."""
    predictor = Predictor(design.parametric, estimate, covariance)
    table = wald_table(design.fixed.columns, estimate, predictor.std_error, df)
    return Regression(table, len(design.response), predictor=predictor, **rest)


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


def derivative(function: Callable[[Array], Array], point: Array) -> Array:
    steps = np.diag(_STEP * np.abs(point).clip(min=1))
    return np.array([(function(point + step) - function(point - step)) / (2 * step.max()) for step in steps])


def minimum(deviance: Objective, start: Array, rough_variances: Array) -> Array:
    """A deviance ignores the signs of a covariance root's columns, so its parameters need no bounds."""
    options = {"hess_inv0": np.diag(rough_variances), "xrtol": 1e-7}
    return optimize.minimize(deviance, start, method="BFGS", jac=True, options=options).x


def uncertainty(slope: Array, hessian: Array) -> tuple[Array, bool]:
    """The parameters' covariance, and whether they are a minimum: a Newton step would gain nothing."""
    curvatures, axes = np.linalg.eigh((hessian + hessian.T) / 2)
    informative = curvatures > 1e-6
    covariance = 2 * (axes[:, informative] / curvatures[informative]) @ axes[:, informative].T
    return covariance, bool(slope @ covariance @ slope < 1e-2 and curvatures.min() > -1e-2)
