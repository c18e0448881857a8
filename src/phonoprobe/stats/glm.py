"""Gaussian and logistic regression."""

import numpy as np
import pandas as pd
from scipy import optimize, special

from phonoprobe.errors import UserError, listing
from phonoprobe.stats.fit import Regression, regression
from phonoprobe.stats.formula import Array, build_design

_ITERATIONS = 50


def glm(formula: str, table: pd.DataFrame, family: str | None = None) -> Regression:
    design = build_design(formula, table, random=False).full_rank()
    fixed, n = design.fixed.to_numpy(), len(design.response)
    if design.family(family) == "binomial":
        estimate, converged = fit_logistic(design.fixed, design.successes())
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


def fit_logistic(columns: pd.DataFrame, successes: Array) -> tuple[Array, bool]:
    """By Newton's method, with whether it converged."""
    fixed, triangle = np.linalg.qr(columns.to_numpy())  # so that the columns' origins and units do not matter
    estimate = np.zeros(fixed.shape[1])
    for _ in range(_ITERATIONS):
        chance = special.expit(fixed @ estimate)
        step = np.linalg.lstsq(fixed.T * (chance * (1 - chance)) @ fixed, fixed.T @ (successes - chance))[0]
        estimate += step
        if converged := bool(np.abs(fixed @ step).max() < 1e-8):
            break
    if np.abs(fixed @ estimate).max() > 15 and (terms := _separating(columns, successes)):
        raise UserError(
            f"separation: some values of {listing(terms)} have only one outcome, so an estimate is infinite"
        )
    return np.linalg.solve(triangle, estimate), converged


def _separating(columns: pd.DataFrame, successes: Array) -> list[str]:
    """The terms of a direction, if any, that puts no row on the wrong side and some on the right one."""
    signed = np.unique((2 * successes - 1)[:, None] * (columns / columns.abs().max()).to_numpy(), axis=0)
    best = optimize.linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    if not best.success or -best.fun <= 1e-6:
        return []
    terms = list(dict.fromkeys(columns.columns[np.abs(best.x) > 1e-6]))
    return [term for term in terms if term != "(Intercept)"] or terms
