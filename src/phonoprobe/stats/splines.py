"""Thin-plate regression splines of one variable (Wood 2003), with a penalty that is a plain ridge."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import eigsh

from phonoprobe.stats.formula import Array

_MAX_KNOTS = 1000
_ROWS_AT_ONCE = 2000


class ThinPlate:
    """`size` functions of x, orthogonal on the data, penalised by their derivative of this `order`.

    The first `order` of them (a constant, and then a line) cost nothing. The roughness of the rest is the sum
    of their squared coefficients.
    """

    def __init__(self, x: Array, size: int, order: int) -> None:
        self.order = order
        self._centre, self._spread = x.mean(), x.std()
        distinct = (np.unique(x) - self._centre) / self._spread
        self._knots = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), _MAX_KNOTS)).astype(int)]
        kernel = self._kernel(self._knots)
        few = len(kernel) < 10 * size
        values, vectors = (
            np.linalg.eigh(kernel) if few else eigsh(kernel, size, v0=np.exp(np.tanh(self._knots)))
        )
        vectors = vectors[:, np.argsort(-np.abs(values))[:size]]
        self._weights = vectors @ linalg.null_space(self._free(self._knots).T @ vectors)

        raw = self._raw(x)
        free, rough = raw[:, :order], raw[:, order:]
        overlap = np.linalg.lstsq(free, rough)[0]
        rough = rough - free @ overlap
        sizes, axes = linalg.eigh(rough.T @ rough / len(x), self._weights.T @ kernel @ self._weights)
        axes /= np.sqrt(sizes.max())
        self._transform = np.block([[np.eye(order), -overlap @ axes], [np.zeros_like(overlap.T), axes]])

    def __call__(self, x: Array) -> Array:
        return self._raw(x) @ self._transform

    def _raw(self, x: Array) -> Array:
        distinct, places = np.unique((x - self._centre) / self._spread, return_inverse=True)
        parts = np.array_split(distinct, 1 + len(distinct) // _ROWS_AT_ONCE)
        rough = np.vstack([self._kernel(part) @ self._weights for part in parts])
        return np.hstack([self._free(distinct), rough])[places]

    def _free(self, x: Array) -> Array:
        return np.vander(x, self.order, increasing=True)

    def _kernel(self, x: Array) -> Array:
        distance = np.abs(x[:, None] - self._knots)
        return -distance if self.order == 1 else distance * distance * distance
