"""The penalised least squares problem inside a mixed model (Bates, Mächler, Bolker and Walker 2015).

The grouping factor with the most effects has a block-diagonal cross product, and is eliminated block by
block. Only the other factors and the fixed effects need a dense factorisation.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from phonoprobe.stats.formula import Array, RandomTerm


class Factor:
    """The random terms of one grouping factor. Columns are scaled to a mean square of 1."""

    def __init__(self, terms: list[RandomTerm]) -> None:
        self.name = terms[0].group
        self.levels = terms[0].levels
        self.n_levels = int(self.levels.max()) + 1
        self.column_names = [name for term in terms for name in term.columns]
        columns = np.hstack([term.columns.to_numpy() for term in terms])
        self.scales = np.sqrt(np.mean(columns**2, axis=0)).clip(min=1e-12)
        self.columns = columns / self.scales
        self.width = columns.shape[1]
        self.free = linalg.block_diag(*(np.tri(term.columns.shape[1]) for term in terms)) > 0

    def sparse_columns(self) -> sparse.csr_array:
        places = self.levels[:, None] * self.width + np.arange(self.width)
        starts = np.arange(len(self.levels) + 1) * self.width
        return sparse.csr_array((self.columns.ravel(), places.ravel(), starts))


@dataclass(frozen=True)
class Solution:
    log_det_random: float
    fixed_root: Array  # lower Cholesky factor of the fixed effects' precision, in units of the residual
    coefficients: Array
    penalised_rss: float


class PenalisedSystem:
    """θ holds the lower triangles of each factor's relative covariance root."""

    def __init__(self, terms: list[RandomTerm], fixed: Array, response: Array) -> None:
        groups = dict.fromkeys(term.group for term in terms)
        factors = [Factor([term for term in terms if term.group == group]) for group in groups]
        self.factors = sorted(factors, key=lambda factor: -factor.n_levels * factor.width)
        self.initial_theta = np.concatenate([np.eye(factor.width)[factor.free] for factor in self.factors])

        first, *others = self.factors
        dense = sparse.csr_array(np.column_stack([fixed, response]))
        rest = sparse.hstack([*(factor.sparse_columns() for factor in others), dense], format="csr")
        by_level = first.sparse_columns().T
        self._n_dense = dense.shape[1]
        self._first = (by_level @ first.columns).reshape(first.n_levels, first.width, first.width)
        self._cross = (by_level @ rest).toarray().reshape(first.n_levels, first.width, -1)
        self._rest = (rest.T @ rest).toarray()

    def roots(self, theta: Array) -> list[Array]:
        roots, used = [], 0
        for factor in self.factors:
            root = np.zeros(factor.free.shape)
            root[factor.free] = theta[used : used + factor.free.sum()]
            used += factor.free.sum()
            roots.append(root)
        return roots

    def solve(self, theta: Array) -> Solution:
        root, *other_roots = self.roots(theta)
        blocks = np.linalg.cholesky(root.T @ self._first @ root + np.eye(len(root)))
        cross = (np.linalg.solve(blocks, root.T[None]) @ self._cross).reshape(-1, len(self._rest))
        remainder = self._rest - cross.T @ cross

        n_other = len(remainder) - self._n_dense
        if n_other:
            repeated = zip(self.factors[1:], other_roots, strict=True)
            others = [sparse.kron(sparse.eye_array(factor.n_levels), other) for factor, other in repeated]
            scale = sparse.block_diag([*others, sparse.eye_array(self._n_dense)], format="csr")
            remainder = scale.T @ remainder @ scale
            remainder[np.diag_indices(n_other)] += 1
        lower = np.linalg.cholesky(remainder)

        diagonal = np.concatenate([blocks.diagonal(axis1=1, axis2=2).ravel(), lower.diagonal()[:n_other]])
        fixed_root = lower[n_other:-1, n_other:-1]
        coefficients = np.linalg.solve(fixed_root.T, lower[-1, n_other:-1])
        return Solution(2 * np.log(diagonal).sum(), fixed_root, coefficients, lower[-1, -1] ** 2)
