"""The lasso, with λ chosen by cross-validated deviance as `lambda.min` is in R's glmnet."""

import importlib.util

import numpy as np
import pandas as pd

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Fit
from phonoprobe.stats.formula import Array, build_design

FOLDS = 10
_LAMBDAS = 100
_SURE = np.log(1e5)  # glmnet keeps predicted chances this far from 0 and 1


def lasso(
    formula: str, table: pd.DataFrame, family: str | None = None, seed: int = 0, engine: str | None = None
) -> Fit:
    """`engine` is glmnet where that is installed, and otherwise scikit-learn."""
    engine = engine or ("glmnet" if importlib.util.find_spec("glmnet") else "scikit-learn")
    design = build_design(formula, table, random=False)
    binomial = design.family(family) == "binomial"
    response = design.successes() if binomial else design.response
    predictors = design.fixed.drop(columns="(Intercept)", errors="ignore")
    x, n = predictors.to_numpy(), len(response)
    if not x.std(axis=0).any() or not response.std():
        raise UserError("the lasso needs a response and a predictor that vary")
    if n < 2 * FOLDS or (binomial and min(response.sum(), n - response.sum()) < 3):
        raise UserError(f"cross-validation needs {2 * FOLDS} rows, and three of each outcome")

    fit_path = {"glmnet": _glmnet_path, "scikit-learn": _scikit_learn_path}[engine]
    lambdas, whole_path = fit_path(x, response, None, binomial)

    # Dealt out by outcome, so that every fold has its share of a rare one.
    order = np.random.default_rng(seed).permutation(n)
    folds = np.empty(n, int)
    folds[order[np.argsort(response[order], kind="stable")] if binomial else order] = np.arange(n) % FOLDS
    deviances = np.zeros(len(lambdas))
    for fold in range(FOLDS):
        held = folds == fold
        _, path = fit_path(x[~held], response[~held], lambdas, binomial)
        predicted, truth = path[0] + x[held] @ path[1:], response[held, None]
        losses = (
            np.logaddexp(0, (1 - 2 * truth) * predicted.clip(-_SURE, _SURE))
            if binomial
            else (predicted - truth) ** 2
        )
        # A path ends early once nothing is left to explain.
        deviances += np.pad(losses.sum(axis=0), (0, len(lambdas) - path.shape[1]), mode="edge")
    best = int(deviances.argmin())
    coefficients = pd.DataFrame(
        {"term": ["(Intercept)", *predictors.columns], "estimate": whole_path[:, best]}
    )
    return Fit(coefficients, n, details={"lambda": lambdas[best], "engine": engine})


def _glmnet_path(x: Array, y: Array, lambdas: Array | None, binomial: bool) -> tuple[Array, Array]:
    """The values of λ, which the engine chooses if given None, and (intercept and coefficients, λ)."""
    import glmnet

    kind = glmnet.LogitNet if binomial else glmnet.ElasticNet
    # A fold only ranks the values of λ, which takes less precision than glmnet's default.
    options = {} if lambdas is None else {"lambda_path": lambdas.copy(), "tol": 1e-6}
    model = kind(min_lambda_ratio=_smallest_share(x), n_splits=0, **options).fit(x, y)
    return model.lambda_path_, np.vstack([model.intercept_path_, model.coef_path_.reshape(x.shape[1], -1)])


def _smallest_share(x: Array) -> float:
    return 1e-4 if x.shape[0] >= x.shape[1] else 1e-2


def _scikit_learn_path(x: Array, y: Array, lambdas: Array | None, binomial: bool) -> tuple[Array, Array]:
    from sklearn import linear_model, preprocessing

    scaler = preprocessing.StandardScaler().fit(x)
    standard = scaler.transform(x)
    if lambdas is None:
        lambdas = np.abs(standard.T @ y).max() / len(y) * np.geomspace(1, _smallest_share(x), _LAMBDAS)
    if binomial:
        model = linear_model.LogisticRegression(l1_ratio=1, warm_start=True)
        fits = (model.set_params(alpha=len(y) * one).fit(standard, y) for one in lambdas)
        path = np.array([[*fit.intercept_, *fit.coef_[0]] for fit in fits]).T
    else:
        slopes = linear_model.lasso_path(standard, y - y.mean(), alphas=lambdas)[1]
        path = np.vstack([np.full(len(lambdas), y.mean()), slopes])
    slopes = path[1:] / scaler.scale_[:, None]
    return lambdas, np.vstack([path[0] - scaler.mean_ @ slopes, slopes])
