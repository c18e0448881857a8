"""What a probe is, and where its results are kept."""

from collections.abc import Mapping
from typing import ClassVar

import pandas as pd
from filelock import FileLock

from phonoprobe.files.atomic import atomic
from phonoprobe.files.tables import to_csv
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.run import Run


class Probe:
    """A question put to one snapshot. Its constructor takes the settings in its YAML file."""

    study: ClassVar[str]  # that of the models it can probe

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        """Tidy tables by name."""
        raise NotImplementedError


def probe_run(run: Run, step: int, probes: Mapping[str, Probe]) -> None:
    """Store each probe's tables, with a `seed` column, under its key in `probes`, unless they are there."""
    snapshot = None
    for result, probe in probes.items():
        folder = run.probe_path(result, step)
        if folder.exists():
            continue
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if folder.exists():
                continue
            snapshot = snapshot or Snapshot.load(run.snapshot_path(step))
            with atomic(folder) as draft:
                draft.mkdir()
                for name, table in probe(snapshot).items():
                    seeded = pd.DataFrame({"seed": snapshot.seed, **table})
                    (draft / f"{name}.csv").write_text(to_csv(seeded), encoding="utf-8", newline="")
