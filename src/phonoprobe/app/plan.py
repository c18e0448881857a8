"""From settings to the objects that they name, and to the runs that they stand for."""

import json
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning.accelerators import CUDAAccelerator, MPSAccelerator

from phonoprobe.app.settings import Component, Settings
from phonoprobe.errors import UserError, blamed_on
from phonoprobe.models.base import Model
from phonoprobe.probes.base import Probe, make_probe
from phonoprobe.runs.classes import find_class
from phonoprobe.runs.identity import digest, source_digest
from phonoprobe.runs.run import Run, find_runs
from phonoprobe.runs.sweep import Condition
from phonoprobe.training.callbacks import Schedule
from phonoprobe.training.recipe import Ingredients, Recipe, StepData


@lru_cache(maxsize=1)
def _data(data_class: type[StepData], arguments: str) -> StepData:
    """Read once for the check and for the jobs that follow it in this process."""
    with blamed_on("data"):
        return data_class(**json.loads(arguments))


def forget_data() -> None:
    _data.cache_clear()


class _Blamed(partial[Model]):
    """A recipe builds its model, and would otherwise be blamed for the model's settings."""

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Model:
        with blamed_on("model"):
            return super().__call__(*arguments, **keywords)


class Plan:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        model = self._class(settings.model, Model)
        self.recipe_class = self._class(settings.recipe, Recipe)
        data_class = self._class(settings.data, StepData)
        probes = {name: self._class(probe, Probe) for name, probe in settings.probe.items()}
        parts = {
            "recipe": self.recipe_class,
            "data": data_class,
            **{f"probe {name}": cls for name, cls in probes.items()},
        }
        for name, part in parts.items():
            if part.study != model.study:  # type: ignore[attr-defined]
                raise UserError(
                    f"the {name} does not fit {model.__name__}: start from a +experiment= of that model"
                )
        self.study = model.study

        trainer = settings.trainer
        length = self._length(model)
        snapshots = frozenset([*trainer.snapshots, length])
        self.schedule = Schedule(length, trainer.checkpoint_every, trainer.checkpoint_seconds, snapshots)
        self.data = _data(data_class, json.dumps(settings.data.arguments))  # type: ignore[arg-type]
        with blamed_on("model"):
            make_model = _Blamed(model, **settings.model.arguments, **self.data.model_arguments)
        optimizer = partial(
            self._class(settings.optimizer, torch.optim.Optimizer), **settings.optimizer.arguments
        )
        self.ingredients = Ingredients(
            make_model, optimizer, self.data, self.schedule.length, trainer.precision, trainer.backend
        )

        self.probes = dict(  # by the folder of their results
            make_probe(name, probe_class, settings.probe[name].arguments)
            for name, probe_class in probes.items()
        )
        self.probed_steps = sorted(step for step in snapshots if step <= length)
        self.folder = self._stored_folder() if settings.resume else self._folder(model)

    def make_recipe(self, seeds: list[int]) -> Recipe:
        with blamed_on("recipe"):
            return self.recipe_class(self.ingredients, seeds, **self.settings.recipe.arguments)

    def rehearse(self) -> None:
        """Build all that training will, so that a wrong value is reported before any run is made."""
        with blamed_on("optimizer"):
            self.ingredients.optimizer([torch.zeros(1, 1, requires_grad=True)])
        self.make_recipe([0])
        devices = self.settings.trainer.devices
        if devices > 1 and self.recipe_class.max_stack > 1:
            raise UserError("trainer.devices: this model shares out its seeds instead; set trainer.workers")
        if self.settings.data.arguments.get("batch_size", 0) % devices:
            raise UserError(f"data.batch_size should be a multiple of trainer.devices={devices}")

    def has_trained(self, run: Run) -> bool:
        length = self.schedule.length
        reached = run.exists and run.record["step"] >= length and run.snapshot_path(length).exists()
        return reached or run.diverged_by(length)

    @property
    def on_gpu(self) -> bool:
        """Whether a job on this machine would train on one."""
        return self.settings.trainer.accelerator != "cpu" and (
            CUDAAccelerator.is_available() or MPSAccelerator.is_available()
        )

    def check_device(self) -> None:
        """Only the job can tell: a cluster's login node has no GPU."""
        cuda, mps = CUDAAccelerator.is_available, MPSAccelerator.is_available
        wanted = self.settings.trainer.accelerator
        needs = {"cuda": [cuda], "mps": [mps], "gpu": [cuda, mps]}.get(wanted)
        if needs and not any(available() for available in needs):
            raise UserError(f"trainer.accelerator={wanted}, but torch finds no such device")
        found, devices = CUDAAccelerator.auto_device_count() or 1, self.settings.trainer.devices
        if self.on_gpu and found < devices:
            raise UserError(f"trainer.devices={devices}, but torch finds {found}")

    def condition(self, label: str) -> Condition:
        results = dict(zip(self.settings.probe, self.probes, strict=True))
        return Condition(
            label,
            self.study,
            self.folder,
            self.settings.seed,
            self.schedule.length,
            results,
            self.data.source,
            self.probed_steps[:-1],
            self.settings.stats.engine,
        )

    def _class[T](self, component: Component, base: type[T]) -> type[T]:
        return find_class(component.target, base, trusted=not self.settings.resume)

    def _length(self, model: type[Model]) -> int:
        key = f"{self.recipe_class.unit}s"
        lengths = {"epochs": self.settings.epochs, "steps": self.settings.steps}
        length = lengths.pop(key)
        if length is None or any(lengths.values()):
            raise UserError(f"{model.__name__} is trained for a number of {key}: set {key}= only")
        return length

    def _folder(self, model: type[Model]) -> Path:
        settings = self.settings
        identity = digest(
            settings.model_dump(include={"model", "recipe", "optimizer"}),
            settings.data.model_dump(exclude={"path"}),
            settings.trainer.precision,
            self.data.checksum,
            source_digest(model, self.recipe_class, type(self.data)),
        )
        return Path(settings.root) / "runs" / f"{model.__name__.lower()}-{identity}"

    def _stored_folder(self) -> Path:
        runs = self.settings.stored_runs()
        stored = {run.record["seed"] for run in find_runs(runs[0].path.parent, Path(self.settings.root))}
        if new := set(self.settings.seed) - stored:
            raise UserError(f"resume= continues stored seeds only, and this run has no seed {min(new)}")
        if runs[0].record["data_checksum"] != self.data.checksum:
            raise UserError(f"the data differ from those that {runs[0].name} was trained on")
        return runs[0].path.parent
