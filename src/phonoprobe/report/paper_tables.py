"""Tables as files for a spreadsheet or a paper."""

import re

import pandas as pd

from phonoprobe.files.tables import to_csv
from phonoprobe.report import summary

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be arguments of the line break before it.
        "[": "{[}",
        "*": "{*}",
        **dict.fromkeys([*range(32), 127], " "),
    }
)
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
_FIGURES = re.compile(f"{_NUMBER}(?: to {_NUMBER})?")
_WRAPPED = r"p{0.22\linewidth}"
_LONGEST_UNWRAPPED = 32


def as_csv(table: pd.DataFrame) -> bytes:
    """Excel reads IPA only after a byte order mark."""
    text = to_csv(table)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def as_latex(table: pd.DataFrame) -> bytes:
    """A booktabs tabular, without empty columns, and with numbers to three digits."""
    texts = {str(name): [_text(cell) for cell in column] for name, column in table.items()}
    columns = {name: cells for name, cells in texts.items() if any(cells)}
    rows = [
        " & ".join(map(_typeset, row)) + r" \\" for row in (columns, *zip(*columns.values(), strict=True))
    ]
    lines = [
        rf"\begin{{tabular}}{{{''.join(map(_alignment, columns.values()))}}}",
        *(r"\toprule", rows[0], r"\midrule", *rows[1:], r"\bottomrule", r"\end{tabular}"),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return summary.number(cell)
    return "" if pd.isna(cell) else str(cell)


def _alignment(cells: list[str]) -> str:
    if all(_FIGURES.fullmatch(cell) for cell in cells if cell):
        return "r"
    return _WRAPPED if any(len(cell) > _LONGEST_UNWRAPPED and " " in cell for cell in cells) else "l"


def _typeset(cell: str) -> str:
    if not _FIGURES.fullmatch(cell):
        return cell.translate(_ESCAPES)
    in_math = re.sub(_NUMBER, r"$\g<0>$", cell)
    return re.sub(r"e([-+]\d+)", lambda power: rf"\times10^{{{int(power[1])}}}", in_math)
