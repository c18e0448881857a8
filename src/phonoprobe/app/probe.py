"""`phonoprobe probe`: a sweep of probes over stored checkpoints."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser

from phonoprobe.app import hydra_cli
from phonoprobe.app.launching import Launcher
from phonoprobe.app.overrides import Variant, key_of
from phonoprobe.app.settings import ProbeSettings
from phonoprobe.app.work import Request, Work, describe
from phonoprobe.errors import UserError, listing
from phonoprobe.runs.run import Run, find_runs
from phonoprobe.runs.sweep import Condition

LISTED = ("run", "step", "seed", "probe")
_MOST_IN_A_JOB = {"gestures": 100}  # checkpoints; one of these takes less time than starting a job

log = logging.getLogger(__name__)


def main(arguments: list[str]) -> None:
    overrides, options = hydra_cli.split(arguments)
    keys = list(map(key_of, overrides))
    if "run" not in keys and not options:
        raise UserError("name what to probe with run=RUN: `phonoprobe ls` lists them")
    # Hydra applies a setting such as probe.latents.samples before the sweeper is called.
    with hydra_cli.explained():
        typed = {one.key_or_group: one for one in OverridesParser.create().parse_overrides(overrides)}
    values: dict[str, list[Any]] = {
        key: _values(one) for key, one in typed.items() if key in ("run", "root", "probe")
    }
    if "probe" in values:
        overrides = [text for text in overrides if key_of(text) != "probe"]
        overrides.append(f"probe=[{','.join(dict.fromkeys(values['probe']))}]")
    elif "run" in values:
        root = Path(values.get("root", ["multirun"])[0]).expanduser()
        overrides.append(f"probe={find_runs(values['run'][0], root)[0].record['study']}")
    hydra_cli.run("probe", "probing", [*overrides, *options])


def check(variant: Variant) -> ProbeSettings:
    settings = ProbeSettings.check(variant.config)
    if not settings.probe:
        raise UserError("probe=none leaves nothing to do")
    return settings


@contextmanager
def prepared(variants: list[tuple[Variant, ProbeSettings]], launcher: Launcher) -> Iterator[Work]:
    chosen = [
        (variant, settings, label, *_checkpoints(runs, settings))
        for variant, settings in variants
        for label, runs in _by_folder(settings).items()
    ]
    from phonoprobe.app.probing import make_probes, use_gpu

    work = Work()
    for variant, general, label, runs, steps in chosen:
        settings, record = general.of_run(runs[0], variant.typed_keys), runs[0].record
        probes = make_probes(settings.probe, record["study"])
        condition = Condition(
            f"{label} {variant.label}".strip(),
            record["study"],
            runs[0].path.parent,
            [run.record["seed"] for run in runs],
            steps[-1],
            dict(zip(settings.probe, probes, strict=True)),
            record["source"],
            steps[:-1],
            settings.stats.engine,
        )
        work.conditions.append(condition)
        content = {
            "command": "probe",
            "study": condition.study,
            "probe": settings.model_dump()["probe"],
            "results": list(probes),
        }
        missing = list(dict.fromkeys((one.run, one.step) for one in condition.results if one.is_missing))
        size = _MOST_IN_A_JOB.get(condition.study, 1)
        for start in range(0, len(missing), size):
            part = missing[start : start + size]
            name = describe(condition.label, list(dict.fromkeys(run.record["seed"] for run, _ in part)))
            name += f", step {listing(sorted({step for _, step in part}))}"
            own = content | {"checkpoints": [(str(run.path), step) for run, step in part]}
            work.requests.append(Request(name, variant.overrides, own, on_gpu=use_gpu(settings.probe)))
    yield work


def _values(override: Any) -> list[str]:
    if override.is_discrete_sweep():
        values = list(override.sweep_iterator())
    else:
        values = value if isinstance(value := override.value(), list) else [value]
    return [getattr(value, "text", str(value)) for value in values] or [""]


def _by_folder(settings: ProbeSettings) -> dict[str, list[Run]]:
    """The named seeds, with those of one run together, under that run's name."""
    folders: dict[Path, dict[int, Run]] = defaultdict(dict)
    for name in settings.run:
        for run in find_runs(name, Path(settings.root)):
            if run != Run.of_seed(run.path.parent, seed := run.record["seed"]):
                raise UserError(f"{run.path} should be named seed-{seed:02d}, inside a folder for its run")
            folders[run.path.parent][seed] = run
    for folder, runs in folders.items():
        if absent := set(settings.seed or []) - set(runs):
            raise UserError(f"{folder.name} has no seed {min(absent)}, only {listing(runs)}")
    distinct = len({folder.name for folder in folders}) == len(folders)
    return {
        folder.name if distinct else str(folder): [runs[seed] for seed in sorted(set(settings.seed or runs))]
        for folder, runs in folders.items()
    }


def _checkpoints(runs: list[Run], settings: ProbeSettings) -> tuple[list[Run], list[int]]:
    """The seeds to analyse and their steps. The last step is the last that the seeds share."""
    name = runs[0].path.parent.name
    stored = {run: set(run.snapshot_steps()) for run in runs}
    known = sorted(set().union(*stored.values()))
    if not known:
        raise UserError(f"{name} has no snapshot yet")
    if isinstance(settings.step, list):
        steps = sorted(set(settings.step))
        if absent := [step for step in steps if step not in known]:
            raise UserError(f"{name} has no snapshot of step {absent[0]}, only of {listing(known, most=30)}")
    else:
        shared = set(known).intersection(
            *(steps for run, steps in stored.items() if steps and run.status != "diverged")
        )
        if not shared:
            raise UserError(f"the seeds of {name} share no snapshot: choose step= from {listing(known, 30)}")
        steps = [step for step in known if step <= max(shared)] if settings.step == "all" else [max(shared)]
    behind = [run for run in runs if steps[-1] not in stored[run] and not run.diverged_by(steps[-1])]
    if behind:
        seeds = listing(run.record["seed"] for run in behind)
        log.warning("%s: left out for lack of a snapshot of step %d: seed %s.", name, steps[-1], seeds)
    return [run for run in runs if run not in behind], steps
