"""mgcv's `s(…)` terms, as columns and the ridge penalties on them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from phonoprobe.errors import UserError
from phonoprobe.stats import syntax
from phonoprobe.stats.formula import Array, Terms, group_levels, resolve
from phonoprobe.stats.splines import ThinPlate

FREE = -1
MAX_COEFFICIENTS = 30_000
_MAX_K = 100
_FORMS = 's(x), s(x, by=f), s(x, group, bs="fs"), s(group, bs="re") or s(group, x, bs="re"), with k= and m='


@dataclass(frozen=True)
class Smooth:
    """Columns with the same number in `penalties` share a smoothing parameter; FREE ones have none."""

    name: str
    matrix: sparse.csc_array
    penalties: NDArray[np.intp]
    evaluate: Callable[[pd.DataFrame], Array] | None = None  # None for a random term
    variables: tuple[str, ...] = ()


def build_smooths(call: Any, rows: pd.DataFrame) -> list[Smooth]:
    """One smooth, or one for each category of `by`."""
    variables, given = syntax.arguments(call)
    by = given.pop("by", None)
    values = {name: getattr(node, "value", None) for name, node in given.items()}
    options: dict[str, Any] = {"k": 9 if values.get("m") == 1 else 10, "m": 2, "bs": "tp"} | values
    form = (options["bs"], len(variables))
    if set(given) - {"k", "m", "bs"} or form not in [("tp", 1), ("fs", 2), ("re", 1), ("re", 2)]:
        raise UserError(f"a smooth should be {_FORMS}")
    if options["m"] not in (1, 2) or options["k"] not in range(3, _MAX_K + 1):
        raise UserError(f"in a smooth, m should be 1 or 2, and k a whole number from 3 to {_MAX_K}")
    size, order = int(options["k"]), int(options["m"])
    name = f"s({','.join(resolve(variable).common_terms[0].name for variable in variables)})"
    parts: list[tuple[str, Callable[[pd.DataFrame], Any]]] = [(name, lambda rows: 1)]
    if by is not None:
        weights = _coded(by, rows)
        parts = [
            (f"{name}:{column}", partial(lambda place, rows: weights(rows)[:, [place]], place))
            for place, column in enumerate(weights.matrix)
        ]

    if options["bs"] == "re":
        group, *slope = _group_first(variables, rows)
        columns = _coded(slope[0], rows).matrix.to_numpy() if slope else np.ones((len(rows), 1))
        columns, shared = columns / np.abs(columns).max().clip(min=1e-300), np.zeros(columns.shape[1], int)
        return [_by_group(label, columns * weight(rows), shared, group, rows) for label, weight in parts]

    if options["bs"] == "fs" and _is_category(variables[0], rows):
        variables.reverse()
    basis = _basis(variables[0], rows, size, order, name)
    if options["bs"] == "fs":
        shared = np.minimum(np.arange(size), order)  # the constant and the line have a variance each
        return [
            _by_group(label, basis(rows) * weight(rows), shared, variables[1], rows)
            for label, weight in parts
        ]

    # Without its constant a smooth sums to zero, unless numbers multiply it.
    first = 0 if by is not None and not _is_category(by, rows) else 1
    penalties = np.where(np.arange(size) < order, FREE, 0)[first:]
    functions = {
        label: partial(lambda weight, rows: basis(rows)[:, first:] * weight(rows), weight)
        for label, weight in parts
    }
    used = tuple(syntax.column_names(call))
    return [
        Smooth(label, sparse.csc_array(function(rows)), penalties, function, used)
        for label, function in functions.items()
    ]


def _coded(variable: Any, rows: pd.DataFrame) -> Terms:
    return Terms(resolve(variable), rows)


def _is_category(variable: Any, rows: pd.DataFrame) -> bool:
    if syntax.is_call(variable, "factor") or syntax.is_call(variable, "C"):
        return True
    return not all(pd.api.types.is_numeric_dtype(rows[name]) for name in syntax.column_names(variable))


def _group_first(variables: list[Any], rows: pd.DataFrame) -> list[Any]:
    ordered = sorted(variables, key=lambda variable: not _is_category(variable, rows))
    if len(ordered) > 1 and not _is_category(ordered[0], rows):
        raise UserError('say which of two columns of numbers is the group: s(factor(group), x, bs="re")')
    return ordered


def _basis(
    variable: Any, rows: pd.DataFrame, size: int, order: int, name: str
) -> Callable[[pd.DataFrame], Array]:
    if _is_category(variable, rows) or (coded := _coded(variable, rows)).matrix.shape[1] != 1:
        raise UserError(f"{name} needs a column of numbers")
    x = coded.matrix.to_numpy()[:, 0]
    if (distinct := len(np.unique(x))) < size:
        advice = f"write k={distinct}" if distinct >= 3 else "a smooth needs three"
        raise UserError(f"{name} has {distinct} distinct values, too few for k={size}: {advice}")
    spline = ThinPlate(x, size, order)
    return lambda rows: spline(coded(rows)[:, 0])


def _by_group(
    name: str, columns: Array, penalties: NDArray[np.intp], group: Any, rows: pd.DataFrame
) -> Smooth:
    """A copy of `columns` for each level of the group, column by column."""
    levels = group_levels(syntax.groupings(group)[-1], rows)
    count, (row, column) = levels.max() + 1, np.nonzero(columns)
    if (size := columns.shape[1] * count) > MAX_COEFFICIENTS:
        raise UserError(f"{name} has {size:,} coefficients, more than the limit of {MAX_COEFFICIENTS:,}")
    places = (row, column * count + levels[row])
    matrix = sparse.csc_array((columns[row, column], places), (len(rows), size))
    return Smooth(name, matrix, np.repeat(penalties, count))
