"""`phonoprobe convert`: checkpoints of the TensorFlow WaveGAN, stored as a run."""

import hashlib
import os
import re
from pathlib import Path

import numpy as np

from phonoprobe.corpora.audio import IMPORTED
from phonoprobe.errors import UserError
from phonoprobe.files.text import read_text
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.tensorflow_wavegan import is_needed, to_snapshot
from phonoprobe.runs.identity import digest
from phonoprobe.runs.run import Run

_DEFAULT_RATE = 16_000


def main(checkpoint: Path, root: Path, sample_rate: int | None, name: str | None, code: str | None) -> None:
    prefixes = _prefixes(checkpoint)
    if name and not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise UserError("--name should be letters, digits, dots and hyphens")
    rate = _stated_rate(prefixes[0].parent) if sample_rate is None else sample_rate
    if not 1000 <= rate <= 96_000:
        raise UserError(f"the sample rate should be from 1000 to 96000, not {rate}")

    snapshots: dict[int, Snapshot] = {}
    for prefix in prefixes:
        variables = read_variables(prefix)
        try:
            snapshot = to_snapshot(variables, code, {"sample_rate": rate, "source": IMPORTED})
        except UserError as error:
            raise UserError(f"cannot convert {prefix}: {error}") from None
        _check_fits(snapshot, snapshots.get(snapshot.step) or next(iter(snapshots.values()), None))
        snapshots[snapshot.step] = snapshot

    name = name or f"tensorflow-{_checksum(snapshots[min(snapshots)])}"
    run = Run.of_seed(root / "runs" / name, 0)
    _store(run, snapshots)
    steps = ", ".join(map(str, run.snapshot_steps()))
    print(f"{run.name} has step {steps}, at {rate} Hz. Next: phonoprobe probe run={name} probe=layers")


def read_variables(prefix: Path) -> dict[str, np.ndarray]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        import tensorflow
    except ImportError:
        raise UserError("TensorFlow must read its checkpoint: pip install 'phonoprobe[tensorflow]'") from None
    try:
        reader = tensorflow.train.load_checkpoint(str(prefix))
        return {
            name: reader.get_tensor(name) for name in filter(is_needed, reader.get_variable_to_shape_map())
        }
    except tensorflow.errors.OpError, RuntimeError, ValueError, IndexError:
        raise UserError(f"{prefix} is damaged, or its .data file is missing or cut short") from None


def _prefixes(checkpoint: Path) -> list[Path]:
    """A checkpoint is several files, named by their common start or by any one of them."""
    if checkpoint.is_dir():
        found = sorted(path.with_suffix("") for path in checkpoint.glob("[!.]*.index"))
    else:
        prefix = re.sub(r"\.(index|meta|data-\d+-of-\d+)$", "", str(checkpoint))
        found = [Path(prefix)] if Path(f"{prefix}.index").is_file() else []
    if not found:
        raise UserError(f"no checkpoint at {checkpoint}: it needs a .index file and its .data file")
    return found


def _stated_rate(folder: Path) -> int:
    if not (folder / "args.txt").is_file():
        return _DEFAULT_RATE
    stated = re.search(r"^data_sample_rate,(\d+)", read_text(folder / "args.txt", 1), re.MULTILINE)
    return int(stated[1]) if stated else _DEFAULT_RATE


def _checksum(snapshot: Snapshot) -> str:
    weights = hashlib.sha256(b"".join(weight.numpy().tobytes() for weight in snapshot.weights.values()))
    return digest(weights.hexdigest(), snapshot.model_class, snapshot.data)


def _check_fits(snapshot: Snapshot, other: Snapshot | None) -> None:
    if other is None:
        return
    alike = all(
        getattr(snapshot, part) == getattr(other, part) for part in ("model_class", "arguments", "data")
    )
    if not alike or (snapshot.step == other.step and _checksum(snapshot) != _checksum(other)):
        raise UserError(f"step {snapshot.step} is of another model than the run's: give it its own --name")


def _store(run: Run, snapshots: dict[int, Snapshot]) -> None:
    if run.exists and not run.record.get("imported_from"):
        raise UserError(f"{run.name} was trained here: choose another --name")
    with run.locked():
        if stored := run.snapshot_steps():
            for step, snapshot in snapshots.items():
                _check_fits(snapshot, Snapshot.load(run.snapshot_path(step if step in stored else stored[0])))
        for step in snapshots.keys() - stored:
            snapshots[step].save(run.snapshot_path(step))
        first = next(iter(snapshots.values()))
        if not run.exists:
            sizes = {
                key: value for key, value in first.arguments.items() if key not in ("seeds", "with_critic")
            }
            config = {
                "name": run.path.parent.name,
                "model": {"_target_": first.model_class, **sizes},
                "data": {"path": None, "sample_rate": first.data["sample_rate"]},
            }
            run.create(config, seed=0, study="speech", source=IMPORTED, imported_from="TensorFlow")
        run.update(status="finished", step=run.snapshot_steps()[-1])
