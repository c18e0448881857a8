"""One job of a probe sweep: some checkpoints, each with all of its probes."""

from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from phonoprobe.app.settings import Component
from phonoprobe.app.work import check_unchanged
from phonoprobe.errors import UserError
from phonoprobe.probes.base import Probe, make_probe, probe_run
from phonoprobe.runs.classes import find_class
from phonoprobe.runs.run import Run


def make_probes(components: dict[str, Component], study: str) -> dict[str, Probe]:
    """The probes, by the folder of their results."""
    classes = {name: find_class(probe.target, Probe, trusted=True) for name, probe in components.items()}
    for name, probe_class in classes.items():
        if probe_class.study != study:
            raise UserError(f"the probe {name} is for a model of {probe_class.study}, not of {study}")
    return dict(make_probe(name, classes[name], components[name].arguments) for name in components)


def use_gpu(components: dict[str, Component]) -> bool:
    """Whether a job on this machine would."""
    devices = {probe.arguments.get("device", "cpu") for probe in components.values()}
    return devices != {"cpu"} and torch.cuda.device_count() > 0


def check_devices(components: dict[str, Component]) -> None:
    for name, probe in components.items():
        if probe.arguments.get("device") == "cuda" and not torch.cuda.is_available():
            raise UserError(f"probe.{name}.device=cuda, but torch finds no such device")


def do(request: dict[str, Any]) -> None:
    components = {name: Component.model_validate(probe) for name, probe in request["probe"].items()}
    probes = make_probes(components, request["study"])
    check_unchanged(list(probes), request["results"])
    check_devices(components)
    checkpoints = request["checkpoints"]
    for path, step in tqdm(checkpoints, "Probing", unit="checkpoint", delay=2, disable=len(checkpoints) == 1):
        probe_run(Run(Path(path)), step, probes)
