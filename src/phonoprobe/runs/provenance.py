"""What made a run: library versions and commit."""

import contextlib
import functools
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path

import phonoprobe


@functools.cache
def provenance() -> dict[str, object]:
    versions = {"phonoprobe": phonoprobe.__version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in ("torch", "pytorch-lightning", "numpy")}
    return {"versions": versions, "commit": _commit()}


def _commit() -> str | None:
    checkout = Path(phonoprobe.__file__).parents[2]
    if (checkout / ".git").exists():
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.check_output(
                command, cwd=checkout, text=True, stderr=subprocess.DEVNULL
            ).strip()
    return None
