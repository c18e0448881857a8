"""Linear mixed models by REML, with Satterthwaite's degrees of freedom, as in lme4 and lmerTest."""

import numpy as np
import pandas as pd
from scipy import optimize

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Fit, derivative, uncertainty, wald_table
from phonoprobe.stats.formula import Array, build_design
from phonoprobe.stats.penalised import PenalisedSystem, Solution


def lmer(formula: str, table: pd.DataFrame) -> Fit:
    design = build_design(formula, table, random=True).full_rank()
    for term in design.random:
        if (term.levels.max() + 1) * term.columns.shape[1] >= len(term.levels):
            raise UserError(f"there are no more rows than random effects of {term.group}")
    fixed = design.fixed.to_numpy()
    # Cross products lose precision on a response far from zero, so the model is fitted to OLS residuals.
    offset = np.linalg.lstsq(fixed, design.response)[0]
    residuals = design.response - fixed @ offset
    if np.abs(residuals).max() <= 1e-10 * np.abs(design.response).max():
        raise UserError("the fixed effects leave no variation in the response")
    system = PenalisedSystem(design.random)
    system.observe(np.column_stack([fixed, residuals]), np.ones(len(fixed)))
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
    covariance, converged = uncertainty(deviance, best)
    slopes = derivative(variances)(best)
    df = 2 * variances(best) ** 2 / np.einsum("it,ij,jt->t", slopes, covariance, slopes)
    return Fit(
        wald_table(design.fixed.columns, offset + solution.coefficients, np.sqrt(variances(best)), df),
        len(fixed),
        converged,
        system.is_singular(theta),
        system.covariances(theta, sigma),
        {"residual_sd": sigma, "reml_criterion": deviance(best)},
    )
