"""A user's text file, as text."""

import unicodedata
from pathlib import Path

from phonoprobe.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LOOKALIKES = {"ɡ": "g", "\N{NO-BREAK SPACE}": " ", "\N{ZERO WIDTH SPACE}": "", "\r\n": "\n", "\r": "\n"}


def normalise(text: str) -> str:
    """One spelling for what looks the same: composed accents, IPA's ɡ as g, and one kind of space."""
    text = unicodedata.normalize("NFC", text)
    for written, meant in _LOOKALIKES.items():
        text = text.replace(written, meant)
    return text


def check_size(path: Path, limit_mb: int) -> None:
    if not path.is_file():
        raise UserError(f"{path} is a folder, not a file" if path.is_dir() else f"{path}: no such file")
    if path.stat().st_size > limit_mb * 2**20:
        raise UserError(f"{path} is larger than the limit of {limit_mb} MB")


def read_text(path: Path, limit_mb: int) -> str:
    from charset_normalizer import from_bytes  # `ls` has no use for it

    check_size(path, limit_mb)
    # The library's own ranking takes IPA for noise, so the first encoding that can decode the file wins.
    readings = from_bytes(
        path.read_bytes(), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    if not readings:
        raise UserError(f"{path} is not text: save it as UTF-8")
    return normalise(str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))))
