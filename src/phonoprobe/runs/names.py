"""The names of what a root holds, for a user who has mistyped one."""

from pathlib import Path

from phonoprobe.errors import UserError, near

RUNS, EXPERIMENTS, SWEEPS = "runs/*", "sweeps/*", "sweeps/*/*"


class NotFound(UserError):
    """Nothing is stored under a name."""


def not_found(kind: str, name: str | Path, root: Path, *patterns: str) -> NotFound:
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    known = ["/".join(path.relative_to(root).parts[1:]) for path in paths]
    return NotFound(f"no {kind} at '{name}'. {near(str(name), known) or '`phonoprobe ls` lists them.'}")
