"""`phonoprobe report`: analysed sweeps on one page."""

from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.report.page import write_report
from phonoprobe.runs.sweep import Sweep, stored_sweeps


def main(paths: list[Path], out: Path, export: Path | None = None, root: Path = Path("multirun")) -> None:
    sweeps = []
    for path in paths:
        found = [sweep for sweep in stored_sweeps(path) or [Sweep.load(path)] if sweep.analysed]
        if not found:
            raise UserError(f"nothing in '{path}' is analysed yet: run `phonoprobe analyze SWEEP`")
        sweeps += found
    write_report(sweeps, out)
    print(f"Report: {out}")
