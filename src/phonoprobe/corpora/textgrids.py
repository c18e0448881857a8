"""The labelled intervals of a TextGrid's tier."""

from pathlib import Path
from typing import NamedTuple

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from phonoprobe.errors import UserError
from phonoprobe.files.text import read_text

LIMIT_MB = 100


class Interval(NamedTuple):
    start: float
    end: float
    label: str


def read_tiers(path: Path) -> list[tuple[str, list[Interval]]]:
    """Each interval tier's name, with all its intervals, the empty ones too."""
    try:
        tiers = parseTextgridStr(read_text(path, LIMIT_MB), includeEmptyIntervals=True)["tiers"]
        return [
            (
                tier["name"],
                [Interval(float(start), float(end), label.strip()) for start, end, label in tier["entries"]],
            )
            for tier in tiers
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, LookupError, ValueError, TypeError, AttributeError):
        raise UserError(f"{path} is not a TextGrid in Praat's long or short text format") from None
