"""R's formulas, turned into matrices. A formula may name only columns and a few functions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulae import expr
from formulae.environment import Environment, VarLookupDict
from formulae.matrices import DesignMatrices
from formulae.parser import ParseError, Parser
from formulae.resolver import Resolver
from formulae.scanner import ScanError, Scanner
from formulae.terms import Model
from formulae.token import Token
from numpy.typing import NDArray

from phonoprobe.errors import UserError, suggestion

Array = NDArray[np.float64]
FUNCTIONS = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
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


def build_design(formula: str, table: pd.DataFrame) -> Design:
    """Rows with a missing value in a column that the formula names are left out, as in R."""
    try:
        tree = Parser(Scanner(formula).scan()).parse()
    except (ScanError, ParseError, RecursionError) as error:
        raise UserError(f"cannot read the formula '{formula}': {error}") from None
    if not _is_operation(tree, "TILDE"):
        raise UserError(f"the formula '{formula}' should have the form 'response ~ terms'")
    names = list(dict.fromkeys(_column_names(tree)))
    for name in names:
        if name not in table.columns:
            raise UserError(f"the table has no column '{name}'. {suggestion(name, map(str, table.columns))}")
    rows = table[names].dropna()
    if rows.empty:
        raise UserError("no row has a value in every column of the formula")

    response = _matrix(tree.left, rows)
    if response.shape[1] != 1:
        raise UserError("the response should be one column of numbers")
    bars: list[Any] = []
    fixed = _matrix(_without_bars(tree.right, bars), rows)
    return Design(response.to_numpy()[:, 0], fixed, [_random_term(bar, rows) for bar in bars])


def _is_operation(node: Any, *kinds: str) -> bool:
    return isinstance(node, expr.Binary) and node.operator.kind in kinds


def _column_names(node: Any) -> Iterator[str]:
    match node:
        case expr.Variable():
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
        case expr.Literal(value=int() | float()):
            pass
        case _:
            raise UserError(
                f"a formula may use only columns, numbers and the functions {', '.join(FUNCTIONS)}"
            )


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
    return RandomTerm(":".join(factors), levels, _matrix(_with_intercept(bar.left), rows))


def _matrix(node: Any, rows: pd.DataFrame) -> pd.DataFrame:
    terms = Resolver(node).resolve()
    model = terms if isinstance(terms, Model) else Model(terms)
    if model.group_terms or not model.common_terms:
        raise UserError("each part of a formula needs a term, and each '|' its own parentheses")
    matrix = DesignMatrices(model, rows, Environment([VarLookupDict([FUNCTIONS])])).common.as_dataframe()
    if not np.isfinite(matrix.to_numpy(float)).all():
        raise UserError("the formula gives values that are infinite or not numbers")
    return matrix.astype(float).rename(columns=_as_in_r)


def _as_in_r(column: str) -> str:
    return "(Intercept)" if column == "Intercept" else re.sub(r"\[(.*?)\]", r"\1", column)
