"""The penalised least squares problem inside a mixed model (Bates, Mächler, Bolker and Walker 2015).

The grouping factor with the most effects has a block-diagonal cross product, and is eliminated block by
block. Only the other factors and the fixed effects need a dense factorisation.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg

from phonoprobe.stats.formula import Array, RandomTerm

_SINGULAR = 1e-4  # lme4's tolerance


class Columns:
    """Columns that stand once for each level, and are zero in the rows of other levels."""

    def __init__(self, levels: NDArray[np.intp], columns: Array) -> None:
        self.levels, self.columns = levels, columns
        self.n_levels, self.width = int(levels.max()) + 1, columns.shape[1]

    def within(self, weights: Array) -> Array:
        """The blocks (level, column, column) of their weighted cross product."""
        return self._sums(self, weights, self.levels, self.n_levels).transpose(2, 0, 1)

    def across(self, other: "Columns", weights: Array) -> Array:
        """Their weighted cross product with `other`."""
        sums = self._sums(
            other, weights, self.levels * other.n_levels + other.levels, self.n_levels * other.n_levels
        )
        by_level = sums.reshape(self.width, other.width, self.n_levels, other.n_levels).transpose(2, 0, 3, 1)
        return by_level.reshape(self.n_levels * self.width, -1)

    def _sums(self, other: "Columns", weights: Array, cells: NDArray[np.intp], count: int) -> Array:
        weighted = self.columns.T * weights
        return np.array(
            [[np.bincount(cells, one * two, count) for two in other.columns.T] for one in weighted]
        )


class Factor(Columns):
    """The random terms of one grouping factor. Columns are scaled to a mean square of 1."""

    def __init__(self, terms: list[RandomTerm]) -> None:
        self.name = terms[0].group
        self.column_names = [name for term in terms for name in term.columns]
        columns = np.hstack([term.columns.to_numpy() for term in terms])
        self.scales = np.sqrt(np.mean(columns**2, axis=0)).clip(min=1e-12)
        self.free = linalg.block_diag(*(np.tri(term.columns.shape[1]) for term in terms)) > 0
        super().__init__(terms[0].levels, columns / self.scales)


@dataclass(frozen=True)
class Solution:
    log_det_random: float
    fixed_root: Array  # lower Cholesky factor of the fixed effects' precision, in units of the residual
    coefficients: Array
    penalised_rss: float
    modes: Array  # of the random effects, if they were asked for


class PenalisedSystem:
    """θ holds the lower triangles of each factor's relative covariance root."""

    def __init__(self, terms: list[RandomTerm]) -> None:
        groups = dict.fromkeys(term.group for term in terms)
        factors = [Factor([term for term in terms if term.group == group]) for group in groups]
        self.factors = sorted(factors, key=lambda factor: -factor.n_levels * factor.width)
        self.initial_theta = np.concatenate([np.eye(factor.width)[factor.free] for factor in self.factors])
        self._ends = np.cumsum([factor.n_levels * factor.width for factor in self.factors])
        self.n_effects = int(self._ends[-1])

    def observe(self, dense: Array, weights: Array) -> None:
        """`dense` holds the fixed effects' columns, if any, and then the response."""
        first, *rest = [*self.factors, Columns(np.zeros(len(dense), np.intp), dense)]
        self._n_dense = dense.shape[1]
        self._first = first.within(weights)
        cross = np.hstack([first.across(block, weights) for block in rest])
        self._cross = cross.reshape(first.n_levels, first.width, -1)
        self._rest = np.block([[one.across(other, weights) for other in rest] for one in rest])

    def predict(self, theta: Array, modes: Array) -> Array:
        """What the random effects add to each row, given in units of their own spread."""
        parts = zip(self.factors, self.roots(theta), np.split(modes, self._ends[:-1]), strict=True)
        effects = ((factor, part.reshape(-1, factor.width) @ root.T) for factor, root, part in parts)
        return np.sum(
            [(factor.columns * values[factor.levels]).sum(axis=1) for factor, values in effects], axis=0
        )

    def is_singular(self, theta: Array) -> bool:
        return any(np.linalg.svd(root, compute_uv=False).min() < _SINGULAR for root in self.roots(theta))

    def covariances(self, theta: Array, sigma: float) -> dict[str, pd.DataFrame]:
        roots = {
            factor: sigma * root / factor.scales[:, None]
            for factor, root in zip(self.factors, self.roots(theta), strict=True)
        }
        return {
            factor.name: pd.DataFrame(root @ root.T, factor.column_names, factor.column_names)
            for factor, root in roots.items()
        }

    def roots(self, theta: Array) -> list[Array]:
        roots, used = [], 0
        for factor in self.factors:
            root = np.zeros(factor.free.shape)
            root[factor.free] = theta[used : used + factor.free.sum()]
            used += factor.free.sum()
            roots.append(root)
        return roots

    def solve(self, theta: Array, with_modes: bool = False) -> Solution:
        root, *other_roots = self.roots(theta)
        blocks = np.linalg.cholesky(root.T @ self._first @ root + np.eye(len(root)))
        cross = (np.linalg.solve(blocks, root.T[None]) @ self._cross).reshape(-1, len(self._rest))
        remainder = self._rest - cross.T @ cross

        n_other = len(remainder) - self._n_dense
        if n_other:
            remainder = self._scaled(other_roots, self._scaled(other_roots, remainder).T)
            remainder[np.diag_indices(n_other)] += 1
        lower = np.linalg.cholesky(remainder)

        diagonal = np.concatenate([blocks.diagonal(axis1=1, axis2=2).ravel(), lower.diagonal()[:n_other]])
        rest = linalg.solve_triangular(lower[:-1, :-1].T, lower[-1, :-1], check_finite=False)
        modes = np.empty(0)
        if with_modes:
            target = self._scaled(other_roots, cross) @ np.append(-rest, 1)
            first = np.linalg.solve(blocks.mT, target.reshape(len(blocks), -1, 1))
            modes = np.concatenate([first.ravel(), rest[:n_other]])
        return Solution(
            2 * np.log(diagonal).sum(),
            lower[n_other:-1, n_other:-1],
            rest[n_other:],
            lower[-1, -1] ** 2,
            modes,
        )

    def _scaled(self, other_roots: list[Array], matrix: Array) -> Array:
        """`matrix` with each later factor's columns multiplied by that factor's root."""
        *parts, dense = np.split(matrix, self._ends[1:] - self._ends[0], axis=1)
        scaled = [
            (part.reshape(-1, len(root)) @ root).reshape(part.shape)
            for part, root in zip(parts, other_roots, strict=True)
        ]
        return np.hstack([*scaled, dense])
