"""`phonoprobe analyze`, which also ends every sweep."""

import itertools
from pathlib import Path

from phonoprobe.analyses.sweep import analyse_sweep
from phonoprobe.errors import UserError
from phonoprobe.report import summary
from phonoprobe.report.page import write_report
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.sweep import Sweep


def main(sweep: Path, root: Path) -> None:
    stored = Sweep.load(sweep if sweep.exists() else root / "sweeps" / sweep)
    _take_in_new_labels(stored)
    conclude(stored)


def _take_in_new_labels(sweep: Sweep) -> None:
    for condition in sweep.conditions:
        for place in itertools.product(condition.runs.values(), condition.probes.values(), condition.steps):
            if (result := ProbeResult(*place)).is_outdated:
                from phonoprobe.probes.base import probe_run, remake_probe

                probe_run(result.run, result.step, {result.key: remake_probe(result)})


def conclude(sweep: Sweep, strict: bool = True) -> None:
    """Analyse, report and print. If `strict`, unfinished seeds or no usable one end in an error."""
    tables = analyse_sweep(sweep)
    write_report([sweep], sweep.path / "report.html", sweep.path / "figures")
    for condition in sweep.conditions:
        print(f"\n{condition.label} ({condition.folder.name}, step {condition.step})")
        if condition.source:
            print(f"Trained on {condition.source}.")
        if text := summary.as_text(summary.of_condition(tables, condition.label)):
            print(text)
    print(f"\nReport: {sweep.path / 'report.html'}")
    outcomes = set(tables["seeds"]["outcome"])
    if strict and "unfinished" in outcomes:
        raise UserError("some seeds have not finished; the sweep's command trains what is missing")
    if strict and outcomes == {"diverged"}:
        raise UserError("every seed diverged")
