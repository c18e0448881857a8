"""From a table's text to numbers and categories, as people write them."""

import pandas as pd

from phonoprobe.errors import UserError

_MISSING = ["", "NA", "NaN", "nan", "#N/A", "N/A", "n/a"]
_MOSTLY = 0.8


def typed_column(cells: pd.Series) -> pd.Series:
    """Numbers if all are, and otherwise categories. The index holds line numbers."""
    present = cells[~cells.isin(_MISSING)]
    written = present.str.replace("−", "-")
    with_comma = written[written.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?")]
    if len(with_comma):
        if (
            with_comma.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
            or written.str.contains(".", regex=False).any()
        ):
            raise UserError(f"{_place(cells, with_comma)} may have a decimal comma or a thousands separator")
        written = written.str.replace(",", ".")
    numbers = pd.to_numeric(written, errors="coerce")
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
    return present.reindex(cells.index)


def _place(column: pd.Series, faulty: pd.Series) -> str:
    return f"line {faulty.index[0]}, column {column.name}: '{faulty.iloc[0]:.40}'"
