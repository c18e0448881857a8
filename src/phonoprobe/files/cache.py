"""Things that are slow to make and can always be made again."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from phonoprobe.files.atomic import atomic


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """The cache entry `name`. If it is missing, one process calls `build(path)` while others wait."""
    entry = Path(os.environ.get("PHONOPROBE_CACHE") or user_cache_path("phonoprobe")) / name
    if not entry.exists():
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):
            if not entry.exists():
                with atomic(entry) as draft:
                    build(draft)
    return entry
