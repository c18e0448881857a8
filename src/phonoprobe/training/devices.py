"""One run on several devices of one machine. This process is rank 0, and alone records."""

import logging
import os
import signal
import socket
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import loky
import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import DDPStrategy
from torch import distributed

from phonoprobe.errors import UserError
from phonoprobe.runs.stopping import follow_parent, ignore_stop_signals
from phonoprobe.training.recipe import Recipe, State


def fit(
    recipe: Recipe,
    states: list[State],
    steps: range,
    accelerator: str,
    devices: int,
    callbacks: list[pl.Callback],
) -> None:
    """Take `steps` from `states`, which are emptied once they are restored."""
    if devices == 1:
        # Not Slurm's environment: requeueing is the launcher's job.
        _fit(recipe, states, steps, accelerator, callbacks, devices=1, plugins=[LightningEnvironment()])
        return
    with tempfile.TemporaryDirectory() as meeting, _followers(devices - 1) as pool:
        shared = (recipe, states, steps, accelerator, devices, Path(meeting))
        followers = [
            pool.submit(_follow, rank, torch.get_num_threads(), *shared) for rank in range(1, devices)
        ]
        while len(list(Path(meeting).glob("ready-*"))) < len(followers):
            _raise_failure(followers, patience=0)
            time.sleep(0.05)
        try:
            _fit_rank(0, *shared, callbacks)
        except RuntimeError:
            _raise_failure(followers, patience=2)  # this rank saw only that a connection closed
            raise


def _fit(
    recipe: Recipe,
    states: list[State],
    steps: range,
    accelerator: str,
    callbacks: list[pl.Callback],
    **placement: Any,
) -> None:
    data = recipe.ingredients.data
    data.select(recipe.seeds, steps)
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "GPU available but not used|.*srun. command is available")
        warnings.filterwarnings("ignore", ".*LeafSpec")  # Lightning's own use of torch
        trainer = pl.Trainer(
            accelerator=accelerator,
            max_epochs=1,
            callbacks=[_Restore(recipe, states), *callbacks],
            benchmark=True,  # lets cuDNN pick its fastest convolution
            use_distributed_sampler=False,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            **placement,
        )
        with _interruptible():
            trainer.fit(recipe, datamodule=data)


@contextmanager
def _interruptible() -> Iterator[None]:
    """On Ctrl-C, Lightning exits as if it had failed, and leaves a notebook's process deaf to the next."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    except SystemExit as stop:
        if not isinstance(stop.__context__, KeyboardInterrupt):
            raise
        signal.signal(signal.SIGINT, handler)
        raise KeyboardInterrupt from None


def _fit_rank(
    rank: int,
    recipe: Recipe,
    states: list[State],
    steps: range,
    accelerator: str,
    devices: int,
    meeting: Path,
    callbacks: list[pl.Callback],
) -> None:
    try:
        strategy = _Ranks(rank, meeting)
        _fit(recipe, states, steps, accelerator, [*callbacks, _InStep()], devices=devices, strategy=strategy)
    finally:
        if distributed.is_initialized():
            distributed.destroy_process_group()


def _follow(rank: int, threads: int, *shared: Any) -> None:
    torch.set_num_threads(threads)
    (shared[-1] / f"ready-{rank}").touch()
    _fit_rank(rank, *shared, [_Deaf()])  # type: ignore[call-arg]


@contextmanager
def _followers(count: int) -> Iterator[loky.ProcessPoolExecutor]:
    # Slurm's notice goes to every process, and would kill those that loky starts to tidy up after us.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
    pool = loky.ProcessPoolExecutor(count, initializer=follow_parent, initargs=(os.getpid(),))
    pool.submit(int)  # processes start with the first task
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _raise_failure(followers: list[Future[None]], patience: float) -> None:
    for follower in followers:
        try:
            with suppress(TimeoutError):
                follower.result(patience)
        except loky.BrokenProcessPool:
            raise UserError("another device's process was killed; the same command resumes") from None


class _Restore(pl.Callback):
    def __init__(self, recipe: Recipe, states: list[State]) -> None:
        self._recipe, self._states = recipe, states

    def on_train_start(self, *_: Any) -> None:
        if self._states:
            self._recipe.restore(self._states)
            self._states.clear()


class _InStep(pl.Callback):
    """When rank 0 stops, because it was told to or the run has diverged, all do."""

    def on_train_batch_end(self, trainer: pl.Trainer, *_: Any, **__: Any) -> None:
        trainer.should_stop = trainer.strategy.reduce_boolean_decision(trainer.should_stop, all=False)


class _Deaf(pl.Callback):
    def on_train_start(self, *_: Any) -> None:
        ignore_stop_signals()  # again, because Lightning has just set a handler


class _StartedRank(LightningEnvironment):
    creates_processes_externally = True

    def __init__(self, rank: int) -> None:
        super().__init__()
        self._rank = rank

    def local_rank(self) -> int:
        return self._rank

    def node_rank(self) -> int:
        return 0


class _Ranks(DDPStrategy):
    def __init__(self, rank: int, meeting: Path) -> None:
        super().__init__(cluster_environment=_StartedRank(rank))
        self._meeting = meeting

    def setup_distributed(self) -> None:
        """The ranks meet in a private file and talk over loopback, so no port is open to the network."""
        loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
        for name in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
            os.environ.setdefault(name, loopback)
        distributed.init_process_group(
            self._get_process_group_backend(),
            (self._meeting / "store").as_uri(),
            world_size=self.num_processes,
            rank=self.local_rank,
        )
        super().setup_distributed()

    def configure_ddp(self) -> None:
        """No wrapper: the recipe averages its own gradients."""
