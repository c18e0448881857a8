"""Splitting a written word into segments."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


def split_segments(word: str, symbols: Iterable[str]) -> list[str]:
    """Split at spaces, and otherwise after the longest symbol that fits."""
    longest_first = sorted(symbols, key=len, reverse=True)
    segments, rest = [], word
    while rest := rest.lstrip():
        symbol = next((symbol for symbol in longest_first if rest.startswith(symbol)), None)
        if symbol is None:
            raise ValueError(f"'{rest[0]}' in '{word:.60}' is not among the language's segments")
        segments.append(symbol)
        rest = rest.removeprefix(symbol)
    return segments
