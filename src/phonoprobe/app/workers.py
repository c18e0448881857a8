"""Processes that share a stack of seeds. Threads would not do: compiled updates hold the GIL."""

import importlib
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import loky

from phonoprobe.app.process import prepare_process
from phonoprobe.app.settings import Settings
from phonoprobe.errors import UserError
from phonoprobe.runs.stopping import follow_parent

_SHARE = 5  # fewer seeds than a compiled block take as long as a whole one
_MOST_BY_DEFAULT = 8  # each holds its own copy of torch
_pool: loky.ProcessPoolExecutor | None = None


def shares(seeds: list[int], workers: int | None) -> list[list[int]]:
    workers = workers or min(loky.cpu_count(), _MOST_BY_DEFAULT)
    size = _SHARE * max(math.ceil(len(seeds) / _SHARE / workers), 1)
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]


@contextmanager
def helpers(count: int) -> Iterator[None]:
    """Start `count` processes now, so that they import torch while this one does."""
    global _pool
    if count < 1:
        yield
        return
    _pool = loky.ProcessPoolExecutor(count, initializer=_start_helper, initargs=(os.getpid(),))
    _pool.submit(int)  # processes start with the first task
    try:
        yield
    finally:
        _pool.shutdown(kill_workers=True)
        _pool = None


def share_out(work: Callable[[Settings, list[int], bool], None], settings: Settings) -> None:
    """Call `work(settings, seeds, leading)` on every share of the seeds; this process leads."""
    if _pool is None:
        work(settings, settings.seed, True)
        return
    own, *others = shares(settings.seed, settings.trainer.workers)
    futures = [_pool.submit(work, settings, seeds, False) for seeds in others]
    work(settings, own, True)
    try:
        for future in futures:
            future.result()
    except loky.BrokenProcessPool:
        raise UserError("a worker was killed, perhaps for lack of memory; the same command resumes") from None


def _start_helper(parent: int) -> None:
    follow_parent(parent)
    prepare_process()
    importlib.import_module("phonoprobe.app.job")
