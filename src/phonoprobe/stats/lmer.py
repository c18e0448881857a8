"""Linear mixed models by REML, with Satterthwaite's degrees of freedom, as in lme4 and lmerTest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, stats

from phonoprobe.errors import UserError
from phonoprobe.stats.formula import Array, Design, build_design
from phonoprobe.stats.penalised import PenalisedSystem, Solution

_SINGULAR = 1e-4  # lme4's tolerance
_STEP = 1e-3


@dataclass(frozen=True)
class MixedFit:
    coefficients: pd.DataFrame  # term, estimate, std_error, statistic, df, p_value, low, high
    covariances: dict[str, pd.DataFrame]  # of each grouping factor's effects
    residual_sd: float
    reml_criterion: float
    n: int
    singular: bool
    converged: bool


def lmer(formula: str, table: pd.DataFrame) -> MixedFit:
    design = build_design(formula, table)
    _check(design)
    fixed = design.fixed.to_numpy()
    # Cross products lose precision on a response far from zero, so the model is fitted to OLS residuals.
    offset = np.linalg.lstsq(fixed, design.response)[0]
    residuals = design.response - fixed @ offset
    if np.abs(residuals).max() <= 1e-10 * np.abs(design.response).max():
        raise UserError("the fixed effects leave no variation in the response")
    system = PenalisedSystem(design.random, fixed, residuals)
    residual_df = fixed.shape[0] - fixed.shape[1]

    def criterion(solution: Solution, variance: float) -> float:
        log_dets = solution.log_det_random + 2 * np.log(solution.fixed_root.diagonal()).sum()
        return log_dets + solution.penalised_rss / variance + residual_df * np.log(2 * np.pi * variance)

    def profiled(theta: Array) -> float:
        solution = system.solve(theta)
        return criterion(solution, solution.penalised_rss / residual_df)

    try:
        # The criterion ignores the signs of a root's columns, so θ needs no bounds.
        theta = optimize.minimize(profiled, system.initial_theta, method="BFGS", jac="3-point").x
    except np.linalg.LinAlgError:
        raise UserError("the random effects leave no variation in the response") from None
    solution = system.solve(theta)
    sigma = np.sqrt(solution.penalised_rss / residual_df)

    # Below, the variance parameters are θ and the logarithm of σ.
    def deviance(parameters: Array) -> float:
        return criterion(system.solve(parameters[:-1]), np.exp(2 * parameters[-1]))

    def variances(parameters: Array) -> Array:
        inverse_root = np.linalg.inv(system.solve(parameters[:-1]).fixed_root)
        return np.exp(2 * parameters[-1]) * np.sum(inverse_root**2, axis=0)

    best = np.append(theta, np.log(sigma))
    gradient = _derivative(deviance)
    curvatures, axes = np.linalg.eigh(_derivative(gradient)(best))
    informative = curvatures > 1e-6
    parameter_covariance = 2 * (axes[:, informative] / curvatures[informative]) @ axes[:, informative].T
    slopes = _derivative(variances)(best)
    df = 2 * variances(best) ** 2 / np.einsum("it,ij,jt->t", slopes, parameter_covariance, slopes)

    roots = system.roots(theta)
    covariances = {}
    for factor, root in zip(system.factors, roots, strict=True):
        scaled = sigma * root / factor.scales[:, None]
        covariances[factor.name] = pd.DataFrame(scaled @ scaled.T, factor.column_names, factor.column_names)
    return MixedFit(
        _coefficient_table(design, offset + solution.coefficients, np.sqrt(variances(best)), df),
        covariances,
        residual_sd=sigma,
        reml_criterion=deviance(best),
        n=len(fixed),
        singular=any(np.linalg.svd(root, compute_uv=False).min() < _SINGULAR for root in roots),
        # A Newton step would gain next to nothing.
        converged=bool(gradient(best) @ parameter_covariance @ gradient(best) < 1e-2),
    )


def _check(design: Design) -> None:
    if not design.random:
        raise UserError("a mixed model needs a random term, such as (1 | speaker)")
    for term in design.random:
        n_levels = term.levels.max() + 1
        if n_levels < 2:
            raise UserError(f"a random effect needs at least two levels of {term.group}")
        if n_levels * term.columns.shape[1] >= len(term.levels):
            raise UserError(f"there are no more rows than random effects of {term.group}")
    if np.linalg.matrix_rank(design.fixed.to_numpy()) < design.fixed.shape[1]:
        raise UserError("a fixed effect is constant, or follows from the others")


def _derivative(function: Callable[[Array], Array | float]) -> Callable[[Array], Array]:
    def central_differences(point: Array) -> Array:
        steps = _STEP * np.eye(len(point))
        return np.array([function(point + step) - function(point - step) for step in steps]) / (2 * _STEP)

    return central_differences


def _coefficient_table(design: Design, estimate: Array, std_error: Array, df: Array) -> pd.DataFrame:
    margin = stats.t.ppf(0.975, df) * std_error
    table = {
        "term": design.fixed.columns,
        "estimate": estimate,
        "std_error": std_error,
        "statistic": estimate / std_error,
        "df": df,
        "p_value": 2 * stats.t.sf(np.abs(estimate / std_error), df),
        "low": estimate - margin,
        "high": estimate + margin,
    }
    return pd.DataFrame(table)
