"""The one reader of users' tables, and the reader and writer of ours."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from phonoprobe.errors import UserError, listing, near
from phonoprobe.files.atomic import write_text
from phonoprobe.files.text import check_size, normalise, read_text

Tables = dict[str, pd.DataFrame]
Reading = Callable[[], Iterator[tuple[int, list[str]]]]
LIMIT_MB, _WORKBOOK_LIMIT_MB = 200, 20
MAX_LINES, MAX_SHEET_CELLS = 5_000_000, 20_000_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_ROWS_SEARCHED_FOR_HEADER = 30
# Text even if they look like numbers, or are empty.
_TEXT_COLUMNS = [
    *("word", "surface", "segment", "articulator", "condition"),
    *("reason", "transcription", "violations", "nearest_word"),
]


def read_table(path: Path, required: Sequence[str], with_others: bool = False) -> pd.DataFrame:
    """The `required` columns of a table, or all that have a heading, as text, indexed by line number.

    The header is the first row that names them, which also settles the separator or the sheet.
    """
    readings = _readings(path)
    wanted = [_column_key(name) for name in required]
    try:
        reading, header_line, headings = _find_header(readings, wanted)
        header = list(map(_column_key, headings))
        if missing := [name for name, key in zip(required, wanted, strict=True) if key not in header]:
            hint = near(missing[0], filter(None, headings))
            raise UserError(f"{path} has no column named {listing(missing)}. {hint}".removesuffix(". "))
        if with_others:
            spelt = dict(zip(wanted, required, strict=True))
            required = [spelt.get(key, heading) for key, heading in zip(header, headings, strict=True) if key]
            wanted = [key for key in header if key]
        if repeated := [key for key in wanted if header.count(key) > 1]:
            raise UserError(f"{path} has two columns named {listing(repeated)}")
        places = [header.index(key) for key in wanted]
        rows = {}
        for line, cells in reading():
            if line <= header_line or not any(cells):
                continue
            if any(cells[len(header) :]):
                raise UserError(f"{path}, line {line}: {len(cells)} cells under {len(header)} headings")
            rows[line] = [cells[place] if place < len(cells) else "" for place in places]
    except csv.Error as error:
        raise UserError(f"{path} is not a table: {error}") from None
    if not rows:
        raise UserError(f"{path} has a header and no rows")
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=list(required))


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, to_csv(table))


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    return _respell(table, r"^(?=['=+@\t\r-])", "'").to_csv(index=False, lineterminator="\n")


def read_stored_tables(paths: Sequence[Path]) -> pd.DataFrame:
    """Tables with one header that `write_table` wrote, joined. Words such as 'nan' and 'NA' stay words."""
    parts = [path.read_bytes().partition(b"\n") for path in paths]
    for path, (header, newline, rows) in zip(paths, parts, strict=True):
        if header != parts[0][0] or not (rows or newline).endswith(b"\n"):
            raise UserError(f"{path} is damaged")
    joined = io.BytesIO(b"".join([parts[0][0], b"\n", *(rows for _, _, rows in parts)]))
    try:
        table = pd.read_csv(
            joined, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(_TEXT_COLUMNS, str)
        )
    except ValueError:
        raise UserError(f"{paths[0]}{', or one like it,' * (len(paths) > 1)} is damaged") from None
    return _respell(table, "^'", "")


def _respell(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    changes = {}
    for name in table.select_dtypes(exclude=["number", "bool"]):
        texts = (value for value in table[name].unique() if isinstance(value, str))
        if changed := {text: re.sub(pattern, replacement, text) for text in texts if re.match(pattern, text)}:
            changes[name] = table[name].replace(changed)
    return table.assign(**changes).rename(columns=lambda name: re.sub(pattern, replacement, str(name)))


def _column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", normalise(name).strip().casefold())


def _readings(path: Path) -> list[Reading]:
    """Each way to get rows from the file: by sheet, or by separator."""
    if path.suffix.lower() not in _WORKBOOKS:
        text = read_text(path, LIMIT_MB)
        if text.count("\n") > MAX_LINES:
            raise UserError(f"{path} has more than the limit of {MAX_LINES:,} lines")
        return [partial(_text_rows, text, separator) for separator in "\t,;|"]
    check_size(path, _WORKBOOK_LIMIT_MB)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        return [partial(_sheet_rows, _cells(path, sheet)) for sheet in sheets]
    except CalamineError as error:
        raise UserError(f"{path} cannot be read as a spreadsheet: {error}") from None


def _cells(path: Path, sheet: CalamineSheet) -> list[list[Any]]:
    rows, columns = (last + 1 for last in sheet.end or (0, 0))
    if rows * columns > MAX_SHEET_CELLS:
        raise UserError(
            f"{path}: the sheet '{sheet.name}' reaches row {rows:,} and column {columns:,}, "
            f"past the limit of {MAX_SHEET_CELLS:,} cells: delete any stray cell"
        )
    return sheet.to_python(skip_empty_area=False)


def _text_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, [cell.strip().rstrip("\0") for cell in cells]) for cells in reader)


def _sheet_rows(rows: list[list[Any]]) -> Iterator[tuple[int, list[str]]]:
    def as_text(cell: object) -> str:
        return str(cell).removesuffix(".0") if isinstance(cell, float) else normalise(str(cell)).strip()

    return ((line, list(map(as_text, cells))) for line, cells in enumerate(rows, 1))


def _find_header(readings: list[Reading], wanted: list[str]) -> tuple[Reading, int, list[str]]:
    candidates = [
        (reading, line, cells)
        for reading in readings
        for line, cells in itertools.islice(reading(), _ROWS_SEARCHED_FOR_HEADER)
    ]
    return max(
        candidates,
        key=lambda row: len(set(wanted) & set(map(_column_key, row[2]))),
        default=(readings[0], 0, []),
    )
