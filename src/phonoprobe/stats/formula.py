"""R's formulas, turned into matrices. A formula may name only columns and a few functions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulae import expr
from formulae.categorical import Sum
from formulae.environment import Environment, VarLookupDict
from formulae.matrices import DesignMatrices
from formulae.parser import ParseError, Parser
from formulae.resolver import Resolver, ResolverError
from formulae.scanner import ScanError, Scanner
from formulae.terms import Model
from formulae.token import Token
from formulae.transforms import C
from numpy.typing import NDArray

from phonoprobe.errors import UserError, suggestion

Array = NDArray[np.float64]
FUNCTIONS = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs, "factor": C}
MAX_TERMS = 300
_ONE = expr.Literal(1, "1")
_PLUS = Token("PLUS", "+")


@dataclass(frozen=True)
class RandomTerm:
    """One `(columns | group)`. Its effects are correlated with each other and with no other term's."""

    group: str
    levels: NDArray[np.intp]
    columns: pd.DataFrame


@dataclass(frozen=True)
class Design:
    response: Array
    fixed: pd.DataFrame
    random: list[RandomTerm]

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

    def full_rank(self) -> "Design":
        columns = self.fixed.to_numpy()
        if np.linalg.matrix_rank(columns / np.abs(columns).max(axis=0).clip(min=1e-300)) < columns.shape[1]:
            raise UserError("a fixed effect is constant, or follows from the others")
        return self


def named_columns(formula: str) -> list[str]:
    return list(dict.fromkeys(_column_names(_parse(_with_dot_as(formula, "1")))))


def uses_all_columns(formula: str) -> bool:
    return _with_dot_as(formula, "1") != formula


def _with_dot_as(formula: str, terms: str) -> str:
    return re.sub(r"`[^`]*`|[\w.]+", lambda token: terms if token[0] == "." else token[0], formula)


def _parse(formula: str) -> Any:
    try:
        parser = Parser(Scanner(formula).scan())
        tree = parser.parse()
        if not parser.at_end():  # it stops quietly where it cannot go on
            raise ParseError(f"unexpected '{parser.peek().lexeme}'")
    except (ScanError, ParseError, RecursionError, IndexError) as error:
        raise UserError(f"cannot read the formula '{formula:.200}': {error}") from None
    if not _is_operation(tree, "TILDE"):
        raise UserError(f"the formula '{formula:.200}' should have the form 'response ~ terms'")
    return tree


def build_design(formula: str, table: pd.DataFrame, *, random: bool) -> Design:
    """Rows with a missing value in a column that the formula uses are left out, as in R.

    `random` says whether the model has random terms.
    """
    if uses_all_columns(formula):
        response_columns = set(_column_names(_parse(_with_dot_as(formula, "1")).left))
        others = [name for name in table.columns if name not in response_columns]
        if not 1 <= len(others) <= MAX_TERMS or any("`" in name for name in others):
            raise UserError(f"'.' should stand for 1 to {MAX_TERMS} columns, with no ` in their names")
        formula = _with_dot_as(formula, "(" + " + ".join(f"`{name}`" for name in others) + ")")
    tree = _parse(formula)
    names = list(dict.fromkeys(_column_names(tree)))
    for name in names:
        if name not in table.columns:
            raise UserError(f"the table has no column '{name}'. {suggestion(name, map(str, table.columns))}")
    rows = table[names].dropna()
    if rows.empty:
        raise UserError("no row has a value in every column of the formula")

    response = _matrix(tree.left, rows)
    # A category comes as a column for each value, and the later of two values counts as success.
    if response.shape[1] > 2 or _is_operation(tree.left, "PLUS"):
        raise UserError("the response should be one column of numbers, or of two categories")
    bars: list[Any] = []
    fixed = _matrix(_without_bars(tree.right, bars), rows)
    if bool(bars) != random:
        raise UserError(
            "a mixed model needs a random term, such as (1 | speaker)"
            if random
            else "random terms need lmer or glmer"
        )
    return Design(response.to_numpy()[:, -1], fixed, [_random_term(bar, rows) for bar in bars])


def _is_operation(node: Any, *kinds: str) -> bool:
    return isinstance(node, expr.Binary) and node.operator.kind in kinds


def _column_names(node: Any) -> Iterator[str]:
    match node:
        case expr.Variable(level=None):
            yield node.name.lexeme
        case expr.QuotedName():
            yield node.expression.lexeme[1:-1]
        case expr.Grouping():
            yield from _column_names(node.expression)
        case expr.Unary():
            yield from _column_names(node.right)
        case expr.Binary():
            yield from _column_names(node.left)
            yield from _column_names(node.right)
        case expr.Call(callee=expr.Variable() as callee, args=[argument]) if callee.name.lexeme in FUNCTIONS:
            yield from _column_names(argument)
        case expr.Call(callee=expr.Variable() as callee, args=[argument, expr.Variable() as coding]) if (
            callee.name.lexeme,
            coding.name.lexeme,
        ) == ("C", "sum"):
            yield from _column_names(argument)
        case expr.Literal(value=int() | float()):
            pass
        case _:
            raise UserError(f"a formula may use only columns, numbers, C(x, sum), {', '.join(FUNCTIONS)}")


def _without_bars(node: Any, bars: list[Any]) -> Any:
    """The fixed part of a right-hand side. Its `(… | …)` terms go to `bars`."""
    if not _is_operation(node, "PLUS", "MINUS"):
        return node
    left = _without_bars(node.left, bars)
    if isinstance(node.right, expr.Grouping) and _is_operation(node.right.expression, "PIPE"):
        bars.append(node.right.expression)
        return left
    return expr.Binary(left, node.operator, node.right)


def _with_intercept(node: Any) -> Any:
    if _is_operation(node, "PLUS", "MINUS"):
        return expr.Binary(_with_intercept(node.left), node.operator, node.right)
    return expr.Binary(_ONE, _PLUS, node)


def _random_term(bar: Any, rows: pd.DataFrame) -> RandomTerm:
    factors = list(_column_names(bar.right))
    if not factors or (isinstance(bar.right, expr.Binary) and not _is_operation(bar.right, "COLON")):
        raise UserError("after '|' should stand a column, or columns joined by ':'")
    levels = rows.groupby(factors).ngroup().to_numpy()
    if levels.max() < 1:
        raise UserError(f"a random effect needs at least two levels of {':'.join(factors)}")
    return RandomTerm(":".join(factors), levels, _matrix(_with_intercept(bar.left), rows))


def _matrix(node: Any, rows: pd.DataFrame) -> pd.DataFrame:
    try:
        terms = Resolver(node).resolve()
        model = terms if isinstance(terms, Model) else Model(terms)
        if model.group_terms or not model.common_terms:
            raise UserError("each part of a formula needs a term, and each '|' its own parentheses")
        functions = Environment([VarLookupDict([FUNCTIONS | {"sum": Sum}])])
        matrix = DesignMatrices(model, rows, functions).common.as_dataframe()
    except (ResolverError, TypeError, ValueError, KeyError, AttributeError) as error:
        raise UserError(f"the formula does not fit these columns: {error}") from None
    if not np.isfinite(matrix.to_numpy(float)).all():
        raise UserError("the formula gives values that are infinite or not numbers")
    return matrix.astype(float).rename(columns=_as_in_r)


def _as_in_r(column: str) -> str:
    return "(Intercept)" if column == "Intercept" else re.sub(r"\[(.*?)\]", r"\1", column)
