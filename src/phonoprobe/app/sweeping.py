"""A sweep from start to report: group the jobs by seed, launch the groups, analyse."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.core.utils import JobReturn, JobStatus
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

from phonoprobe.app import workers
from phonoprobe.app.settings import MAX_SEEDS, Settings
from phonoprobe.errors import UserError
from phonoprobe.runs.sweep import Condition, Sweep

MAX_CONDITIONS = 1000
ONE_SEED = "seeds=null"  # stands for the absence of -m
Launch = Callable[[Sequence[Sequence[str]], int], Sequence[JobReturn]]


def run_sweep(context: HydraContext, config: DictConfig, arguments: list[str], launch: Launch) -> None:
    variants = _variants(OverridesParser.create(context.config_loader).parse_overrides(arguments))
    settings = [_settings(context.config_loader.load_sweep_config(config, job), job) for job in variants]
    in_process = config.hydra.launcher._target_.endswith("BasicLauncher")
    with workers.helpers(max(len(workers.shares(one)) for one in settings) - 1 if in_process else 0):
        from phonoprobe.app.plan import Plan, forget_data

        forget_data()  # the files may have changed since an earlier sweep in this process
        conditions: list[Condition] = []
        jobs = []
        for overrides, one in zip(variants, settings, strict=True):
            plan = Plan(one)
            plan.rehearse()
            differing = [
                text.lstrip("+") for text in overrides if any(text not in other for other in variants)
            ]
            conditions.append(plan.condition(" ".join(differing) or one.name))
            stacks = [one.seed] if plan.recipe_class.max_stack > 1 else [[seed] for seed in one.seed]
            unseeded = [text for text in overrides if _key(text) != "seed"]
            jobs += [[*unseeded, f"seed={stack}"] for stack in stacks]

        name = "+".join(dict.fromkeys(one.name for one in settings))
        path = Path(settings[0].root) / "sweeps" / name / Path(config.hydra.sweep.dir).name
        config.hydra.sweep.dir = str(path)
        sweep = Sweep(path, [text for text in arguments if text != ONE_SEED], conditions)
        sweep.save()  # first, because a killed job makes some launchers raise
        jobs = [[*job, f"hydra.sweep.dir={quote(str(path))}"] for job in jobs]
        failures = [job for job in launch(jobs, 0) if job.status != JobStatus.COMPLETED]

    from phonoprobe.app.analyze import conclude

    if not failures or len(jobs) > 1:
        conclude(sweep, strict=not failures)
    for job in failures:
        job.return_value  # noqa: B018  (raises the job's error)


def run_job(config: DictConfig) -> None:
    """The task that a launcher runs."""
    from phonoprobe.app.job import train_seeds
    from phonoprobe.app.process import prepare_process

    prepare_process()
    hydra = HydraConfig.get()
    sweep = Path(hydra.sweep.dir)
    work = partial(train_seeds, group=f"{sweep.parent.name}/{sweep.name}")
    workers.share_out(work, _settings(config, list(hydra.overrides.task)))


def quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _settings(config: DictConfig, overrides: list[str]) -> Settings:
    own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    plain = cast(dict[str, Any], OmegaConf.to_container(own, resolve=True, throw_on_missing=True))
    return Settings.check(plain, [_key(override) for override in overrides])


def _variants(overrides: list[Override]) -> list[list[str]]:
    """Every combination of the swept values, except that swept seeds become one list."""
    choices = {}
    for override in overrides:
        key = override.get_key_element()
        if not override.is_sweep_override():
            choices[key] = [str(override.input_line)]
        elif not override.is_discrete_sweep():
            raise UserError(f"{override.input_line}: sweep over a list or a range of values")
        else:
            values = list(dict.fromkeys(itertools.islice(override.sweep_string_iterator(), MAX_SEEDS + 1)))
            if not 1 <= len(values) <= MAX_SEEDS:
                raise UserError(f"{override.input_line} should give from 1 to {MAX_SEEDS} values")
            choices[key] = (
                [f"seed=[{','.join(values)}]"] if key == "seed" else [f"{key}={value}" for value in values]
            )
    variants = list(itertools.islice(itertools.product(*choices.values()), MAX_CONDITIONS + 1))
    if len(variants) > MAX_CONDITIONS:
        raise UserError(f"a sweep may have at most {MAX_CONDITIONS} conditions besides its seeds")
    return [list(variant) for variant in variants]
