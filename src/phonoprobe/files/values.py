"""From a table's text to numbers and categories, as people write them."""

import math

import pandas as pd

from phonoprobe.errors import UserError

MISSING = ["", "NA", "NaN", "nan", "#N/A", "N/A", "n/a"]
_MOSTLY = 0.8
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # not NFKC, which makes pʰ into ph


def typed_column(cells: pd.Series) -> pd.Series:
    """Numbers if all are, and otherwise categories. The index holds line numbers."""
    present = cells[~cells.isin(MISSING)]
    try:
        numbers = pd.to_numeric(present)
    except ValueError:
        codes, distinct = present.factorize()
        spellings = pd.Series(distinct, present.index[~present.duplicated()], name=cells.name)
        numbers = (
            pd.to_numeric(_plainly_written(spellings), errors="coerce").iloc[codes].set_axis(present.index)
        )
    if (infinite := present[numbers.abs() == math.inf]).size:
        raise UserError(f"{_place(cells, infinite)} is infinite; leave a missing value empty")
    if numbers.notna().all():
        return numbers.reindex(cells.index)
    others = present[numbers.isna()]
    if numbers.notna().mean() >= _MOSTLY or (
        numbers.notna().any() and not any(map(str.isalpha, "".join(others)))
    ):
        raise UserError(f"{_place(cells, others)} is no number; leave a missing value empty")
    # In a transcription case matters (E and e, Eb and eb), but not in a word (Front and front, VN and vn).
    words = present.drop_duplicates()
    one_case = words.str.isupper() | words.str.islower()
    words = words[(one_case & (words.str.len() > 1)) | (words.str.istitle() & (words.str.len() > 2))]
    if (twins := words[words.str.lower().duplicated()]).size:
        raise UserError(f"{_place(cells, twins)} is also written in another case: spell it one way")
    plain = words.str.translate(_FULL_WIDTH).str.rstrip(".,;")
    if (twins := words[(plain != words) & plain.isin(words)]).size:
        raise UserError(f"{_place(cells, twins)} is also written '{plain[twins.index[0]]}': spell it one way")
    return present.reindex(cells.index)


def _plainly_written(spellings: pd.Series) -> pd.Series:
    """With a decimal point and no thousands separators."""
    written = spellings.str.normalize("NFKC").str.replace("−", "-")
    written = written.where(~spellings.str.contains("[⁰¹²³⁴-₉]"), spellings)  # tone 1² is not twelve
    for separator, point in [(" '’", ".,"), (",", "."), (".", ",")]:
        grouped = rf"[-+]?[1-9]\d{{0,2}}(?:[{separator}]\d{{3}})+"
        # 1,234 alone may be either, but not beside 1,234.5 or 1,234,567.
        certain = grouped + (
            rf"(?:[{point}]\d+)?" if " " in separator else rf"(?:[{separator}]\d{{3}}|[{point}]\d+)"
        )
        if (
            written.str.fullmatch(certain).any()
            and written.str.fullmatch(rf"(?:{grouped}|[-+]?\d+)(?:[{point}]\d+)?").all()
        ):
            written = written.str.replace(f"[{separator}]", "", regex=True)
            if separator == ".":
                return written.str.replace(",", ".")
    with_comma = written[written.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?")]
    if with_comma.empty:
        return written
    if (
        with_comma.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
        or written.str.contains(".", regex=False).any()
    ):
        raise UserError(f"{_place(spellings, with_comma)} may have a decimal comma or a thousands separator")
    return written.str.replace(",", ".")


def _place(column: pd.Series, faulty: pd.Series) -> str:
    return f"line {faulty.index[0]}, column {column.name}: '{faulty.iloc[0]:.40}'"
