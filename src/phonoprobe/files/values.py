"""From a table's text to numbers and categories, as people write them."""

import pandas as pd

from phonoprobe.errors import UserError

_MISSING = ["", "NA", "NaN", "nan", "#N/A", "N/A"]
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
    if numbers.notna().mean() >= _MOSTLY:
        raise UserError(f"{_place(cells, present[numbers.isna()])} is no number; leave a missing value empty")
    # In a transcription case matters (E and e), but not in a word (Front and front).
    words = present[present.str.len() > 2].drop_duplicates()
    if (
        twins := words[
            words.str.capitalize().duplicated()
            & (words.str.istitle() | words.str.isupper() | words.str.islower())
        ]
    ).size:
        raise UserError(f"{_place(cells, twins)} is also written in another case: spell it one way")
    return present.reindex(cells.index)


def _place(column: pd.Series, faulty: pd.Series) -> str:
    return f"line {faulty.index[0]}, column {column.name}: '{faulty.iloc[0]:.40}'"
