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
_ADVICE = re.compile(r": listen, with `[^;]*")  # for the author, and not for the paper's readers
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
_FIGURES = re.compile(f"{_NUMBER}(?: to {_NUMBER})?")


def as_csv(table: pd.DataFrame) -> bytes:
    """Excel reads IPA only after a byte order mark."""
    text = to_csv(table)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def as_latex(table: pd.DataFrame) -> bytes:
    """A booktabs tabular with numbers to three digits. Empty columns go, and notes stand below."""
    texts = {str(name): [_text(cell) for cell in column] for name, column in table.items()}
    notes = texts.pop("note", None) or texts.pop("reason", None) or [""] * len(table)
    notes = [_ADVICE.sub("", note) for note in notes]
    marks = {note: f"$^{{{number}}}$" for number, note in enumerate(dict.fromkeys(filter(None, notes)), 1)}
    columns = {name: cells for name, cells in texts.items() if any(cells)}
    header, *rows = ([*map(_typeset, row)] for row in (columns, *zip(*columns.values(), strict=True)))
    body = [[first + marks.get(note, ""), *rest] for (first, *rest), note in zip(rows, notes, strict=True)]
    below = [
        [rf"\multicolumn{{{len(columns)}}}{{p{{0.8\linewidth}}}}{{\footnotesize{mark}{_typeset(note)}}}"]
        for note, mark in marks.items()
    ]
    return "".join(
        [
            rf"\begin{{tabular}}{{{''.join(map(_alignment, columns.values()))}}}" + "\n",
            *("\\toprule\n", _lines([header]), "\\midrule\n", _lines(body), "\\bottomrule\n", _lines(below)),
            "\\end{tabular}\n",
        ]
    ).encode()


def _lines(rows: list[list[str]]) -> str:
    return "".join(" & ".join(row) + " \\\\\n" for row in rows)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return summary.number(cell)
    return "" if pd.isna(cell) else str(cell)


def _alignment(cells: list[str]) -> str:
    return "r" if all(_FIGURES.fullmatch(cell) for cell in cells if cell) else "l"


def _typeset(cell: str) -> str:
    if not _FIGURES.fullmatch(cell):
        return cell.translate(_ESCAPES)
    in_math = re.sub(_NUMBER, r"$\g<0>$", cell)
    return re.sub(r"e([-+]\d+)", lambda power: rf"\times10^{{{int(power[1])}}}", in_math)
