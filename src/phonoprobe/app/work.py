"""What a command asks of the sweeper."""

from dataclasses import dataclass, field
from typing import Any

from phonoprobe.errors import UserError
from phonoprobe.runs.sweep import Condition


@dataclass(frozen=True)
class Request:
    """One job's work. `content` holds resolved settings, so editing a config cannot change a queued job."""

    label: str
    overrides: list[str]
    content: dict[str, Any]
    cores: int = 1  # that it needs at least
    on_gpu: bool = False


@dataclass(frozen=True)
class Work:
    conditions: list[Condition] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)


def describe(label: str, seeds: list[int]) -> str:
    which = f"seed {seeds[0]}" if len(seeds) == 1 else f"{len(seeds)} seeds from {seeds[0]}"
    return f"{label}, {which}"


def check_unchanged(hashes: list[str], submitted: list[str]) -> None:
    """A queued job must store its results where its sweep will look for them."""
    if hashes != submitted:
        raise UserError("the code or the data have changed since this job was submitted")
