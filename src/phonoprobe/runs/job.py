"""One job of a sweep: what it was asked to do, and how far it has come."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phonoprobe.runs.locks import is_held, lock
from phonoprobe.runs.record import read_record, write_record


@dataclass(frozen=True)
class Job:
    sweep: Path
    number: int

    @property
    def record(self) -> dict[str, Any]:
        return read_record(self._path("json"))

    @property
    def log(self) -> Path:
        return self._path("log")

    @property
    def status(self) -> str:
        """`waiting`, `running`, `finished` or `failed` as recorded; `interrupted` if it stopped or died."""
        status = self.record["status"]
        if status == "running" and not is_held(self._path("lock")):
            status = self.record["status"]  # it may have ended meanwhile
            return "interrupted" if status == "running" else status
        return status

    def create(self, label: str, request: dict[str, Any]) -> None:
        write_record(self._path("json"), {"status": "waiting", "label": label, "request": request})

    @contextmanager
    def running(self) -> Iterator[None]:
        with lock(self._path("lock")):
            self._update(status="running", error=None)
            try:
                yield
            except Exception as error:
                self._update(status="failed", error=str(error) or type(error).__name__)
                raise
            self._update(status="finished")

    def _update(self, **facts: object) -> None:
        write_record(self._path("json"), self.record | facts)

    def _path(self, suffix: str) -> Path:
        return self.sweep / "jobs" / f"{self.number:03d}.{suffix}"
