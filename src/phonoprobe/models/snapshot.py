"""A model at one step, with all that is needed to use it."""

import io
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from phonoprobe.errors import UserError, blamed_on
from phonoprobe.files.atomic import write_bytes
from phonoprobe.models.base import Model
from phonoprobe.runs.classes import find_class
from phonoprobe.runs.record import FORMAT, check_format

_DAMAGE = (
    RuntimeError,
    EOFError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
    pickle.UnpicklingError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class Snapshot:
    model_class: str
    arguments: dict[str, Any]
    weights: dict[str, torch.Tensor]
    seed: int
    step: int
    data: dict[str, Any]  # what the model was trained on

    def model(self) -> Model:
        with blamed_on(f"snapshot of {self.model_class}"):
            model = find_class(self.model_class, Model, trusted=False)(**self.arguments)
        model.load_state_dict(self.weights)
        return model.eval().requires_grad_(False)

    def save(self, path: Path) -> None:
        save_tensors(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Snapshot:
        return cls(**load_tensors(path))


def save_tensors(path: Path, content: dict[str, Any]) -> None:
    # Through memory, so that a full disk raises OSError and not an opaque error of torch's writer.
    buffer = io.BytesIO()
    torch.save({"format": FORMAT, **content}, buffer)
    write_bytes(path, buffer.getvalue())


def load_tensors(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            if zipfile.ZipFile(file).testzip():  # torch writes checksums, but does not read them
                raise zipfile.BadZipFile
            file.seek(0)
            content = torch.load(file, map_location="cpu", weights_only=True)
            version = content.pop("format")
        except _DAMAGE:
            raise UserError(
                f"{path} is damaged, or holds more than weights; delete it to train it again"
            ) from None
    check_format(path, version)
    return content
