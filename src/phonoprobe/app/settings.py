"""A composed config, checked. This imports no torch, so most mistakes are reported at once."""

import itertools
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, StrictInt, ValidationError

from phonoprobe.errors import UserError, blamed_on, listing
from phonoprobe.files.schema import Schema
from phonoprobe.runs.run import Run, find_runs

MAX_SEEDS = 10_000
Seed = Annotated[StrictInt, Field(ge=0, lt=2**32)]
Count = Annotated[StrictInt, Field(ge=1, le=10**8)]
Text = Annotated[str, Field(coerce_numbers_to_str=True, min_length=1)]
_LISTED = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Seeds = Annotated[list[Seed], _LISTED, Field(min_length=1, max_length=MAX_SEEDS)]
Annotator = dict[Literal["corpus", "lexicon", "language"], Text | None]
_IDENTITY = ("model", "recipe", "data", "optimizer")


class Strict(Schema):
    model_config = ConfigDict(allow_inf_nan=False)


class Component(Strict):
    """A class, and the arguments that its constructor will check."""

    model_config = ConfigDict(extra="allow", serialize_by_alias=True)
    target: str = Field(alias="_target_")

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_dump(exclude={"target"}, by_alias=False)


class Data(Component):
    path: Text | None = None


class Optimizer(Component):
    lr: Annotated[float, Field(gt=0, strict=True)]


class Trainer(Strict):
    accelerator: Literal["auto", "cpu", "gpu", "cuda", "mps"]
    devices: Annotated[StrictInt, Field(ge=1, le=64)] = 1  # older runs stored none
    precision: Literal["32-true", "bf16-mixed"]
    backend: str
    workers: Count | None
    threads: Annotated[StrictInt, Field(ge=1, le=1024)] | None
    checkpoint_every: Count
    checkpoint_seconds: Count
    snapshots: list[Count]


class Stats(Strict):
    engine: Literal["builtin", "pymer4"]


class Logger(Strict):
    mode: Literal["offline", "online", "disabled"]
    project: Text
    entity: Text | None


class Shared(Strict):
    """What `train` and `probe` both take."""

    name: Annotated[Text, Field(pattern=r"^\w[\w .+-]*$", max_length=100)]
    root: Text
    wait: StrictBool
    probe: dict[Annotated[str, Field(pattern=r"^\w+$")], Component] = {}
    annotator: Annotator  # probes take it from here
    stats: Stats
    logger: Logger

    def hand_to_probes(self, annotator: Annotator, engine: str) -> None:
        """Change the annotator and the engine, here and in the probes that had taken them from here."""
        annotator = {key: path and _absolute(path) for key, path in annotator.items()}
        changes = {"annotator": (self.annotator, annotator), "stats": (self.stats.engine, engine)}
        for probe, (argument, (old, new)) in itertools.product(self.probe.values(), changes.items()):
            if probe.arguments.get(argument) == old:
                setattr(probe, argument, new)
        for probe in self.probe.values():  # `analyze` makes probes again, from any folder
            if isinstance(path := probe.arguments.get("responses"), str):
                probe.responses = _absolute(path)  # type: ignore[attr-defined]
        self.annotator, self.stats = annotator, Stats.model_validate({"engine": engine})


class ProbeSettings(Shared):
    run: Annotated[list[Text], _LISTED, Field(min_length=1)]
    step: Literal["last", "all"] | Annotated[list[Count], _LISTED, Field(min_length=1)]
    seed: Seeds | None
    data: dict[Literal["path"], Text | None]

    @classmethod
    def check(cls, config: dict[str, Any]) -> Self:
        with blamed_on(""):
            try:
                settings = cls.model_validate(config)
            except ValidationError as error:
                if error.errors()[0]["loc"][0] == "step":
                    raise UserError("step: should be steps such as 200 or 100,200, or last, or all") from None
                raise
        settings.root = _absolute(settings.root)
        return settings

    def of_run(self, run: Run, typed_keys: list[str]) -> Self:
        """With the annotator that the run was trained with, where the user has not named another."""
        settings = self.model_copy(deep=True)
        with blamed_on(str(run.path / "config.yaml"), ": "):
            annotator = _stored_annotator(run.config, self.model_dump(), typed_keys)
            settings.hand_to_probes(annotator, self.stats.engine)
        return settings


class Settings(Shared):
    seed: Seeds
    seeds: Annotated[StrictInt, Field(ge=1, le=MAX_SEEDS)] | None
    epochs: Count | None
    steps: Count | None
    resume: Text | None
    model: Component
    recipe: Component
    data: Data
    optimizer: Optimizer
    trainer: Trainer

    @classmethod
    def check(cls, config: dict[str, Any], typed_keys: list[str]) -> Self:
        """`typed_keys` are the keys of the user's overrides, which a resumed run's own settings yield to."""
        config = _with_experiment_checked(config, typed_keys)
        with blamed_on(""):
            settings = cls.model_validate(config)
            annotator, engine = settings.annotator, settings.stats.engine
            if settings.resume:
                runs = settings.stored_runs()
                settings = cls.model_validate(_resumed(config, runs, typed_keys))
                annotator = _stored_annotator(runs[0].config, config, typed_keys)
                if not any(key.startswith("stats") for key in typed_keys):
                    engine = runs[0].config.get("stats", config["stats"])["engine"]
            settings.hand_to_probes(annotator, engine)
        if settings.optimizer.target == "torch.optim.SGD" and "optimizer.betas" not in typed_keys:
            (settings.optimizer.model_extra or {}).pop("betas", None)  # an experiment's, meant for Adam
        if settings.seeds and not settings.resume and "seed" not in typed_keys:
            settings.seed = list(range(settings.seeds))
        settings.seed = list(dict.fromkeys(settings.seed))
        settings.root = _absolute(settings.root)
        settings.data.path = settings.data.path and _absolute(settings.data.path)
        return settings

    def stored_runs(self) -> list[Run]:
        return find_runs(str(self.resume), Path(self.root).expanduser().resolve())

    def of_seed(self, seed: int) -> dict[str, Any]:
        """What a run stores as its `config.yaml`."""
        return self.model_dump(exclude={"seeds", "root", "resume", "wait"}) | {"seed": seed}


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().resolve())


def _with_experiment_checked(config: dict[str, Any], typed_keys: list[str]) -> dict[str, Any]:
    """Without an experiment's settings for probes that the user has replaced."""
    if misspelt := [key for key in typed_keys if key.startswith("exp") and key != "experiment"]:
        raise UserError(f"{misspelt[0]}: no such key. Did you mean '+experiment='?")
    if "probe" not in typed_keys:
        return config
    typed = {key.split(".")[1] for key in typed_keys if key.startswith("probe.")}
    probes = config.get("probe", {}).items()
    return config | {"probe": {name: one for name, one in probes if name in typed or "_target_" in one}}


def _resumed(config: dict[str, Any], runs: list[Run], typed_keys: list[str]) -> dict[str, Any]:
    fixed = [key for key in typed_keys if key.split(".")[0] in _IDENTITY or key == "trainer.precision"]
    if fixed := [key for key in fixed if key != "data.path"]:
        raise UserError(f"resume= continues a run as it was, so {listing(fixed)} cannot be set")
    if "imported_from" in runs[0].record:
        raise UserError(f"{runs[0].name} was imported, so it cannot be trained: use `phonoprobe probe`")
    stored = runs[0].config | {"seed": [run.record["seed"] for run in runs]}
    # How a run is logged and where it goes are never the stored run's to say.
    merged: dict[str, Any] = config | {
        key: stored.get(key) for key in (*_IDENTITY, "name", "seed", "epochs", "steps")
    }
    merged["trainer"] = stored["trainer"]
    if not any(key.split(".")[0] == "probe" for key in typed_keys):
        merged["probe"] = stored.get("probe", {})
        merged |= {key: stored[key] for key in stored.keys() & {"annotator", "stats"}}  # older runs lack them
    for key in typed_keys:
        group, _, member = key.partition(".")
        if member and group in ("trainer", "data"):
            merged[group] = merged[group] | {member: config[group][member]}
        elif group in ("name", "seed", "epochs", "steps"):
            merged[group] = config[group]
    return merged


def _stored_annotator(stored: dict[str, Any], config: dict[str, Any], typed_keys: list[str]) -> Annotator:
    if "annotator" in typed_keys:
        return config["annotator"]
    annotator = config["annotator"] | {"corpus": None} | stored.get("annotator", {})
    data = stored.get("data", {}).get("path")
    if not Path(annotator["corpus"] or "").is_absolute() or annotator["corpus"] == data:
        annotator["corpus"] = config["data"]["path"] if "data.path" in typed_keys else data
    typed = {key: path for key, path in config["annotator"].items() if f"annotator.{key}" in typed_keys}
    return annotator | typed
