"""Mistakes that a user can fix, worded for that user."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

UNKNOWN_KEY = "unknown_key"
_OUT_OF_MEMORY = ("out of memory", "can't allocate memory")  # torch's words on a GPU, and on a CPU


class UserError(Exception):
    """Shown as one message, with no traceback."""


def listing(names: Iterable[object], most: int = 8) -> str:
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    known = sorted(choices)
    return near(wrong, known) or f"Choices: {listing(known, most=20)}."


def near(wrong: str, choices: Iterable[str], prefix: str = "") -> str:
    """A question that offers the closest choice, or else the last that starts alike. Empty if none does."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold()

    known = {plain(choice): choice for choice in choices}
    found = difflib.get_close_matches(plain(wrong), known, n=1)
    found = found or [choice for choice in known if wrong and choice.startswith(plain(wrong))]
    return f"Did you mean '{prefix}{known[found[-1]]}'?" if found else ""


def explanation(error: BaseException) -> str | None:
    """For what a user can mend. None for a fault of the program, which deserves its traceback."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}" if error.filename else error.strerror.lower()
    if isinstance(error, UserError | OSError):
        return str(error)
    if isinstance(error, MemoryError) or any(words in str(error) for words in _OUT_OF_MEMORY):
        return "out of memory: ask for a smaller batch, model or table, or for fewer seeds at once"
    return None


@contextmanager
def blamed_on(place: str, separator: str = ".") -> Iterator[None]:
    """Report a failed check of values, pydantic's or a library's own, as a mistake in `place`."""
    from pydantic import ValidationError  # slow to import, and `ls` has no use for it

    try:
        yield
    except ValidationError as error:
        # A misspelt key is also reported as the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] == "missing")
        inner = [first["ctx"]["key"]] if first["type"] == UNKNOWN_KEY else []
        key = ".".join(str(part) for part in (*first["loc"], *inner) if not isinstance(part, int))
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
