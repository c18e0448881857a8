"""From the paths and names given to `report` to analysed conditions. Nothing stored is changed."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.files.tables import Tables, read_stored_tables
from phonoprobe.report import stored, summary
from phonoprobe.report.entries import Entry, make_entry
from phonoprobe.runs.names import EXPERIMENTS, RUNS, SWEEPS, NotFound, not_found
from phonoprobe.runs.run import Run, find_runs
from phonoprobe.runs.sweep import Condition, Sweep, stored_sweeps


@dataclass(frozen=True)
class _Source:
    condition: Condition
    sweep: Sweep | None = None  # that holds its analysis


def find_entries(paths: Sequence[Path], root: Path) -> list[Entry]:
    """A condition that several paths or repeated commands lead to appears once, as last analysed."""
    sources: dict[object, _Source] = {}
    for source in (source for path in paths for source in _sources(path, root)):
        key = _identity(source.condition)
        sources[key] = max(sources.get(key, source), source, key=_analysed_at)
    sweeps = {source.sweep.path: source.sweep for source in sources.values() if source.sweep}
    analyses = {path: stored.analysis_tables(sweep) for path, sweep in sweeps.items()}
    entries = []
    for source in sources.values():
        condition, sweep = source.condition, source.sweep
        tables = analyses[sweep.path] if sweep else _analyse(condition)
        own = summary.of_condition(tables, condition.label)
        entries.append(make_entry(condition, own, sweep.name if sweep else ""))
        if _has_new_labels(source):
            remedy = (
                f"phonoprobe analyze {sweep.name}"
                if sweep
                else f"phonoprobe probe run={condition.folder.name}"
            )
            entries[-1].warnings.append(f"This leaves out a listener's latest labels: run `{remedy}`.")
    return entries


def _sources(path: Path, root: Path) -> list[_Source]:
    path = path.expanduser()
    for folder in (path, root / "sweeps" / path):
        if (folder / "sweep.json").is_file():
            return _of_sweeps([Sweep.load(folder)])
        if records := sorted(folder.glob("*/sweep.json")):  # all the sweeps of an experiment
            return _of_sweeps([Sweep.load(record.parent) for record in records])
    if found := _of_root(path.resolve()):
        return found
    try:
        runs = find_runs(path, root.resolve())
    except NotFound:
        raise not_found("run, sweep or root", path, root, RUNS, EXPERIMENTS, SWEEPS) from None
    # A stored analysis of just these runs saves making one.
    known = _of_sweeps(stored_sweeps(runs[0].path.parent.parent.parent))
    complete = {
        _identity(source.condition): source
        for source in known
        if _is_complete(source) and not _has_new_labels(source)
    }
    return [complete.get(_identity(condition), _Source(condition)) for condition in _conditions(runs)]


def _of_sweeps(sweeps: list[Sweep]) -> list[_Source]:
    return [_Source(one, sweep if sweep.analysed else None) for sweep in sweeps for one in sweep.conditions]


def _of_root(root: Path) -> list[_Source]:
    """Its analysed sweeps, but for those that another contains, and the runs that none of them holds."""
    sources = _of_sweeps([sweep for sweep in stored_sweeps(root) if sweep.analysed])
    complete = [source.condition for source in sources if _is_complete(source)]
    sources = [one for one in sources if not any(_is_within(one.condition, whole) for whole in complete)]
    covered = {run for source in sources for run in source.condition.runs.values()}
    for folder in sorted(root.glob("runs/*")):
        runs = [Run(record.parent) for record in sorted(folder.glob("seed-*/run.json"))]
        sources += map(_Source, _conditions([run for run in runs if run not in covered]))
    return sources


def _conditions(runs: list[Run]) -> Iterator[Condition]:
    """One run's seeds, each at its last snapshot. Seeds of different lengths are never pooled."""
    by_length = defaultdict(list)
    for run in runs:
        for name in ("run.json", "config.yaml"):
            stored.confined(run.path / name, run.path)
        by_length[0 if run.record["status"] == "diverged" else max(run.snapshot_steps(), default=0)].append(
            run
        )
    if without_result := by_length.pop(0, []):
        reached = max(run.record.get("diverged_at") or run.record["step"] for run in without_result)
        by_length[max(by_length, default=max(reached, 1))] += without_result
    for step, group in sorted(by_length.items()):
        record, probes = group[0].record, _probes(group, step)
        steps = sorted({one for run in group for one in run.snapshot_steps() if one < step})
        yield Condition(
            label=str(group[0].config.get("name", group[0].path.parent.name)),
            study=record["study"],
            folder=group[0].path.parent,
            seeds=sorted(run.record["seed"] for run in group),
            step=step,
            probes=probes,
            source=record.get("source", ""),
            earlier_steps=[one for one in steps if _is_probed(group, probes, one)],
        )


def _probes(runs: list[Run], step: int) -> dict[str, str]:
    """Of each probe's stored results, those that most seeds have, and among them the newest."""
    times = defaultdict(list)
    for run in runs:
        for folder in run.path.glob("probes/*"):
            if (result := run.probe_path(folder.name, step)).is_dir():
                times[folder.name].append(result.stat().st_mtime)
    ranked = sorted(times, key=lambda result: (len(times[result]), max(times[result])))
    return {result.rpartition("-")[0]: result for result in ranked}


def _is_probed(runs: list[Run], probes: dict[str, str], step: int) -> bool:
    kept = [run for run in runs if run.snapshot_path(step).exists()]
    return all(run.probe_path(result, step).exists() for run in kept for result in probes.values())


def _identity(condition: Condition) -> object:
    seeds, results = frozenset(condition.seeds), frozenset(condition.probes.values())
    return condition.folder, seeds, tuple(condition.steps), results, condition.stats


def _is_within(part: Condition, whole: Condition) -> bool:
    """Whether `whole` has all of `part`, and more seeds, checkpoints or probes."""
    if (part.folder, part.step, part.stats) != (whole.folder, whole.step, whole.stats):
        return False
    pairs = [
        (part.seeds, whole.seeds),
        (part.steps, whole.steps),
        (part.probes.values(), whole.probes.values()),
    ]
    return all({*few} <= {*many} for few, many in pairs) and _identity(part) != _identity(whole)


def _analysed_at(source: _Source) -> float:
    return (source.sweep.path / "analysis" / "seeds.csv").stat().st_mtime if source.sweep else 0


def _has_new_labels(source: _Source) -> bool:
    """Whether the probes have not seen them, or another sweep's have and this analysis is older."""
    labelled = [
        result
        for result in source.condition.results
        if any(result.run.outputs_path(result.step).glob("*/labels/*")) and result.path.exists()
    ]
    newest = max((result.path.stat().st_mtime for result in labelled), default=0)
    return any(result.is_outdated for result in labelled) or 0 < _analysed_at(source) < newest


def _is_complete(source: _Source) -> bool:
    if not source.sweep:
        return False
    seeds = read_stored_tables(
        [stored.confined(source.sweep.path / "analysis" / "seeds.csv", source.sweep.path)]
    )
    return "unfinished" not in set(seeds.loc[seeds["condition"] == source.condition.label, "outcome"])


def _analyse(condition: Condition) -> Tables:
    from phonoprobe.analyses.sweep import STUDIES, analyse_sweep  # imports the statistics

    if condition.study not in STUDIES:
        raise UserError(f"{condition.folder} belongs to an unknown study, '{condition.study}'")
    for run in condition.runs.values():
        results = (
            run.probe_path(result, step) for result in condition.probes.values() for step in condition.steps
        )
        for path in (
            run.path / "metrics.jsonl",
            *(table for result in results for table in result.glob("*.csv")),
        ):
            stored.confined(path, run.path)
    with tempfile.TemporaryDirectory() as scratch:
        sweep = Sweep(Path(scratch).resolve(), [], [condition])
        analyse_sweep(sweep)
        return stored.analysis_tables(sweep)
