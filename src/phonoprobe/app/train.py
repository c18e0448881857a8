"""`phonoprobe train`: which runs a command stands for, and which jobs they still need."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from phonoprobe.app import hydra_cli, workers
from phonoprobe.app.launching import Launcher
from phonoprobe.app.overrides import AT_THE_TOP, ONE_SEED, Variant
from phonoprobe.app.settings import Settings
from phonoprobe.app.work import Request, Work, describe

LISTED = ("seed",)


def main(arguments: list[str]) -> None:
    overrides, options = hydra_cli.split(arguments)
    overrides = [re.sub(r"^\+experiment=", f"+experiment{AT_THE_TOP}=", text) for text in overrides]
    if not set(hydra_cli.MULTIRUN) & set(arguments):  # all that -m adds is the experiment's seeds
        overrides.insert(0, ONE_SEED)
    hydra_cli.run("train", "config", [*overrides, *options])


def check(variant: Variant) -> Settings:
    return Settings.check(variant.config, variant.typed_keys)


@contextmanager
def prepared(variants: list[tuple[Variant, Settings]], launcher: Launcher) -> Iterator[Work]:
    most = max(len(workers.shares(one.seed, one.trainer.workers)) for _, one in variants)
    with workers.helpers(most - 1 if launcher.in_process else 0):
        from phonoprobe.app.job import is_done
        from phonoprobe.app.plan import Plan, forget_data

        forget_data()  # the files may have changed since an earlier sweep in this process
        work, folders = Work(), Counter[str]()
        for variant, settings in variants:
            plan = Plan(settings)
            folders[plan.folder.name] += 1
            plan.rehearse()
            condition = plan.condition(variant.label or settings.name)
            work.conditions.append(condition)
            seeds = [seed for seed, run in condition.runs.items() if not is_done(plan, run)]
            trainer = settings.trainer
            for stack in launcher.stacks(seeds, plan.recipe_class.max_stack, trainer.workers, len(variants)):
                content = {
                    "command": "train",
                    "settings": settings.model_dump() | {"seed": stack},
                    "folder": plan.folder.name,
                    "results": list(plan.probes),
                }
                label = describe(condition.label, stack)
                cores = (trainer.threads or 1) * trainer.devices
                work.requests.append(Request(label, variant.overrides, content, cores, plan.on_gpu))
        for request in work.requests:  # conditions such as epochs=50,200 are the same runs
            request.content["take_turns"] = folders[request.content["folder"]] > 1
        yield work
