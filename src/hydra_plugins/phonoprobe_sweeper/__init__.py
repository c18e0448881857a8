"""The Hydra sweeper that stacks seeds. Every Hydra program imports this file, so it stays light."""

from functools import partial

from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig


class StackingSweeper(Sweeper):
    def __init__(self, params: dict[str, str] | None = None) -> None:
        """`params` are read later, from the config of each experiment that is named."""

    def setup(self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig) -> None:
        self._context, self._config = hydra_context, config
        # Not yet: the launcher's settings depend on the jobs, and on the sweep's folder.
        self._instantiate = partial(
            Plugins.instance().instantiate_launcher, hydra_context, task_function, config
        )

    def sweep(self, arguments: list[str]) -> None:
        from phonoprobe.app.sweeping import run_sweep

        run_sweep(self._context, self._config, arguments, self._instantiate)
