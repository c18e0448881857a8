"""Locks on files, which the system frees when their holder dies."""

from contextlib import AbstractContextManager
from pathlib import Path


def lock(path: Path, timeout: float = -1) -> AbstractContextManager[object]:
    """Take the lock now, or raise TimeoutError after `timeout` seconds. The context lets go of it."""
    from filelock import FileLock  # slow to import, and `ls` seldom needs it

    return FileLock(path).acquire(timeout=timeout)


def is_held(path: Path) -> bool:
    try:
        with lock(path, timeout=0):
            return False
    except OSError:  # held, or in a folder that we may only read
        return True
