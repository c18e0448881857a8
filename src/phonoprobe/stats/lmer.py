"""Linear mixed models by REML, with Satterthwaite's degrees of freedom, as in lme4 and lmerTest."""

import numpy as np
import pandas as pd

from phonoprobe.errors import UserError
from phonoprobe.stats.effects import RandomEffects
from phonoprobe.stats.engines import check_engine, fit_in_lme4
from phonoprobe.stats.fit import Regression, derivative, minimum, regression, uncertainty
from phonoprobe.stats.formula import Array, build_design
from phonoprobe.stats.penalised import PenalisedSystem, Solution


class _Reml:
    """The criterion at θ and σ, with its gradient by θ and log σ. Without `sigma`, at the best one."""

    def __init__(
        self,
        effects: RandomEffects,
        systems: list[PenalisedSystem],
        df: int,
        theta: Array,
        sigma: float | None = None,
    ) -> None:
        solutions = [Solution(system, effects.roots(theta)) for system in systems]
        lower = np.linalg.cholesky(np.sum([solution.remainder for solution in solutions], axis=0))
        rss, inverse = lower[-1, -1] ** 2, np.linalg.inv(lower)
        self.sigma = sigma or np.sqrt(rss / df)
        self.estimate = -inverse[-1, :-1] * lower[-1, -1]
        self.covariance = self.sigma**2 * inverse[:-1, :-1].T @ inverse[:-1, :-1]

        log_dets = sum(solution.log_det for solution in solutions) + 2 * np.log(lower.diagonal()[:-1]).sum()
        self.value = log_dets + rss / self.sigma**2 + df * np.log(2 * np.pi * self.sigma**2)
        inverse[-1] *= np.sqrt(rss) / self.sigma
        by_theta = np.sum([effects.theta(each.gradient(inverse.T @ inverse)) for each in solutions], axis=0)
        self.gradient = np.append(by_theta, 2 * (df - rss / self.sigma**2))


def lmer(formula: str, table: pd.DataFrame, engine: str = "builtin") -> Regression:
    check_engine(engine)
    design = build_design(formula, table, random=True).full_rank()
    for term in design.random:
        if (term.levels.max() + 1) * term.columns.shape[1] >= len(term.levels):
            raise UserError(f"there are no more rows than random effects of {term.group}")
    # Cross products lose precision far from zero, so they are of an orthogonal basis and of OLS residuals.
    basis, triangle = np.linalg.qr(design.fixed.to_numpy())
    offset, back = basis.T @ design.response, np.linalg.inv(triangle)
    residuals = design.response - basis @ offset
    if np.abs(residuals).max() <= 1e-10 * np.abs(design.response).max():
        raise UserError("the fixed effects leave no variation in the response")
    if engine == "pymer4":
        return fit_in_lme4(design, binomial=False)

    effects, systems, dense = RandomEffects(design.random), [], np.column_stack([basis, residuals])
    for rows, factors in effects.parts():
        systems.append(PenalisedSystem(factors, dense.shape[1]))
        systems[-1].observe(dense[rows], np.ones(len(rows)))
    residual_df = basis.shape[0] - basis.shape[1]

    def profiled(theta: Array) -> tuple[float, Array]:
        reml = _Reml(effects, systems, residual_df, theta)
        return reml.value, reml.gradient[:-1]

    def gradient_and_variances(parameters: Array) -> Array:
        reml = _Reml(effects, systems, residual_df, parameters[:-1], np.exp(parameters[-1]))
        return np.append(reml.gradient, (back @ reml.covariance @ back.T).diagonal())

    try:
        theta = minimum(profiled, effects.initial_theta, effects.rough_variances)
        best = _Reml(effects, systems, residual_df, theta)
        slopes = derivative(gradient_and_variances, np.append(theta, np.log(best.sigma)))
    except np.linalg.LinAlgError:
        raise UserError("the random effects leave no variation in the response") from None
    hessian, slopes = np.hsplit(slopes, [len(slopes)])
    covariance, converged = uncertainty(best.gradient, hessian)
    variances = (back @ best.covariance @ back.T).diagonal()
    df = 2 * variances**2 / np.einsum("it,ij,jt->t", slopes, covariance, slopes)
    return regression(
        design,
        back @ (offset + best.estimate),
        back @ best.covariance @ back.T,
        df,
        converged=converged,
        singular=effects.is_singular(theta),
        covariances=effects.covariances(theta, best.sigma),
        details={
            "residual_sd": best.sigma,
            "reml_criterion": best.value + 2 * np.linalg.slogdet(triangle)[1],
        },
    )
