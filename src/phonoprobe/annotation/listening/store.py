"""People's labels, kept in `labels/` beside the audio. Each import is a new file, never changed.

Those of read-only audio are kept beside its table, in `NAME.labels/`.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from phonoprobe.runs.record import read_record, write_record

Segments = tuple[str, ...] | None  # None is unanalysable


@dataclass(frozen=True)
class Judgement:
    segments: Segments
    blind: bool  # given without seeing the model's transcription
    number: int = 0  # of the import


def listeners_of(folder: Path, table: Path) -> dict[str, dict[str, Judgement]]:
    """Each listener's latest judgement of each audio code."""
    listeners: dict[str, dict[str, Judgement]] = {}
    for number, path in _imports(folder, table):
        record = read_record(path)
        listeners.setdefault(record["listener"], {}).update(
            (code, Judgement(label["segments"] and tuple(label["segments"]), label["blind"], number))
            for code, label in record["labels"].items()
        )
    return listeners


def add_import(folder: Path, table: Path, listener: str, judgements: dict[str, Judgement]) -> Path:
    labels = {code: {"segments": one.segments, "blind": one.blind} for code, one in judgements.items()}
    store, beside_table = _stores(folder, table)
    if not os.access(store if store.exists() else store.parent, os.W_OK):
        store = beside_table
    store.mkdir(exist_ok=True)
    with FileLock(store / "import.lock"):
        last = max((number for number, _ in _imports(folder, table)), default=0)
        path = store / f"import-{last + 1:04d}.json"
        write_record(path, {"labelled_by": "person", "listener": listener, "labels": labels})
    return path


def _stores(folder: Path, table: Path) -> tuple[Path, Path]:
    return (folder if folder.is_dir() else folder.parent) / "labels", table.with_suffix(".labels")


def _imports(folder: Path, table: Path) -> list[tuple[int, Path]]:
    """In order."""
    paths = (path for store in _stores(folder, table) for path in store.glob("import-*.json"))
    named = ((path.stem.removeprefix("import-"), path) for path in paths)
    return sorted((int(number), path) for number, path in named if number.isdigit())
