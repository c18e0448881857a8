"""The static figures of a condition, in any format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from phonoprobe.files.atomic import write_bytes
from phonoprobe.report.entries import Entry
from phonoprobe.report.figure import Plate, rendered, styled


@dataclass(frozen=True)
class Drawing:
    name: str
    caption: str
    files: dict[str, bytes]  # by format

    def save(self, folder: Path, formats: Sequence[str]) -> None:
        for form in formats:
            write_bytes(folder / f"{self.name}.{form}", self.files[form])


def study_plates(entry: Entry) -> Iterator[Plate]:
    # Each study's figures import libraries that the other has no use for.
    if entry.condition.study == "gestures":
        from phonoprobe.report import gestures

        yield from gestures.plates(entry.tables)
    elif entry.condition.study == "speech":
        from phonoprobe.report import speech

        yield from speech.plates(entry.tables, entry.condition.folder)


def draw(plates: Iterable[Plate], formats: Sequence[str]) -> list[Drawing]:
    with styled():
        return [
            Drawing(plate.name, plate.caption, {form: rendered(plate.figure, form) for form in formats})
            for plate in plates
        ]


def folder_of(number: int, entries: Sequence[Entry], parent: Path) -> Path:
    """Where the files of the entry with this index go."""
    return parent / f"condition-{number + 1}" if len(entries) > 1 else parent
