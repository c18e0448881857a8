"""One probe's tables for one snapshot, and whether listeners have labelled anything since."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phonoprobe.files.atomic import atomic, remove_whole
from phonoprobe.files.sizes import is_whole, table_sizes
from phonoprobe.runs.record import FORMAT, read_record
from phonoprobe.runs.run import Run

_RECORD = "probe.json"


@dataclass(frozen=True)
class ProbeResult:
    run: Run
    key: str
    step: int

    @property
    def path(self) -> Path:
        return self.run.probe_path(self.key, self.step)

    @property
    def probe(self) -> str:
        return self.key.rpartition("-")[0]

    @property
    def labels(self) -> list[str]:
        """The listeners' imports that it took into account."""
        return self.record["labels"] if (self.path / _RECORD).exists() else []

    @property
    def record(self) -> dict[str, Any]:
        return read_record(self.path / _RECORD)

    @property
    def is_outdated(self) -> bool:
        return (self.path / _RECORD).exists() and self.labels != self._imports()

    @property
    def is_current(self) -> bool:
        return self.path.exists() and self.is_whole and not self.is_outdated

    @property
    def is_whole(self) -> bool:
        """A result of 0.1.0 has no record, and is taken on trust."""
        return not (self.path / _RECORD).exists() or is_whole(self.path, self.record["sizes"])

    @property
    def can_be_renewed(self) -> bool:
        return self.is_missing and (self.path / _RECORD).exists()

    @property
    def is_missing(self) -> bool:
        """Whether there is a snapshot that still needs this probe."""
        return self.run.snapshot_path(self.step).exists() and not self.is_current

    @contextmanager
    def making(self, probe: str, arguments: dict[str, Any] | None) -> Iterator[Path]:
        """Yield a folder for the tables. The caller holds this result's lock."""
        # Labels imported from now on outdate the result.
        record = {"format": FORMAT, "probe": probe, "arguments": arguments, "labels": self._imports()}
        with atomic(self.path) as draft:
            draft.mkdir()
            yield draft
            (draft / _RECORD).write_text(json.dumps(record | {"sizes": table_sizes(draft)}), encoding="utf-8")
            remove_whole(self.path)

    def _imports(self) -> list[str]:
        outputs = self.run.outputs_path(self.step)
        return sorted(path.relative_to(outputs).as_posix() for path in outputs.glob("*/labels/import-*.json"))


def stored_results(run: Run) -> list[ProbeResult]:
    """In order of step."""
    folders = (path for path in run.path.glob("probes/*/step-*") if path.name[5:].isdigit())
    results = (ProbeResult(run, path.parent.name, int(path.name[5:])) for path in folders)
    return sorted(results, key=lambda result: (result.step, result.key))
