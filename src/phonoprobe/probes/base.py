"""What a probe is, and where its results are kept."""

from collections.abc import Mapping
from typing import Any, ClassVar

import pandas as pd
from filelock import FileLock

from phonoprobe.errors import blamed_on
from phonoprobe.files.tables import to_csv
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.classes import class_name, find_class
from phonoprobe.runs.identity import digest, source_digest
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.run import Run


class Probe:
    """A question put to one snapshot. Its constructor takes the settings in its YAML file."""

    study: ClassVar[str]  # that of the models it can probe
    arguments: dict[str, Any] | None = None  # its constructor's, if `make_probe` made it

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        """Tidy tables by name."""
        raise NotImplementedError

    def of_run(self, run: Run, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        """For probes that keep something in the run's folder."""
        return self(snapshot)

    def fingerprint(self) -> object:
        """What decides the results besides settings and source, such as the content of a file."""
        return None


def make_probe(name: str, probe_class: type[Probe], arguments: dict[str, Any]) -> tuple[str, Probe]:
    """The name of the folder for a probe's results, and the probe."""
    with blamed_on(f"probe.{name}"):
        probe = probe_class(**arguments)
    probe.arguments = arguments
    key = digest(class_name(probe_class), arguments, source_digest(probe_class), probe.fingerprint())
    return f"{name}-{key}", probe


def remake_probe(result: ProbeResult) -> Probe:
    """The probe that stored `result`."""
    record = result.record
    probe_class = find_class(record["probe"], Probe, trusted=False)
    return make_probe(result.probe, probe_class, record["arguments"] or {})[1]


def probe_run(run: Run, step: int, probes: Mapping[str, Probe]) -> None:
    """Store each probe's tables, with a `seed` column, under its key in `probes`, unless they are there."""
    snapshot = None
    for key, probe in probes.items():
        result = ProbeResult(run, key, step)
        if result.is_current:
            continue
        result.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{result.path}.lock"):
            if result.is_current:
                continue
            snapshot = snapshot or Snapshot.load(run.snapshot_path(step))
            with result.making(class_name(type(probe)), probe.arguments) as draft:
                for name, table in probe.of_run(run, snapshot).items():
                    seeded = pd.DataFrame({"seed": snapshot.seed, **table})
                    (draft / f"{name}.csv").write_text(to_csv(seeded), encoding="utf-8", newline="")
