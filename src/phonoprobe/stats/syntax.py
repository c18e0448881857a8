"""R's formulas, as trees. A formula may name only columns and a few functions."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from formulae import expr
from formulae.parser import ParseError, Parser
from formulae.scanner import ScanError, Scanner
from formulae.token import Token
from formulae.transforms import C, I

from phonoprobe.errors import UserError

FUNCTIONS = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs, "I": I, "factor": C}
_MAX_POWER = 9


def named_columns(formula: str) -> list[str]:
    return list(dict.fromkeys(column_names(parse(with_dot_as(formula, "1")))))


def uses_all_columns(formula: str) -> bool:
    return with_dot_as(formula, "1") != formula


def with_dot_as(formula: str, terms: str) -> str:
    return re.sub(r"`[^`]*`|[\w.]+", lambda token: terms if token[0] == "." else token[0], formula)


class _RScanner(Scanner):
    def scan_token(self) -> None:
        if self.match("^"):
            self.tokens.append(Token("STAR_STAR", "**"))
        elif self.match("|"):
            self.match("|")
            self.add_token("PIPE")
        else:
            super().scan_token()


def parse(formula: str) -> Any:
    try:
        parser = Parser(_RScanner(formula).scan())
        tree = parser.parse()
        if not parser.at_end():  # it stops quietly where it cannot go on
            raise ParseError(f"unexpected '{parser.peek().lexeme}'")
    except (ScanError, ParseError, RecursionError, IndexError) as error:
        raise UserError(f"cannot read the formula '{formula:.200}': {error}") from None
    if not is_operation(tree, "TILDE"):
        raise UserError(f"the formula '{formula:.200}' should have the form 'response ~ terms'")
    return tree


def is_operation(node: Any, *kinds: str) -> bool:
    return isinstance(node, expr.Binary) and node.operator.kind in kinds


def is_call(node: Any, name: str) -> bool:
    return isinstance(node, expr.Call) and getattr(node.callee, "name", None) == Token("IDENTIFIER", name)


def is_bar(node: Any) -> bool:
    return isinstance(node, expr.Grouping) and is_operation(node.expression, "PIPE")


def column_names(node: Any) -> Iterator[str]:
    match node:
        case expr.Variable(level=None):
            yield node.name.lexeme
        case expr.QuotedName():
            yield node.expression.lexeme[1:-1]
        case expr.Grouping():
            yield from column_names(node.expression)
        case expr.Unary():
            yield from column_names(node.right)
        case expr.Binary() if is_operation(node, "STAR_STAR"):
            names, power = list(column_names(node.left)), getattr(node.right, "value", None)
            if not names or not isinstance(power, int | float) or power > _MAX_POWER:
                raise UserError(f"'^' should stand between columns and a number up to {_MAX_POWER}")
            yield from names
        case expr.Binary():
            yield from column_names(node.left)
            yield from column_names(node.right)
        case expr.Call(args=[argument]) if any(is_call(node, name) for name in FUNCTIONS):
            yield from column_names(argument)
        case expr.Call(args=[argument, expr.Variable(name=Token(lexeme="sum"))]) if is_call(node, "C"):
            yield from column_names(argument)
        case expr.Call() if is_call(node, "s"):
            variables, options = arguments(node)
            for variable in [*variables, options.get("by", expr.Literal(1))]:
                yield from column_names(variable)
        case expr.Literal(value=int() | float()):
            pass
        case _:
            raise UserError(f"a formula may use only columns, numbers, C(x, sum), s, {', '.join(FUNCTIONS)}")


def arguments(call: Any) -> tuple[list[Any], dict[str, Any]]:
    named = {each.name.name.lexeme: each.value for each in call.args if isinstance(each, expr.Assign)}
    return [each for each in call.args if not isinstance(each, expr.Assign)], named


def parametric_part(node: Any, others: list[Any]) -> Any:
    """A right-hand side without its `(… | …)` and `s(…)` terms, which go to `others`."""
    if not is_operation(node, "PLUS", "MINUS"):
        return node
    left = parametric_part(node.left, others)
    if is_operation(node, "PLUS") and (is_bar(node.right) or is_call(node.right, "s")):
        others.append(node.right)
        return left
    return expr.Binary(left, node.operator, node.right)


def with_intercept(node: Any) -> Any:
    if is_operation(node, "PLUS", "MINUS"):
        return expr.Binary(with_intercept(node.left), node.operator, node.right)
    return expr.Binary(expr.Literal(1, "1"), Token("PLUS", "+"), node)


def groupings(node: Any) -> list[list[str]]:
    """The columns of each grouping factor that stands after a bar: `a/b` is `a` and `a:b`."""
    if isinstance(node, expr.Grouping):
        return groupings(node.expression)
    if is_operation(node, "SLASH"):
        outer = groupings(node.left)
        return outer + [outer[-1] + inner for inner in groupings(node.right)]
    if is_operation(node, "COLON"):
        return [left + right for left in groupings(node.left) for right in groupings(node.right)]
    if isinstance(node, expr.Binary) or not (names := list(column_names(node))):
        raise UserError("a group should be a column, or columns joined by ':' or '/'")
    return [names]
