"""The static figures of a condition, in any format."""

import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib

from phonoprobe.files.atomic import atomic
from phonoprobe.report.entries import Entry
from phonoprobe.report.figure import STYLE, Plate

_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_type": zlib.Z_RLE}},  # a fifth off the time to draw
    "pdf": {"dpi": 300},
    "svg": {"dpi": 300},
}
_TRUETYPE: dict[Any, Any] = {"pdf.fonttype": 42}  # journals refuse Type 3 fonts


@dataclass(frozen=True)
class Drawing:
    name: str
    caption: str
    files: dict[str, bytes]  # by format

    def save(self, folder: Path, formats: Sequence[str]) -> None:
        for form in formats:
            with atomic(folder / f"{self.name}.{form}") as draft:
                draft.write_bytes(self.files[form])


def study_plates(entry: Entry) -> Iterator[Plate]:
    # Each study's figures import libraries that the other has no use for.
    if entry.condition.study == "gestures":
        from phonoprobe.report import gestures

        yield from gestures.plates(entry.tables)
    elif entry.condition.study == "speech":
        from phonoprobe.report import speech

        yield from speech.plates(entry.tables, entry.condition.folder)


def draw(plates: Iterable[Plate], formats: Sequence[str]) -> list[Drawing]:
    with matplotlib.rc_context(STYLE | _TRUETYPE):
        return [
            Drawing(plate.name, plate.caption, {form: _rendered(plate, form) for form in formats})
            for plate in plates
        ]


def folder_of(number: int, entries: Sequence[Entry], parent: Path) -> Path:
    """Where the files of the entry with this index go."""
    return parent / f"condition-{number + 1}" if len(entries) > 1 else parent


def _rendered(plate: Plate, form: str) -> bytes:
    file = io.BytesIO()
    plate.figure.savefig(file, format=form, **_OPTIONS[form])
    return file.getvalue()
