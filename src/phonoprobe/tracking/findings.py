"""What W&B is shown of a probe's result."""

import csv
from pathlib import Path
from typing import Any

from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.tracking.gestures import attention_map, headlines, mean_attention
from phonoprobe.tracking.remote import LARGEST_TABLE, as_table

CHECKPOINT = "checkpoint"
_ENDINGS = {"value": "", "low": "_low", "high": "_high"}


def section_names(results: list[ProbeResult], taken: dict[str, str]) -> dict[str, str]:
    """A probe's name stands for its newest settings; results under other settings keep their hash."""
    names = dict(taken)
    for result in sorted(results, key=lambda result: result.path.stat().st_mtime, reverse=True):
        names.setdefault(result.key, result.key if result.probe in names.values() else result.probe)
    return names


def estimates(result: ProbeResult, intervals: bool = True) -> dict[str, Any]:
    """The numbers in its table `estimates`, by claim."""
    path = result.path / "estimates.csv"
    if not path.exists():
        return headlines(result.path) if result.run.record["study"] == "gestures" else {}
    with path.open(encoding="utf-8", newline="") as file:
        return {
            row["claim"] + ending: float(row[column])
            for row in csv.DictReader(file)
            for column, ending in _ENDINGS.items()
            if row.get(column) and row.get("claim") and (intervals or not ending)
        }


def exhibits(result: ProbeResult) -> dict[str, Any]:
    """Its small tables, and a picture of attention."""
    import wandb

    paths = {path.stem: path for path in sorted(result.path.glob("*.csv"))}
    gestures = result.run.record["study"] == "gestures"
    shown = {
        f"{name}_table": as_table(path)
        for name, path in paths.items()
        if path.stat().st_size <= LARGEST_TABLE and not (gestures and _is_by_word(path))
    }
    if gestures and (means := mean_attention(result.path)) is not None:
        caption = f"Mean attention after epoch {result.step}, by position (down) and time (across)"
        shown["map"] = wandb.Image(attention_map(means), caption=caption)
    return shown


def _is_by_word(path: Path) -> bool:
    """GestNet's such tables take longer to log than to make."""
    with path.open(encoding="utf-8", newline="") as file:
        return "word" in next(csv.reader(file))
