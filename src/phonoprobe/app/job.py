"""One job of a sweep: train some seeds, probe them, and mirror them to W&B."""

import itertools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

from phonoprobe.app import workers
from phonoprobe.app.plan import Plan
from phonoprobe.app.probing import check_devices
from phonoprobe.app.settings import Settings
from phonoprobe.app.work import check_unchanged
from phonoprobe.probes.base import probe_run
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.runs.run import Run
from phonoprobe.tracking.mirror import Mirror
from phonoprobe.tracking.remote import Tracking, new_id
from phonoprobe.training.fit import Training


def is_done(plan: Plan, run: Run) -> bool:
    results = (ProbeResult(run, key, step) for key in plan.probes for step in plan.probed_steps)
    return plan.has_trained(run) and not any(result.is_missing for result in results)


def do(request: dict[str, Any]) -> None:
    work = partial(train_seeds, request=request)
    threads = torch.get_num_threads()
    try:
        workers.share_out(work, Settings.model_validate(request["settings"]))
    finally:
        torch.set_num_threads(threads)  # for this process's next job


def train_seeds(settings: Settings, seeds: list[int], leading: bool, *, request: dict[str, Any]) -> None:
    plan = Plan(settings)
    check_unchanged([plan.folder.name, *plan.probes], [request["folder"], *request["results"]])
    plan.check_device()
    check_devices(settings.probe)
    trainer = settings.trainer
    torch.set_num_threads(trainer.threads or max(torch.get_num_threads() // trainer.devices, 1))
    tracking = Tracking(**settings.logger.model_dump())
    size = plan.recipe_class.max_stack
    for start in range(0, len(seeds), size):
        runs = {seed: Run.of_seed(plan.folder, seed) for seed in seeds[start : start + size]}
        label = f"{len(settings.seed)} seeds" if len(settings.seed) > 1 else f"Seed {seeds[0]}"
        if len(seeds) > size:
            label += f", part {start // size + 1} of {-(-len(seeds) // size)}"
        with ExitStack() as open_mirrors:
            mirrors = [Mirror(run, tracking) for run in runs.values()]
            for mirror in mirrors:
                open_mirrors.callback(mirror.close)
            # A lone run is mirrored as it trains. A stack is done in seconds, and is mirrored afterwards.
            on_saved = mirrors[0].update if len(mirrors) == 1 else lambda: None
            with _held(plan, runs, request["take_turns"]):
                shown = label if leading else None
                training = Training(
                    plan.make_recipe, plan.schedule, trainer.accelerator, shown, on_saved, trainer.devices
                )
                training.complete(runs)
            for run, step in itertools.product(runs.values(), plan.probed_steps):
                if run.snapshot_path(step).exists():
                    probe_run(run, step, plan.probes)


@contextmanager
def _held(plan: Plan, runs: dict[int, Run], wait: bool) -> Iterator[None]:
    """Lock the runs, and make those that are new."""
    with ExitStack() as held:
        for seed, run in sorted(runs.items()):  # in one order, so that no two jobs wait for each other
            held.enter_context(run.locked(wait))
            if not run.exists:
                facts = {"seed": seed, "study": plan.study, "data_checksum": plan.data.checksum}
                run.create(plan.settings.of_seed(seed), source=plan.data.source, wandb_id=new_id(), **facts)
            elif run.record["step"] < plan.schedule.length:
                run.write_config(plan.settings.of_seed(seed))
        yield
