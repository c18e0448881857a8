"""`phonoprobe analyze`, which also ends every sweep."""

from pathlib import Path

from phonoprobe.analyses.sweep import analyse_sweep
from phonoprobe.errors import UserError
from phonoprobe.report import summary
from phonoprobe.report.page import write_report
from phonoprobe.runs.names import SWEEPS, not_found
from phonoprobe.runs.queue import slurm_queue
from phonoprobe.runs.sweep import Sweep
from phonoprobe.tracking.remote import Tracking
from phonoprobe.tracking.sweep import mirror_sweep

_MOST_JOBS_NAMED = 20


def main(sweep: Path, root: Path) -> None:
    for folder in (sweep, root / "sweeps" / sweep):
        if (folder / "sweep.json").is_file():
            return conclude(Sweep.load(folder))
    raise not_found("sweep", sweep, root, SWEEPS)


def _renew_results(sweep: Sweep) -> None:
    """Those that predate a listener's labels, or have lost part of a table."""
    for condition in sweep.conditions:
        for result in condition.results:
            if result.can_be_renewed:
                from phonoprobe.probes.base import probe_run, remake_probe

                probe_run(result.run, result.step, {result.key: remake_probe(result)})


def conclude(sweep: Sweep, may_upload: bool = False) -> None:
    """Analyse, report and print. Unfinished seeds, or no usable one, end in an error."""
    _renew_results(sweep)
    tables = analyse_sweep(sweep)
    write_report([sweep], sweep.path / "report.html", sweep.path / "figures")
    tracking = Tracking(**sweep.logger)
    if tracking.mode == "online" and not may_upload:  # never on a stored file's word
        tracking.mode = "offline"
    mirror_sweep(sweep, tracking)
    for condition in sweep.conditions:
        print(f"\n{condition.label} ({condition.folder.name}, step {condition.step})")
        if condition.source:
            print(f"Trained on {condition.source}.")
        if text := summary.as_text(summary.of_condition(tables, condition.label)):
            print(text)
    print(f"\nReport: {sweep.path / 'report.html'}")
    outcomes = set(tables["seeds"]["outcome"])
    if "unfinished" in outcomes:
        raise UserError(_what_is_missing(sweep))
    if outcomes == {"diverged"}:
        raise UserError("every seed diverged")


def _what_is_missing(sweep: Sweep) -> str:
    states = sweep.job_states(slurm_queue() if sweep.slurm_ids else None)
    lines = []
    for job, state in zip(sweep.jobs, states, strict=True):
        if state != "finished":
            record, log = job.record, sweep.log_of(job)
            how = f"failed: {record['error']}" if state == "failed" else f"is {state}"
            lines.append(f"job {job.number} ({record['label']}) {how}" + f"\n    log: {log}" * log.exists())
    if len(lines) > _MOST_JOBS_NAMED:
        lines[_MOST_JOBS_NAMED:] = [f"and {len(lines) - _MOST_JOBS_NAMED} more, in {sweep.path / 'jobs'}"]
    busy = {"queued", "running"} & set(states)
    advice = (
        "Analyse again when its jobs have ended." if busy else "The sweep's command does what is missing."
    )
    return "\n  ".join([f"the analysis is partial: some seeds have not finished. {advice}", *lines])
