"""A mixed model's random effects: their columns, their parameters, and the rows that share them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse

from phonoprobe.errors import UserError
from phonoprobe.stats.formula import Array, RandomTerm

_SINGULAR = 1e-4  # lme4's tolerance
_EFFECTS_IN_A_PART = 100
_MAX_CELLS = 2e8


class Columns:
    """Columns that stand once for each level, and are zero in the rows of other levels."""

    def __init__(self, levels: NDArray[np.intp], columns: Array) -> None:
        self.levels, self.columns = levels, np.asfortranarray(columns)
        self.n_levels, self.width = int(levels.max()) + 1, columns.shape[1]
        self.size = self.n_levels * self.width

    def sums(self, values: Array) -> Array:
        """Their product (level, column) with a value for each row."""
        return np.stack([np.bincount(self.levels, column * values) for column in self.columns.T], axis=1)

    def times(self, effects: Array) -> Array:
        """What `effects` (level, column) add to each row."""
        return np.einsum("nc,nc->n", self.columns, effects.take(self.levels, axis=0))


class Factor(Columns):
    """The random terms of one grouping factor. Columns are scaled to a mean square of 1."""

    def __init__(self, terms: list[RandomTerm]) -> None:
        self.name = terms[0].group
        self.column_names = [name for term in terms for name in term.columns]
        self.to_units = linalg.block_diag(*(_whitening(term.columns.to_numpy()) for term in terms))
        self.free = linalg.block_diag(*(np.tri(term.columns.shape[1]) for term in terms)) > 0
        super().__init__(
            terms[0].levels, np.hstack([term.columns.to_numpy() for term in terms]) @ self.to_units
        )


def _whitening(columns: Array) -> Array:
    """What makes `columns` orthonormal, so that a slope's origin and units change nothing."""
    scales = np.sqrt(np.mean(columns**2, axis=0)).clip(min=1e-12)
    products = (columns / scales).T @ (columns / scales) / len(columns)
    return np.linalg.inv(np.linalg.cholesky(products + 1e-12 * np.eye(len(scales)))).T / scales[:, None]


class RandomEffects:
    """θ holds the lower triangles of each factor's relative covariance root. The largest factor is first."""

    def __init__(self, terms: list[RandomTerm]) -> None:
        groups = dict.fromkeys(term.group for term in terms)
        factors = [Factor([term for term in terms if term.group == group]) for group in groups]
        self.factors = sorted(factors, key=lambda factor: -factor.size)
        self.initial_theta = self.theta([np.eye(factor.width) for factor in self.factors])
        self.rough_variances = self.theta(
            [np.full(each.free.shape, 0.25 / each.n_levels) for each in self.factors]
        )

    def theta(self, roots: list[Array]) -> Array:
        return np.concatenate([root[factor.free] for factor, root in zip(self.factors, roots, strict=True)])

    def roots(self, theta: Array) -> list[Array]:
        roots, used = [], 0
        for factor in self.factors:
            root = np.zeros(factor.free.shape)
            root[factor.free] = theta[used : used + factor.free.sum()]
            used += factor.free.sum()
            roots.append(root)
        return roots

    def is_singular(self, theta: Array) -> bool:
        return any(np.linalg.svd(root, compute_uv=False).min() < _SINGULAR for root in self.roots(theta))

    def covariances(self, theta: Array, sigma: float) -> dict[str, pd.DataFrame]:
        roots = {
            factor: sigma * factor.to_units @ root
            for factor, root in zip(self.factors, self.roots(theta), strict=True)
        }
        return {
            factor.name: pd.DataFrame(root @ root.T, factor.column_names, factor.column_names)
            for factor, root in roots.items()
        }

    def parts(self) -> Iterator[tuple[NDArray[np.intp], list[Columns]]]:
        """Sets of rows that share no effect, with their columns. Nested factors fall into many small ones."""
        starts = np.cumsum([0, *(factor.n_levels for factor in self.factors)])
        nodes = np.stack([factor.levels for factor in self.factors]) + starts[:-1, None]
        links = (np.ones(nodes.size), (np.tile(nodes[0], len(nodes)), nodes.ravel()))
        _, component = sparse.csgraph.connected_components(sparse.csr_array(links, (starts[-1],) * 2), False)
        widths = np.repeat([0, *(factor.width for factor in self.factors[1:])], np.diff(starts))
        part = (np.bincount(component, widths).cumsum() // _EFFECTS_IN_A_PART)[component[nodes[0]]]
        for rows in pd.Series(part).groupby(part).indices.values():
            factors = [
                Columns(np.unique(factor.levels[rows], return_inverse=True)[1], factor.columns[rows])
                for factor in self.factors
            ]
            first, others = factors[0].size, sum(factor.size for factor in factors[1:])
            if (first + 4 * others) * others > _MAX_CELLS:
                raise UserError(f"{first} effects crossed with {others} need the pymer4 engine")
            yield rows, factors
