"""Gaussian and logistic regression."""

import numpy as np
import pandas as pd
from scipy import optimize, special

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Regression, regression
from phonoprobe.stats.formula import Array, build_design

_ITERATIONS = 50


def glm(formula: str, table: pd.DataFrame, family: str | None = None) -> Regression:
    design = build_design(formula, table, random=False).full_rank()
    fixed, n = design.fixed.to_numpy(), len(design.response)
    if design.family(family) == "binomial":
        estimate, converged = fit_logistic(fixed, design.successes())
        chance = special.expit(fixed @ estimate)
        covariance = np.linalg.inv(fixed.T * (chance * (1 - chance)) @ fixed)
        aic = binomial_deviance(design.successes(), fixed @ estimate) + 2 * len(estimate)
        return regression(design, estimate, covariance, converged=converged, details={"aic": aic})
    df = n - fixed.shape[1]
    if df < 1:
        raise UserError("there are no more rows than coefficients")
    inverse = np.linalg.pinv(fixed)
    estimate = inverse @ design.response
    sigma = np.linalg.norm(design.response - fixed @ estimate) / np.sqrt(df)
    return regression(design, estimate, sigma**2 * inverse @ inverse.T, df, details={"residual_sd": sigma})


def binomial_deviance(successes: Array, logits: Array) -> float:
    return 2 * np.logaddexp(0, (1 - 2 * successes) * logits).sum()


def fit_logistic(fixed: Array, successes: Array) -> tuple[Array, bool]:
    """By Newton's method, with whether it converged."""
    estimate = np.zeros(fixed.shape[1])
    for _ in range(_ITERATIONS):
        chance = special.expit(fixed @ estimate)
        step = np.linalg.lstsq(fixed.T * (chance * (1 - chance)) @ fixed, fixed.T @ (successes - chance))[0]
        estimate += step
        if converged := bool(np.abs(fixed @ step).max() < 1e-8):
            break
    if np.abs(fixed @ estimate).max() > 15 and _separated(fixed, successes):
        raise UserError(
            "separation: some values of the predictors have only one outcome, so an estimate is infinite"
        )
    return estimate, converged


def _separated(fixed: Array, successes: Array) -> bool:
    """Whether some direction puts no row on the wrong side, and some on the right one."""
    signed = (2 * successes - 1)[:, None] * fixed / np.abs(fixed).max(axis=0)
    best = optimize.linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.success and -best.fun > 1e-6)
