"""Logistic mixed models by the Laplace approximation, as in lme4."""

import numpy as np
import pandas as pd
from scipy import special

from phonoprobe.stats.effects import Columns, RandomEffects
from phonoprobe.stats.engines import check_engine, fit_in_lme4
from phonoprobe.stats.fit import Regression, derivative, minimum, regression, uncertainty
from phonoprobe.stats.formula import Array, build_design
from phonoprobe.stats.glm import binomial_deviance, fit_logistic
from phonoprobe.stats.penalised import PenalisedSystem, Solution

_ITERATIONS = 100


class _Laplace:
    """The deviance of rows that share no effect with others. Each call starts from the last one's modes."""

    def __init__(self, factors: list[Columns], fixed: Array, successes: Array) -> None:
        self.factors, self.fixed, self.successes = factors, fixed, successes
        self.system = PenalisedSystem(factors, 0)
        self.modes = [np.zeros((factor.n_levels, factor.width)) for factor in factors]

    def __call__(self, roots: list[Array], coefficients: Array) -> tuple[float, list[Array], Array]:
        """With its gradients by the roots and by the coefficients."""
        offset = self.fixed @ coefficients

        def penalised(modes: list[Array]) -> tuple[float, Array]:
            logits = offset + self._predict(roots, modes)
            return binomial_deviance(self.successes, logits) + sum(
                np.vdot(each, each) for each in modes
            ), logits

        value, logits = penalised(self.modes)
        for _ in range(_ITERATIONS):
            chance = special.expit(logits)
            weights, residuals = chance * (1 - chance), self.successes - chance
            self.system.observe(np.empty((len(weights), 0)), weights)
            solution = Solution(self.system, roots)
            modes = solution.modes(self._sums(weights * (logits - offset) + residuals))
            if max(np.abs(new - old).max() for new, old in zip(modes, self.modes, strict=True)) < 1e-9:
                break
            while (trial := penalised(modes))[0] > value * (1 + 1e-10):
                modes = [(new + old) / 2 for new, old in zip(modes, self.modes, strict=True)]
            self.modes, (value, logits) = modes, trial

        # The determinant also changes through the weights, which follow the logits and so the modes.
        by_weights = solution.variances() * weights * (1 - 2 * chance)
        shifts = solution.modes(self._sums(by_weights))
        by_logits = by_weights - weights * self._predict(roots, shifts) - 2 * residuals
        by_roots = [
            direct + factor.sums(by_logits).T @ modes + factor.sums(residuals).T @ shift
            for direct, factor, modes, shift in zip(
                solution.gradient(np.empty((0, 0))), self.factors, self.modes, shifts, strict=True
            )
        ]
        return value + solution.log_det, by_roots, by_logits @ self.fixed

    def _sums(self, values: Array) -> list[Array]:
        return [factor.sums(values) for factor in self.factors]

    def _predict(self, roots: list[Array], modes: list[Array]) -> Array:
        parts = zip(self.factors, roots, modes, strict=True)
        return np.sum([factor.times(each @ root.T) for factor, root, each in parts], axis=0)


def glmer(formula: str, table: pd.DataFrame, engine: str = "builtin") -> Regression:
    check_engine(engine)
    design = build_design(formula, table, random=True).full_rank()
    successes, n = design.successes(), len(design.response)
    # In an orthogonal basis the optimizer meets the same problem whatever the predictors' units.
    basis, triangle = np.linalg.qr(design.fixed.to_numpy())
    basis, back = basis * np.sqrt(n), np.linalg.inv(triangle / np.sqrt(n))
    plain = np.linalg.solve(back, fit_logistic(design.fixed, successes)[0])
    if engine == "pymer4":
        return fit_in_lme4(design, binomial=True)

    effects = RandomEffects(design.random)
    parts = [_Laplace(factors, basis[rows], successes[rows]) for rows, factors in effects.parts()]
    n_theta = len(effects.initial_theta)

    def deviance(parameters: Array) -> tuple[float, Array]:
        found = [part(effects.roots(parameters[:n_theta]), parameters[n_theta:]) for part in parts]
        gradients = [np.append(effects.theta(by_roots), by_fixed) for _, by_roots, by_fixed in found]
        return sum(value for value, _, _ in found), np.sum(gradients, axis=0)

    start = np.append(effects.initial_theta, plain)
    best = minimum(deviance, start, np.append(effects.rough_variances + 5 / n, np.full(len(plain), 10 / n)))
    value, slope = deviance(best)
    covariance, converged = uncertainty(slope, derivative(lambda point: deviance(point)[1], best))
    return regression(
        design,
        back @ best[n_theta:],
        back @ covariance[n_theta:, n_theta:] @ back.T,
        converged=converged,
        singular=effects.is_singular(best[:n_theta]),
        covariances=effects.covariances(best[:n_theta], 1),
        details={"aic": value + 2 * len(best)},
    )
