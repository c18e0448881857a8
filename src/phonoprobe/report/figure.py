"""What all figures share."""

import io
import zlib
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#999999"
PALETTE = (BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a user's word is a $
    "font.family": "DejaVu Sans",  # ships with matplotlib, and covers the IPA
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # spares a search for the title's place
    "legend.frameon": False,
    "savefig.dpi": 130,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_type": zlib.Z_RLE}},  # a fifth off the time to draw
    "pdf": {"dpi": 300},
    "svg": {"dpi": 300},
}


@dataclass(frozen=True)
class Plate:
    name: str
    caption: str
    figure: Figure


def styled() -> AbstractContextManager[None]:
    """Figures are both made and rendered within this."""
    return matplotlib.rc_context(STYLE)


def rendered(figure: Figure, form: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form, **_OPTIONS[form])
    return file.getvalue()


def faint(n_lines: int) -> float:
    """The opacity at which this many lines can be told apart."""
    return min(0.9, 2 / n_lines**0.6)
