"""Mistakes that a user can fix, worded for that user."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Shown as one message, with no traceback."""


def listing(names: Iterable[object], most: int = 8) -> str:
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    known = sorted(choices)
    near = difflib.get_close_matches(wrong, known, n=1)
    return f"Did you mean '{near[0]}'?" if near else f"Choices: {listing(known, most=20)}."


@contextmanager
def blamed_on(place: str, separator: str = ".") -> Iterator[None]:
    """Report a failed check of values, pydantic's or a library's own, as a mistake in `place`."""
    from pydantic import ValidationError  # slow to import, and `ls` has no use for it

    try:
        yield
    except ValidationError as error:
        # A misspelt key is also reported as the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] == "missing")
        key = ".".join(str(part) for part in first["loc"] if not isinstance(part, int))
        where = separator.join(part for part in (place, key) if part)
        if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            problem = "no such key"
        elif first["type"].startswith("missing"):
            problem = "this key is missing"
        elif first["type"] == "value_error":
            problem = first["msg"].removeprefix("Value error, ")
        else:
            shown = f", not {first['input']!r:.60}" if not isinstance(first["input"], dict | list) else ""
            problem = first["msg"].replace("Input should", "should") + shown
        raise UserError(f"{where}: {problem}" if where else problem) from None
    except (ValueError, TypeError) as error:
        raise UserError(f"{place}: {error}") from None
