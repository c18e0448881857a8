"""Logistic mixed models by the Laplace approximation, as in lme4."""

import numpy as np
import pandas as pd
from scipy import optimize, special

from phonoprobe.stats.fit import Fit, uncertainty, wald_table
from phonoprobe.stats.formula import Array, build_design
from phonoprobe.stats.glm import binomial_deviance, fit_logistic
from phonoprobe.stats.penalised import PenalisedSystem

_ITERATIONS = 100


def glmer(formula: str, table: pd.DataFrame) -> Fit:
    design = build_design(formula, table, random=True).full_rank()
    successes, n = design.successes(), len(design.response)
    # In an orthogonal basis the optimizer meets the same problem whatever the predictors' units.
    basis, triangle = np.linalg.qr(design.fixed.to_numpy())
    basis, triangle = basis * np.sqrt(n), triangle / np.sqrt(n)
    system = PenalisedSystem(design.random)
    n_theta = len(system.initial_theta)
    modes = np.zeros(system.n_effects)  # each evaluation starts from the last one's

    def deviance(parameters: Array) -> float:
        nonlocal modes
        theta, offset = parameters[:n_theta], basis @ parameters[n_theta:]

        def penalised(effects: Array) -> tuple[float, Array]:
            logits = offset + system.predict(theta, effects)
            return binomial_deviance(successes, logits) + float(effects @ effects), logits

        value, logits = penalised(modes)
        for _ in range(_ITERATIONS):
            chance = special.expit(logits)
            weights = (chance * (1 - chance)).clip(min=1e-12)
            system.observe((logits - offset + (successes - chance) / weights)[:, None], weights)
            solution = system.solve(theta, with_modes=True)
            step = solution.modes - modes
            if np.abs(step).max() < 1e-8:
                break
            while (trial := penalised(modes + step))[0] > value + 1e-9:
                step /= 2
            modes, (value, logits) = modes + step, trial
        return value + solution.log_det_random

    start = np.concatenate([system.initial_theta, fit_logistic(basis, successes)[0]])
    best = optimize.minimize(deviance, start, method="L-BFGS-B", jac="3-point", options={"ftol": 1e-12}).x
    covariance, converged = uncertainty(deviance, best)
    back = np.linalg.inv(triangle)
    errors = np.sqrt((back @ covariance[n_theta:, n_theta:] @ back.T).diagonal())
    return Fit(
        wald_table(design.fixed.columns, back @ best[n_theta:], errors),
        n,
        converged,
        system.is_singular(best[:n_theta]),
        system.covariances(best[:n_theta], 1),
        {"aic": deviance(best) + 2 * len(best)},
    )
