"""A composed config, checked. This imports no torch, so most mistakes are reported at once."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from phonoprobe.errors import UserError, blamed_on, listing
from phonoprobe.runs.run import Run, find_runs

MAX_SEEDS = 10_000
Seed = Annotated[StrictInt, Field(ge=0, lt=2**32)]
Count = Annotated[StrictInt, Field(ge=1, le=10**8)]
Text = Annotated[str, Field(coerce_numbers_to_str=True, min_length=1)]
_IDENTITY = ("model", "recipe", "data", "optimizer")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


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


class Settings(Strict):
    name: Annotated[Text, Field(pattern=r"^\w[\w .+-]*$", max_length=100)]
    seed: Annotated[
        list[Seed],
        BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
        Field(min_length=1, max_length=MAX_SEEDS),
    ]
    seeds: Annotated[StrictInt, Field(ge=1, le=MAX_SEEDS)] | None
    root: Text
    epochs: Count | None
    steps: Count | None
    resume: Text | None
    model: Component
    recipe: Component
    data: Data
    optimizer: Optimizer
    trainer: Trainer
    probe: dict[Annotated[str, Field(pattern=r"^\w+$")], Component] = {}
    annotator: dict[Literal["corpus", "lexicon", "language"], Text | None]  # probes take it from here
    stats: Stats
    logger: Logger

    @classmethod
    def check(cls, config: dict[str, Any], typed_keys: list[str]) -> Self:
        """`typed_keys` are the keys of the user's overrides, which a resumed run's own settings yield to."""
        with blamed_on(""):
            settings = cls.model_validate(config)
            if settings.resume:
                settings = cls.model_validate(_resumed(config, settings.stored_runs(), typed_keys))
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
        return self.model_dump(exclude={"seeds", "root", "resume"}) | {"seed": seed}


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().resolve())


def _resumed(config: dict[str, Any], runs: list[Run], typed_keys: list[str]) -> dict[str, Any]:
    fixed = [key for key in typed_keys if key.split(".")[0] in _IDENTITY or key == "trainer.precision"]
    if fixed := [key for key in fixed if key != "data.path"]:
        raise UserError(f"resume= continues a run as it was, so {listing(fixed)} cannot be set")
    stored = runs[0].config | {"seed": [run.record["seed"] for run in runs]}
    # How a run is logged and where it goes are never the stored run's to say.
    merged: dict[str, Any] = config | {
        key: stored.get(key) for key in (*_IDENTITY, "name", "seed", "epochs", "steps", "probe")
    }
    merged["trainer"] = stored["trainer"]
    for key in typed_keys:
        group, _, member = key.partition(".")
        if member and group in ("trainer", "data"):
            merged[group] = merged[group] | {member: config[group][member]}
        elif group in ("name", "seed", "epochs", "steps", "probe"):
            merged[group] = config.get(group, {})
    return merged
