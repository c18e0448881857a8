"""A sweep from start to report: store the request, launch its jobs, analyse."""

import importlib
from collections.abc import Callable
from pathlib import Path

from hydra.plugins.launcher import Launcher as HydraLauncher
from hydra.types import HydraContext
from omegaconf import DictConfig

from phonoprobe.app.launching import launcher_for
from phonoprobe.app.overrides import ONE_SEED, as_typed, variants
from phonoprobe.errors import UserError
from phonoprobe.files.destinations import check_folder
from phonoprobe.runs.sweep import Sweep

_COMMANDS = {"config": "phonoprobe.app.train", "probing": "phonoprobe.app.probe"}  # by their config's name


def run_sweep(
    context: HydraContext, config: DictConfig, arguments: list[str], instantiate: Callable[[], HydraLauncher]
) -> None:
    command = importlib.import_module(_COMMANDS[config.hydra.job.config_name])
    checked = [(one, command.check(one)) for one in variants(context, config, arguments, command.LISTED)]
    first = checked[0][1]
    if any(settings.logger != first.logger or settings.root != first.root for _, settings in checked):
        raise UserError("a sweep has one root and one logger")
    check_folder(Path(first.root))
    for engine in {settings.stats.engine for _, settings in checked} - {"builtin"}:
        from phonoprobe.stats.engines import check_engine  # slow to import, so only if there is a doubt

        check_engine(engine)
    launcher = launcher_for(config, instantiate, first.wait)
    with command.prepared(checked, launcher) as work:
        name = "+".join(dict.fromkeys(settings.name for _, settings in checked))
        path = Path(first.root) / "sweeps" / name / Path(config.hydra.sweep.dir).name
        config.hydra.sweep.dir = str(path)
        typed = [as_typed(text) for text in arguments if text != ONE_SEED]
        sweep = Sweep(path, typed, work.conditions, len(work.requests), logger=first.logger.model_dump())
        for job, request in zip(sweep.jobs, work.requests, strict=True):
            job.create(request.label, request.content)
        sweep.save()  # first, so that whatever happens to this process, `analyze` can finish
        if work.requests:
            launcher.launch(sweep, work.requests)
    if work.requests and not first.wait:
        return

    from phonoprobe.app.analyze import conclude

    if len(sweep.jobs) == 1 and sweep.jobs[0].status == "failed" and launcher.in_process:
        raise UserError(sweep.jobs[0].record["error"])
    conclude(Sweep.load(path), may_upload=True)
