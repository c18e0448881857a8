"""Generalised additive mixed models, with mgcv's smooths and mssm's estimate of their smoothness."""

import itertools
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Predictor, Regression, wald_table
from phonoprobe.stats.formula import Array, Design, build_design, has_full_rank
from phonoprobe.stats.glm import fit_logistic
from phonoprobe.stats.smooths import FREE, Smooth, build_smooths

_ITERATIONS = 600
_CURVE_POINTS = 101


@dataclass(frozen=True, kw_only=True)
class AdditiveFit(Regression):
    design: Design = field(repr=False)
    smooths: list[Smooth] = field(repr=False)  # those of the population

    def curves(self) -> pd.DataFrame:
        """Predictions along each smooth, in each category of its `by`; other predictors are held typical."""
        rows = self.design.rows
        used = [
            *self.design.parametric.variables,
            *(name for each in self.smooths for name in each.variables),
        ]
        # A mode is a value that occurs, which a column of numbers under factor() needs.
        typical = {name: rows[name].mode()[0] for name in used}
        grids = []
        for along, *by in dict.fromkeys(smooth.variables for smooth in self.smooths):
            axes = {name: np.sort(rows[name].unique()) for name in by if rows[name].nunique() <= 20}
            axes[along] = np.linspace(rows[along].min(), rows[along].max(), _CURVE_POINTS)
            grid = pd.DataFrame(itertools.product(*axes.values()), columns=list(axes))
            grid = grid.assign(**{name: value for name, value in typical.items() if name not in axes})
            # A predictor may well be named high or low.
            predicted = self.predict(grid).assign(along=along)
            grids.append(
                grid.merge(predicted, left_index=True, right_index=True, suffixes=("_predictor", ""))
            )
        return pd.concat(grids, ignore_index=True) if grids else pd.DataFrame()


def gamm(formula: str, table: pd.DataFrame, family: str | None = None) -> AdditiveFit:
    design = build_design(formula, table, random=False, smooth=True).full_rank()
    binomial = design.family(family) == "binomial"
    response, n = design.successes() if binomial else design.response, len(design.response)
    smooths = [smooth for call in design.smooths for smooth in build_smooths(call, design.rows)]
    smooths.sort(key=lambda smooth: smooth.evaluate is None)
    population = [smooth for smooth in smooths if smooth.evaluate]
    fixed = design.fixed.to_numpy()
    _check_free_part(design.fixed, population, response, binomial)

    matrix = sparse.hstack([sparse.csc_array(fixed), *(smooth.matrix for smooth in smooths)], format="csc")
    ends = np.cumsum([fixed.shape[1], *(len(smooth.penalties) for smooth in smooths)])
    places = [np.arange(start, end) for start, end in itertools.pairwise(ends)]
    ridges = [
        place[smooth.penalties == penalty]
        for smooth, place in zip(smooths, places, strict=True)
        for penalty in np.unique(smooth.penalties[smooth.penalties != FREE])
    ]
    estimate, root, strengths, scale, converged = _solve(matrix, response, ridges, binomial)

    size = ends[len(population)]
    inverse = (root.T @ root[:, :size]).toarray()  # the population's columns of (X'WX + S)⁻¹
    covariance = scale * inverse[:size]
    edf = 1 - strengths * root.power(2).sum(axis=0)
    test_df = 1 - strengths[:size] * (strengths @ inverse**2)
    residual_df = None if binomial else n - edf.sum()
    errors = np.sqrt(covariance.diagonal())
    rows = []
    for smooth, place in zip(smooths, places, strict=True):
        row = {"term": smooth.name, "df": edf[place].sum()}
        if smooth.evaluate:
            block = covariance[np.ix_(place, place)]
            row |= _test_of_zero(smooth, estimate[place], block, test_df[place].sum(), residual_df)
        rows.append(row)
    parametric = wald_table(design.fixed.columns, estimate[: ends[0]], errors[: ends[0]], residual_df)
    codings: list[Callable[[pd.DataFrame], Array]] = [
        design.parametric,
        *(smooth.evaluate for smooth in smooths if smooth.evaluate),
    ]
    return AdditiveFit(
        pd.concat([parametric, pd.DataFrame(rows)], ignore_index=True),
        n,
        converged,
        details={"edf": edf.sum()} | ({} if binomial else {"residual_sd": np.sqrt(scale)}),
        design=design,
        smooths=population,
        predictor=Predictor(
            lambda rows: np.hstack([code(rows) for code in codings]), estimate[:size], covariance
        ),
    )


def _check_free_part(fixed: pd.DataFrame, smooths: list[Smooth], response: Array, binomial: bool) -> None:
    """No penalty holds the parametric terms or the smooths' straight lines, so the data must."""
    free = np.hstack([fixed, *(smooth.matrix[:, smooth.penalties == FREE].toarray() for smooth in smooths)])
    if not has_full_rank(free):
        raise UserError("the straight line in a smooth is constant, or follows from the other terms")
    if binomial:
        names = [smooth.name for smooth in smooths for penalty in smooth.penalties if penalty == FREE]
        fit_logistic(pd.DataFrame(free, columns=[*fixed.columns, *names]), response)
    elif np.abs(response - free @ np.linalg.lstsq(free, response)[0]).max() <= 1e-10 * np.abs(response).max():
        raise UserError("straight lines leave no variation in the response")


def _solve(
    matrix: sparse.csc_array, response: Array, ridges: list[NDArray[np.intp]], binomial: bool
) -> tuple[Array, sparse.csc_array, Array, float, bool]:
    """Coefficients; R where R'R = (X'WX + S)⁻¹; the diagonal of S; the scale; whether it converged."""
    with warnings.catch_warnings(action="ignore"):  # of extras that are not used here
        from mssm.models import Binomial, Gaussian
        from mssm.src.python.custom_types import LambdaTerm, PenType
        from mssm.src.python.gamm_solvers import solve_gamm_sparse

    def identity(places: NDArray[np.intp], size: int) -> sparse.csc_array:
        return sparse.csc_array((np.ones(len(places)), (places, places)), (size, size))

    size = matrix.shape[1]
    penalties = [
        LambdaTerm(
            S_J=identity(np.arange(len(places)), len(places)),
            S_J_emb=identity(places, size),
            D_J_emb=identity(places, size),
            start_index=int(places[0]),
            type=PenType.IDENTITY,
            rank=len(places),
            term=number,
        )
        for number, places in enumerate(ridges)
    ]
    family, y = Binomial() if binomial else Gaussian(), response[:, None]
    estimate, _, _, _, _, scale, root, _, _, _, info = solve_gamm_sparse(
        family.init_mu(y),
        y,
        matrix,
        penalties,
        size,
        family,
        maxiter=_ITERATIONS,
        max_inner=1,  # reweighting and smoothing take turns, as in mgcv's bam
        extend_lambda=True,
        control_lambda=2,
        check_cond=0,
        n_c=1,
    )
    strengths = np.sum([penalty.lam * penalty.S_J_emb.diagonal() for penalty in penalties], axis=0)
    return estimate.ravel(), sparse.csc_array(root), strengths, float(scale), info.code == 0


def _test_of_zero(
    smooth: Smooth, estimate: Array, covariance: Array, rank: float, residual_df: float | None
) -> dict[str, float]:
    """Wood's (2013) Wald test of a curve in its most variable directions, whose number need not be whole."""
    triangle = np.asarray(np.linalg.qr(smooth.matrix.toarray(), mode="r"))
    variances, axes = np.linalg.eigh(triangle @ covariance @ triangle.T)
    rank = float(np.clip(rank, 1, len(estimate)))
    whole, part = int(rank), rank % 1
    scores = np.append(
        (axes.T @ triangle @ estimate)[::-1][: whole + 1] / np.sqrt(variances[::-1][: whole + 1]), 0
    )
    plain = scores[:whole] @ scores[:whole] + part * scores[whole] ** 2
    # The sign of the cross term is arbitrary, so the p-value is the mean of both.
    both = plain + np.array([-1, 1]) * np.sqrt(2 * part * (1 - part)) * scores[whole - 1] * scores[whole]
    if residual_df is None:
        return {"statistic": plain, "p_value": stats.chi2.sf(both, rank).mean()}
    return {"statistic": plain / rank, "p_value": stats.f.sf(both / rank, rank, residual_df).mean()}
