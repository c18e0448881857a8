"""The intervals of a TextGrid's tiers.

Praat's two text formats are one sequence of numbers and quoted texts, and all else is comment. They are read
here because praatIO drops minus signs, refuses exponents, and takes a file that is cut short for a whole one.
"""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from phonoprobe.errors import UserError
from phonoprobe.files.text import read_text

LIMIT_MB = 100
_VALUE = re.compile(
    r'("[^"]*+(?:""[^"]*+)*+")'  # a text, in which a quote is doubled
    r"|(?<![^\s=])([-+]?\.?\d[-+.\deE]*+)(?!\S)"  # a number that stands free
    r"|!.*|\[[ \d]*+\]"  # a comment, or an index
)


class Interval(NamedTuple):
    start: float
    end: float
    label: str


def read_tiers(path: Path) -> list[tuple[str, list[Interval]]]:
    """Each interval tier's name, with all its intervals, the empty ones too."""
    found = _VALUE.finditer(read_text(path, LIMIT_MB))
    values = (value[0] for value in found if value.lastindex)
    try:
        if not _text(values).startswith("ooTextFile") or _text(values) != "TextGrid":
            raise ValueError
        tiers = []
        for _ in _entries(values):
            kind, name = _text(values), _text(values)
            if kind == "IntervalTier":
                intervals = [Interval(_time(values), _time(values), _text(values)) for _ in _entries(values)]
                tiers.append((name, intervals))
            else:
                for _ in _entries(values):
                    _time(values), _text(values)
        if next(values, None):
            raise ValueError
    except ValueError, StopIteration:
        raise UserError(
            f"{path} is cut short, or is not a TextGrid in Praat's long or short text format"
        ) from None
    return tiers


def _entries(values: Iterator[str]) -> range:
    """A grid or a tier starts with its span, and then says how much it holds."""
    _time(values), _time(values)
    return range(int(next(values)))


def _time(values: Iterator[str]) -> float:
    if not math.isfinite(time := float(next(values))):
        raise ValueError
    return time


def _text(values: Iterator[str]) -> str:
    if not (quoted := next(values)).startswith('"'):
        raise ValueError
    return quoted[1:-1].replace('""', '"').strip()
