"""One job of a sweep: train some seeds, probe them, and mirror them to W&B."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import torch

from phonoprobe.app import workers
from phonoprobe.app.plan import Plan
from phonoprobe.app.settings import Settings
from phonoprobe.app.work import check_unchanged
from phonoprobe.probes.base import probe_run
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.run import Run
from phonoprobe.tracking import Mirror, Tracking
from phonoprobe.training.fit import Training


def is_done(plan: Plan, run: Run) -> bool:
    results = (ProbeResult(run, key, step) for key in plan.probes for step in plan.probed_steps)
    return (
        plan.has_trained(run)
        and not any(result.is_missing for result in results)
        and Mirror(run, Tracking(**plan.settings.logger.model_dump())).is_current
    )


def do(request: dict[str, Any], group: str) -> None:
    work = partial(train_seeds, group=group, hashes=[request["folder"], *request["results"]])
    threads = torch.get_num_threads()
    try:
        workers.share_out(work, Settings.model_validate(request["settings"]))
    finally:
        torch.set_num_threads(threads)  # for this process's next job


def train_seeds(
    settings: Settings, seeds: list[int], leading: bool, *, group: str, hashes: list[str]
) -> None:
    plan = Plan(settings)
    check_unchanged([plan.folder.name, *plan.probes], hashes)
    plan.check_device()
    torch.set_num_threads(
        settings.trainer.threads or max(torch.get_num_threads() // settings.trainer.devices, 1)
    )
    tracking = Tracking(**settings.logger.model_dump(), group=group)
    size = plan.recipe_class.max_stack
    for start in range(0, len(seeds), size):
        runs = {seed: Run.of_seed(plan.folder, seed) for seed in seeds[start : start + size]}
        label = f"{len(settings.seed)} seeds" if len(settings.seed) > 1 else f"Seed {seeds[0]}"
        if len(seeds) > size:
            label += f", part {start // size + 1} of {-(-len(seeds) // size)}"
        _train_stack(plan, runs, tracking, label if leading else None)
        for run in runs.values():
            for step in plan.probed_steps:
                if run.snapshot_path(step).exists():
                    probe_run(run, step, plan.probes)


def _train_stack(plan: Plan, runs: dict[int, Run], tracking: Tracking, label: str | None) -> None:
    with ExitStack() as held:
        for seed, run in runs.items():
            held.enter_context(run.locked())
            if not run.exists:
                facts = {"seed": seed, "study": plan.study, "data_checksum": plan.data.checksum}
                run.create(plan.settings.of_seed(seed), source=plan.data.source, **facts)
            elif run.record["step"] < plan.schedule.length:
                run.write_config(plan.settings.of_seed(seed))
        mirrors = [Mirror(run, tracking) for run in runs.values()]
        for mirror in mirrors:
            held.callback(mirror.close)
        # A lone run is mirrored as it trains. A stack is done in seconds, and is mirrored afterwards.
        on_saved = mirrors[0].update if len(mirrors) == 1 else lambda: None
        trainer = plan.settings.trainer
        Training(
            plan.make_recipe, plan.schedule, trainer.accelerator, label, on_saved, trainer.devices
        ).complete(runs)
