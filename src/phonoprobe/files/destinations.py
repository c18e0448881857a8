"""The places that users name for a command's output, checked before its work starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.files.atomic import atomic, staged


def check_file(path: Path, *endings: str) -> None:
    if path.is_dir() or path.suffix.lower() not in endings:
        raise UserError(f"{path} should be a file that ends in {' or '.join(endings)}")
    check_folder(path.parent)


def check_folder(path: Path) -> None:
    """That it is there or can be made, and takes new files."""
    existing = next(folder for folder in (path.absolute(), *path.absolute().parents) if folder.exists())
    if not existing.is_dir():
        raise UserError(f"{existing} is a file, where a folder is needed")
    if not os.access(existing, os.W_OK):
        raise UserError(f"{existing} is read-only")


def check_empty(folder: Path) -> None:
    check_folder(folder)
    if any(folder.glob("[!.]*")):
        raise UserError(f"{folder} is not an empty folder, and what it holds is never replaced or added to")


@contextmanager
def new_folder(folder: Path, last: str) -> Iterator[Path]:
    """Yield a place for files that reach `folder` together. `last` is the one that marks them complete."""
    check_empty(folder)
    # An empty folder may be the shell's own, or a mount, so it is filled and not replaced.
    with staged(folder, last) if folder.exists() else atomic(folder) as draft:
        draft.mkdir(exist_ok=True)
        yield draft
        check_empty(folder)  # another command may have been quicker
