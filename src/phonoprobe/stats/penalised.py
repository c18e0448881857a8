"""The penalised least squares problem inside a mixed model (Bates, Mächler, Bolker and Walker 2015).

The grouping factor with the most effects has a block-diagonal cross product, and is eliminated block by
block. Only the other factors need a dense factorisation. "The rest" are their columns and then dense ones.
"""

from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
from scipy import linalg, sparse

from phonoprobe.stats.effects import Columns
from phonoprobe.stats.formula import Array

_SPARSE_BELOW = 0.05


class _Meetings:
    """The pairs of levels that occur in two sets of columns, and the places of their cross product."""

    def __init__(self, one: Columns, other: Columns, start: int, other_start: int) -> None:
        self.one, self.other = one, other
        pairs, self.of_row = np.unique(one.levels * other.n_levels + other.levels, return_inverse=True)
        levels, other_levels = np.divmod(pairs[:, None, None], other.n_levels)
        self.places = np.broadcast_arrays(  # (pair, column, other column)
            start + levels * one.width + np.arange(one.width)[:, None],
            other_start + other_levels * other.width + np.arange(other.width),
        )

    def products(self, weights: Array) -> Array:
        sums = [
            [np.bincount(self.of_row, weighted * column) for column in self.other.columns.T]
            for weighted in self.one.columns.T * weights
        ]
        return np.transpose(sums, (2, 0, 1))

    def apply(self, blocks: Array) -> Array:
        """Each row's block (pair, column, other column), times the row's other columns."""
        return np.einsum("nco,no->nc", blocks.take(self.of_row, axis=0), self.other.columns)


class PenalisedSystem:
    def __init__(self, factors: list[Columns], n_dense: int) -> None:
        self.factors = first, *others = factors
        self.starts = np.cumsum([0, *(factor.size for factor in others)])
        self.n_other, self.n_rest = self.starts[-1], self.starts[-1] + n_dense
        placed = list(zip(others, self.starts, strict=False))
        self.within = _Meetings(first, first, 0, 0)
        self.across = [_Meetings(first, other, 0, start) for other, start in placed]
        self.among = [
            [_Meetings(one, other, start, other_start) for other, other_start in placed]
            for one, start in placed
        ]

    def observe(self, dense: Array, weights: Array) -> None:
        """`dense` holds the fixed effects' columns and then the response, or nothing."""
        first, *others = self.factors
        weighted = dense.T * weights
        with_dense = [
            np.reshape([factor.sums(each) for each in weighted], (-1, factor.size)).T
            for factor in self.factors
        ]
        self.first = self.within.products(weights)

        self.rest = np.zeros((self.n_rest, self.n_rest))
        self.rest[:, self.n_other :] = np.vstack([*with_dense[1:], weighted @ dense])
        self.rest[self.n_other :] = self.rest[:, self.n_other :].T
        for one, other in combinations_with_replacement(range(len(others)), 2):
            meetings = self.among[one][other]
            rows, columns = meetings.places
            self.rest[rows, columns] = self.rest[columns, rows] = meetings.products(weights)

        blocks = [(meetings.products(weights), *meetings.places) for meetings in self.across]
        places = np.indices(with_dense[0].shape)
        blocks.append((with_dense[0], places[0], places[1] + self.n_other))
        values, rows, columns = (np.concatenate(each, axis=None) for each in zip(*blocks, strict=True))
        cross = sparse.coo_array((values, (rows, columns)), (first.size, self.n_rest))
        self.cross = (
            cross.tocsr() if len(values) < _SPARSE_BELOW * first.size * self.n_rest else cross.toarray()
        )


class Solution:
    """A system with its random effects eliminated, given the root of each factor's relative covariance."""

    def __init__(self, system: PenalisedSystem, roots: list[Array]) -> None:
        self.system, self.roots = system, roots
        root, n_other = roots[0], system.n_other
        blocks = root.T @ system.first @ root + np.eye(len(root))
        self._first_inverse = np.linalg.solve(blocks, root.T[None])
        self._gain = root @ self._first_inverse  # the first factor's covariance, given the rest
        self._gained = _blockwise(self._gain, system.cross)
        self._half_scaled = self._scaled(system.rest - system.cross.T @ self._gained)
        scaled = self._scaled(self._half_scaled.T)
        scaled[np.diag_indices(n_other)] += 1
        self._lower = linalg.cho_factor(scaled[:n_other, :n_other], lower=True, check_finite=False)
        others = linalg.cho_solve(self._lower, scaled[:n_other, n_other:], check_finite=False)
        self._residuals = np.vstack([-others, np.eye(others.shape[1])])  # each dense column's, from the rest
        self.log_det = np.linalg.slogdet(blocks)[1].sum() + 2 * np.log(self._lower[0].diagonal()).sum()
        self.remainder = scaled[n_other:] @ self._residuals  # the dense columns' penalised cross product

    def modes(self, sums: list[Array]) -> list[Array]:
        """The effects, in units of their own spread, that fit a response with these `Columns.sums`."""
        system = self.system
        rest = np.concatenate([*sums[1:], np.zeros(len(self.remainder))], axis=None)
        rest = self._scaled((rest - self._gained.T @ sums[0].ravel())[None])[0]
        rest[: system.n_other] = linalg.cho_solve(self._lower, rest[: system.n_other], check_finite=False)
        rest[system.n_other :] = 0
        left = sums[0] - (system.cross @ self._scaled(rest[None], transposed=True)[0]).reshape(sums[0].shape)
        others = zip(np.split(rest, system.starts[1:]), sums[1:], strict=False)
        return [
            (self._first_inverse @ left[..., None])[..., 0],
            *(each.reshape(like.shape) for each, like in others),
        ]

    def gradient(self, weighting: Array) -> list[Array]:
        """That of `log_det + trace(weighting @ remainder)`, by each root."""
        system = self.system
        inverse = self._other_inverse + self._residuals @ weighting @ self._residuals.T
        spread = self._spread(inverse)
        outer = self._first_blocks(system.cross, system.cross @ spread)
        kept = np.eye(len(self.roots[0])) - system.first @ self._gain
        gradients = [2 * ((system.first - kept @ outer) @ self._first_inverse.mT).sum(axis=0)]
        for factor, start in zip(system.factors[1:], system.starts, strict=False):
            place, shape = slice(start, start + factor.size), (factor.n_levels, factor.width, -1)
            gradients.append(
                2 * (self._half_scaled[place].reshape(shape) @ inverse[place].reshape(shape).mT).sum(axis=0)
            )
        return gradients

    def variances(self) -> Array:
        """The posterior variance of what the random effects add to each row."""
        system, spread = self.system, self._spread(self._other_inverse)
        between = self._gained @ spread
        terms = [(system.within, self._gain + self._first_blocks(self._gained, between))]
        terms += [(meetings, -2 * between[*meetings.places]) for meetings in system.across]
        terms += [(meetings, spread[*meetings.places]) for row in system.among for meetings in row]
        return np.sum(
            [np.einsum("nc,nc->n", each.one.columns, each.apply(blocks)) for each, blocks in terms], axis=0
        )

    @cached_property
    def _other_inverse(self) -> Array:
        """The later factors' posterior covariance, padded with zeros for the dense columns."""
        lower = self._lower[0]
        triangle = np.tril(linalg.lapack.dpotri(lower, lower=True)[0]) if len(lower) else lower
        return np.pad(triangle + np.tril(triangle, -1).T, (0, len(self.remainder)))

    def _spread(self, matrix: Array) -> Array:
        return self._scaled(self._scaled(matrix, transposed=True).T, transposed=True)

    def _first_blocks(self, one: Array | sparse.csr_array, other: Array) -> Array:
        """The first factor's diagonal blocks of `one @ other.T`."""
        width = len(self.roots[0])
        by_level = other.reshape(len(other) // width, width, other.shape[1])
        if isinstance(one, np.ndarray):
            return one.reshape(by_level.shape) @ by_level.mT
        cells = one.tocoo()
        products = cells.data * by_level[cells.row // width, :, cells.col].T
        sums = np.array([np.bincount(cells.row, each, len(other)) for each in products], float)
        return sums.T.reshape(-1, width, width)

    def _scaled(self, matrix: Array, transposed: bool = False) -> Array:
        """`matrix` with each later factor's columns multiplied by that factor's root."""
        *parts, dense = np.split(matrix, self.system.starts[1:], axis=1)
        scaled = [
            np.dot(part.reshape(-1, len(root)), root.T if transposed else root).reshape(part.shape)
            for part, root in zip(parts, self.roots[1:], strict=True)
        ]
        return np.hstack([*scaled, dense])


def _blockwise(blocks: Array, matrix: Array | sparse.csr_array) -> Array | sparse.csr_array:
    """A block-diagonal matrix times `matrix`."""
    if isinstance(matrix, np.ndarray):
        return (blocks @ matrix.reshape(*blocks.shape[:2], matrix.shape[1])).reshape(matrix.shape)
    return sparse.bsr_array((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1))).tocsr() @ matrix
