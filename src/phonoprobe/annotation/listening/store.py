"""People's labels, kept in `labels/` beside the audio. Each import is a new file, never changed."""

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


def listeners_of(folder: Path) -> dict[str, dict[str, Judgement]]:
    """Each listener's latest judgement of each audio code."""
    listeners: dict[str, dict[str, Judgement]] = {}
    for number, path in sorted(_imports(folder).items()):
        record = read_record(path)
        listeners.setdefault(record["listener"], {}).update(
            (code, Judgement(label["segments"] and tuple(label["segments"]), label["blind"], number))
            for code, label in record["labels"].items()
        )
    return listeners


def add_import(folder: Path, listener: str, judgements: dict[str, Judgement]) -> Path:
    labels = {code: {"segments": one.segments, "blind": one.blind} for code, one in judgements.items()}
    store = _store(folder)
    store.mkdir(exist_ok=True)
    with FileLock(store / "import.lock"):
        path = store / f"import-{max(_imports(folder), default=0) + 1:04d}.json"
        write_record(path, {"labelled_by": "person", "listener": listener, "labels": labels})
    return path


def _store(folder: Path) -> Path:
    return (folder if folder.is_dir() else folder.parent) / "labels"


def _imports(folder: Path) -> dict[int, Path]:
    named = ((path.stem.removeprefix("import-"), path) for path in _store(folder).glob("import-*.json"))
    return {int(number): path for number, path in named if number.isdigit()}
