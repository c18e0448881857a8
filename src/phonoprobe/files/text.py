"""A user's text file, as text."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from phonoprobe.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def normalise(text: str) -> str:
    """One spelling for what looks the same: composed accents, and IPA's ɡ as g."""
    return unicodedata.normalize("NFC", text).replace("ɡ", "g")


def check_size(path: Path, limit_mb: int) -> None:
    if not path.is_file():
        raise UserError(f"{path}: no such file")
    if path.stat().st_size > limit_mb * 2**20:
        raise UserError(f"{path} is larger than the limit of {limit_mb} MB")


def read_text(path: Path, limit_mb: int) -> str:
    check_size(path, limit_mb)
    # The library's own ranking takes IPA for noise, so the first encoding that can decode the file wins.
    readings = from_bytes(
        path.read_bytes(), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    if not readings:
        raise UserError(f"{path} is not text: save it as UTF-8")
    return normalise(str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))))
