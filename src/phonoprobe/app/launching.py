"""Hydra's launchers, made to share the cores and to outlive a job that dies."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import loky
from hydra.plugins.launcher import Launcher as HydraLauncher
from omegaconf import DictConfig

from phonoprobe.app.overrides import key_of, quote
from phonoprobe.app.work import Request
from phonoprobe.app.workers import shares
from phonoprobe.errors import UserError
from phonoprobe.runs.queue import slurm_queue
from phonoprobe.runs.sweep import Sweep

_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
_MOST_REQUEUES = 100
_YEAR_MINUTES = 525_600

log = logging.getLogger(__name__)


class Launcher:
    """One that we know nothing of: it gets all the jobs at once."""

    in_process = False

    def __init__(self, config: DictConfig, instantiate: Callable[[], HydraLauncher]) -> None:
        self._config, self._options, self._instantiate = config, config.hydra.launcher, instantiate

    def stacks(self, seeds: list[int], most: int, workers: int | None, n_conditions: int) -> list[list[int]]:
        """The seeds of each job, for a model that trains up to `most` at once."""
        parts = shares(seeds, workers or self._workers(n_conditions))
        return [part[start : start + most] for part in parts for start in range(0, len(part), most)]

    def launch(self, sweep: Sweep, requests: list[Request]) -> None:
        self._launch(sweep, requests, range(len(requests)))

    def _workers(self, n_conditions: int) -> int:
        return 1

    def _replace_default(self, option: str, default: int, better: int) -> None:
        typed = f"hydra.launcher.{option}" in map(key_of, self._config.hydra.overrides.hydra)
        if self._options[option] == default and not typed:
            self._options[option] = better

    def _launch(self, sweep: Sweep, requests: list[Request], numbers: range) -> list[Any]:
        place = f"hydra.sweep.dir={quote(str(sweep.path))}"
        overrides = [[*requests[number].overrides, place] for number in numbers]
        return list(self._instantiate().launch(overrides, numbers.start))

    def _submit(self, sweep: Sweep, requests: list[Request], numbers: range) -> list[Any]:
        """submitit's jobs. Hydra's launcher would wait for them, and give up at the first that dies."""
        from unittest import mock

        import submitit

        with mock.patch.object(submitit.Job, "results", lambda job: [job]):
            return self._launch(sweep, requests, numbers)


class InProcess(Launcher):
    in_process = True

    def stacks(self, seeds: list[int], most: int, workers: int | None, n_conditions: int) -> list[list[int]]:
        """A job shares out its own stack."""
        return [seeds] if most > 1 and seeds else [[seed] for seed in seeds]


class OnThisMachine(Launcher):
    def _workers(self, n_conditions: int) -> int:
        return -(-min(self._asked() or loky.cpu_count(), loky.cpu_count()) // n_conditions)

    def _asked(self) -> int | None:
        """How many jobs the user wants at once."""
        return None

    @contextmanager
    def _sharing_cores(self, requests: list[Request]) -> Iterator[int]:
        """Yield how many jobs may run at once."""
        cores = loky.cpu_count()
        fitting = min(1 if request.on_gpu else max(cores // request.cores, 1) for request in requests)
        at_once = min(self._asked() or fitting, len(requests))
        with _threads(max(cores // at_once, 1)):
            yield at_once


class Joblib(OnThisMachine):
    def launch(self, sweep: Sweep, requests: list[Request]) -> None:
        with self._sharing_cores(requests) as at_once:
            self._options.n_jobs = at_once
            pending = [range(len(requests))]
            while pending:
                numbers = pending.pop(0)
                try:
                    self._launch(sweep, requests, numbers)
                except BrokenExecutor:
                    # One dead worker ends them all. Those that had begun go on alone, then the rest.
                    if len(numbers) > 1:
                        states = {number: sweep.jobs[number].status for number in numbers}
                        rest = max((n for n in numbers if states[n] != "waiting"), default=numbers[0]) + 1
                        again = [n for n in numbers if n < rest and states[n] in ("waiting", "interrupted")]
                        pending += filter(
                            None, [*(range(n, n + 1) for n in again), range(rest, numbers.stop)]
                        )

    def _asked(self) -> int | None:
        asked = self._options.n_jobs  # negative numbers count back from all the cores
        return None if asked == -1 else asked if asked > 0 else max(loky.cpu_count() + 1 + asked, 1)


class SubmititLocal(OnThisMachine):
    def launch(self, sweep: Sweep, requests: list[Request]) -> None:
        """submitit would start every job at once."""
        self._replace_default("timeout_min", 60, _YEAR_MINUTES)  # nobody else waits for this machine
        running: list[Any] = []
        with self._sharing_cores(requests) as at_once:
            for number in range(len(requests)):
                running = _wait_for_room(running, at_once - 1)
                running += self._submit(sweep, requests, range(number, number + 1))
            _wait_for_room(running, 0)


class Slurm(Launcher):
    def launch(self, sweep: Sweep, requests: list[Request]) -> None:
        from submitit.core.utils import FailedJobError

        self._replace_default("max_num_timeout", 0, _MOST_REQUEUES)  # or a job ends at its time limit
        try:
            with _threads(self._options.cpus_per_task or self._options.cpus_per_gpu or 1):
                jobs = self._submit(sweep, requests, range(len(requests)))
        except FailedJobError as error:
            raise UserError(f"Slurm refused the jobs: {' '.join(str(error).split())}") from None
        sweep = replace(sweep, slurm_ids=[job.job_id for job in jobs])
        sweep.save()
        log.info(
            "Submitted %d to Slurm as job %s. You may log out: `phonoprobe ls` shows how far they are, and "
            "this finishes the sweep:\n  phonoprobe analyze %s",
            *(len(jobs), sweep.slurm_ids[0].partition("_")[0], sweep.path),
        )
        started = time.monotonic()
        while self._config.wait and {"queued", "running"} & set(sweep.job_states(slurm_queue())):
            time.sleep(min(1 + (time.monotonic() - started) / 30, 60))  # spare the scheduler


_KINDS = {
    "BasicLauncher": InProcess,
    "JoblibLauncher": Joblib,
    "LocalLauncher": SubmititLocal,
    "SlurmLauncher": Slurm,
}


def launcher_for(config: DictConfig, instantiate: Callable[[], HydraLauncher], wait: bool) -> Launcher:
    kind = _KINDS.get(config.hydra.launcher._target_.rpartition(".")[2], Launcher)
    if not wait and kind is not Slurm:
        raise UserError("wait=false is for a cluster: add hydra/launcher=slurm")
    if kind is Slurm and slurm_queue() is None:
        raise UserError("Slurm does not answer here: run this on the cluster's login node")
    return kind(config, instantiate)


def _wait_for_room(jobs: list[Any], most: int) -> list[Any]:
    while len(jobs := [job for job in jobs if not job.done()]) > most:
        time.sleep(0.1)
    return jobs


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """Limit the threads of the processes that are started meanwhile, unless the user's limit is lower."""
    from unittest import mock

    own = {name: os.environ.get(name, "") for name in _THREAD_LIMITS}
    limits = {name: str(min(count, int(text)) if text.isdigit() else count) for name, text in own.items()}
    with mock.patch.dict(os.environ, limits):
        yield
