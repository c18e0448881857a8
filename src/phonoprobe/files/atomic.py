"""Writes that a kill at any moment leaves whole or not begun."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or a new folder, which becomes `path` once it is complete."""
    with _draft(path.parent, path) as draft:
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)


@contextmanager
def staged(folder: Path, last: str = "") -> Iterator[Path]:
    """Yield a folder whose entries move into `folder` once all are complete, and `last` after the others."""
    with _draft(folder, folder) as draft:
        draft.mkdir()
        yield draft
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == last):
            entry.replace(folder / entry.name)


def remove_whole(folder: Path) -> None:
    """If it is there. A kill never leaves part of it under its name."""
    if folder.exists():
        with _draft(folder.parent, folder) as draft:
            folder.rename(draft)


def remove_drafts(folder: Path) -> None:
    """Clear what killed writers left. The caller holds the lock that they held."""
    for draft in folder.glob(f".*{PARTIAL}"):
        _remove(draft)


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    with atomic(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


@contextmanager
def _draft(folder: Path, meant: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex[:12]}{PARTIAL}"
    try:
        yield draft
    except OSError as error:
        # A full disk names no file, and a draft's name means nothing to the user.
        if error.errno and PARTIAL in str(error.filename or PARTIAL):
            error.filename = str(meant)
        raise
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
