"""What a launcher runs: one job, with its record and its log."""

import importlib
import logging
import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from phonoprobe.app.process import prepare_process
from phonoprobe.errors import UserError, explanation
from phonoprobe.runs.job import Job
from phonoprobe.runs.stopping import Stopped, die_with

_MODULES = {"train": "phonoprobe.app.job", "probe": "phonoprobe.app.probing"}

log = logging.getLogger("phonoprobe")


def run_job(_config: DictConfig) -> None:
    prepare_process()
    if (parent := multiprocessing.parent_process()) and parent.pid:  # joblib's worker
        die_with(parent.pid)
    hydra = HydraConfig.get()
    job = Job(Path(hydra.sweep.dir), hydra.job.num)
    record = job.record
    with _stopping_on_sigterm(), job.running(), _logged(job.log, record["label"]):
        module = importlib.import_module(_MODULES[record["request"]["command"]])
        module.do(record["request"])


@contextmanager
def _stopping_on_sigterm() -> Iterator[None]:
    """submitit ignores this signal, which is all the notice that most preempted jobs get."""

    def stop(*_: object) -> None:
        raise Stopped

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _logged(path: Path, label: str) -> Iterator[None]:
    file = logging.FileHandler(path, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def note(text: str) -> None:
        file.handle(logging.makeLogRecord({"msg": text}))

    log.addHandler(file)
    note(f"Started: {label}")
    try:
        yield
        note("Finished")
    except Exception as error:
        if cause := explanation(error):
            note(f"Failed: {cause}")
            raise UserError(cause) from None
        log.exception("Failed: %s", label)
        raise
    except BaseException:
        note("Stopped")
        raise
    finally:
        log.removeHandler(file)
        file.close()
