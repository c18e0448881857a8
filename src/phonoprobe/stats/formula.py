"""A formula and a table, turned into matrices."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulae.categorical import Sum
from formulae.environment import Environment, VarLookupDict
from formulae.matrices import DesignMatrices
from formulae.resolver import Resolver, ResolverError
from formulae.terms import Model
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from phonoprobe.errors import UserError, suggestion
from phonoprobe.stats import syntax

Array = NDArray[np.float64]
MAX_TERMS = 300
MAX_COLUMNS, MAX_CELLS = 5000, 300_000_000


class Terms:
    """Part of a formula, coded on `rows`. Called on other rows, it codes them in the same way."""

    def __init__(self, model: Model, rows: pd.DataFrame) -> None:
        _check_size(model, rows)
        with _explained():
            functions = Environment([VarLookupDict([syntax.FUNCTIONS | {"sum": Sum}])])
            self._coded = DesignMatrices(model, rows, functions).common
            self.matrix = _finite(self._coded.as_dataframe().astype(float)).rename(columns=_as_in_r)
        self.variables = sorted(model.var_names & set(rows.columns))

    def __call__(self, rows: pd.DataFrame) -> Array:
        with _explained():
            return _finite(self._coded.evaluate_new_data(rows).design_matrix.astype(float))


@dataclass(frozen=True)
class RandomTerm:
    """One `(columns | group)`. Its effects are correlated with each other and with no other term's."""

    group: str
    levels: NDArray[np.intp]
    columns: pd.DataFrame


@dataclass(frozen=True)
class Design:
    rows: pd.DataFrame
    response: Array
    parametric: Terms
    random: list[RandomTerm]
    smooths: list[Any]  # the formula's calls of s()

    @property
    def fixed(self) -> pd.DataFrame:
        return self.parametric.matrix

    def family(self, asked: str | None) -> str:
        if asked not in (None, "binomial", "gaussian"):
            raise UserError(f"the family should be binomial or gaussian, not {asked}")
        return asked or ("binomial" if len(np.unique(self.response)) <= 2 else "gaussian")

    def successes(self) -> Array:
        """1 where the response has the later of its two values."""
        values = np.unique(self.response)
        if len(values) != 2:
            raise UserError(f"the response should have two values, not {len(values)}")
        return (self.response == values[1]).astype(float)

    def full_rank(self) -> Design:
        if not has_full_rank(self.fixed.to_numpy()):
            raise UserError("a fixed effect is constant, or follows from the others")
        return self


def build_design(formula: str, table: pd.DataFrame, *, random: bool, smooth: bool = False) -> Design:
    """Rows with a missing value in a column that the formula uses are left out, as in R.

    `random` and `smooth` say whether the model has such terms.
    """
    if syntax.uses_all_columns(formula):
        response_columns = set(syntax.column_names(syntax.parse(syntax.with_dot_as(formula, "1")).left))
        others = [name for name in table.columns if name not in response_columns]
        if not 1 <= len(others) <= MAX_TERMS or any("`" in name for name in others):
            raise UserError(f"'.' should stand for 1 to {MAX_TERMS} columns, with no ` in their names")
        formula = syntax.with_dot_as(formula, "(" + " + ".join(f"`{name}`" for name in others) + ")")
    tree = syntax.parse(formula)
    names = list(dict.fromkeys(syntax.column_names(tree)))
    for name in names:
        if name not in table.columns:
            raise UserError(f"the table has no column '{name}'. {suggestion(name, map(str, table.columns))}")
        if table[name].isna().all():
            raise UserError(f"the column '{name}' is empty")
    rows = table[names].dropna()
    if rows.empty:
        raise UserError("no row has a value in every column of the formula")

    response = Terms(resolve(tree.left), rows).matrix
    # A category comes as a column for each value, and the later of two values counts as success.
    if response.shape[1] > 2 or syntax.is_operation(tree.left, "PLUS"):
        raise UserError("the response should be one column of numbers, or of two categories")
    special: list[Any] = []
    parametric = resolve(syntax.parametric_part(tree.right, special))
    bars = [term.expression for term in special if syntax.is_bar(term)]
    smooths = [term for term in special if not syntax.is_bar(term)]
    if smooths and not smooth:
        raise UserError("s() needs gamm")
    if bars and not random:
        raise UserError('random terms need lmer or glmer, or s(speaker, bs="re") in gamm')
    if smooth and not smooths:
        raise UserError("an additive model needs a smooth, such as s(time)")
    if random and not bars:
        raise UserError("a mixed model needs a random term, such as (1 | speaker)")
    terms = [term for bar in bars for term in _random_terms(bar, rows)]
    return Design(rows, response.to_numpy()[:, -1], Terms(parametric, rows), terms, smooths)


def has_full_rank(columns: Array) -> bool:
    return np.linalg.matrix_rank(columns / np.abs(columns).max(axis=0).clip(min=1e-300)) == columns.shape[1]


def group_levels(factors: list[str], rows: pd.DataFrame) -> NDArray[np.intp]:
    levels = rows.groupby(factors, observed=True).ngroup().to_numpy()
    if levels.max() < 1:
        raise UserError(f"a random effect needs at least two levels of {':'.join(factors)}")
    return levels


def resolve(node: Any) -> Model:
    with _explained():
        terms = Resolver(node).resolve()
        model = terms if isinstance(terms, Model) else Model(terms)
    if model.group_terms or not model.common_terms:
        raise UserError("each part of a formula needs a term, and each '|' its own parentheses")
    if any(re.search(r"\bs\(", term.name) for term in model.common_terms):
        raise UserError("s() should be a term of its own; for a smooth in each category, write s(x, by=f)")
    for term in model.common_terms:
        # '/' and '^' leave terms sharing their components, which each must code in its own way.
        if hasattr(term, "components"):
            term.components = deepcopy(term.components)
    return model


def _random_terms(bar: Any, rows: pd.DataFrame) -> Iterator[RandomTerm]:
    for factors in syntax.groupings(bar.right):
        model = resolve(syntax.with_intercept(bar.left))
        for part in map(Model, model.common_terms) if bar.operator.lexeme == "||" else [model]:
            yield RandomTerm(":".join(factors), group_levels(factors, rows), Terms(part, rows).matrix)


def _check_size(model: Model, rows: pd.DataFrame) -> None:
    """A column of names or numbers that differ in every row would give a matrix of rows by rows."""

    def width(part: Any) -> int:
        columns = [rows[name] for name in part.var_names if name in rows]
        is_factor = str(part.name).startswith(("factor(", "C("))
        return math.prod(one.nunique() for one in columns if is_factor or not is_numeric_dtype(one))

    widths = {
        term.name: math.prod(map(width, getattr(term, "components", []))) for term in model.common_terms
    }
    if (total := sum(widths.values())) > MAX_COLUMNS or total * len(rows) > MAX_CELLS:
        widest = max(widths, key=widths.__getitem__)
        raise UserError(
            f"'{widest}' has {widths[widest]:,} categories in {len(rows):,} rows, which passes the limit of "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells: leave it out, or make it a random effect"
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (ResolverError, TypeError, ValueError, KeyError, AttributeError, UnboundLocalError) as error:
        raise UserError(f"the formula does not fit these columns: {error}") from None


def _finite(matrix: Any) -> Any:
    if not np.isfinite(np.asarray(matrix)).all():
        raise UserError("the formula gives values that are infinite or not numbers")
    return matrix


def _as_in_r(column: str) -> str:
    return (
        "(Intercept)" if column == "Intercept" else re.sub(r"\[(.*?)\]", r"\1", column).replace(" ** ", "^")
    )
