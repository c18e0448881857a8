"""What a report compares: conditions, each with its tables and the settings that tell it from the others."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from phonoprobe.errors import listing
from phonoprobe.report import stored, summary
from phonoprobe.report.figure import Tables
from phonoprobe.runs.sweep import Condition, Sweep

_AUDIO_TABLES = ("progression", "interpolation")
_DECIDING = ("model.", "recipe.", "data.", "optimizer.", "trainer.precision")  # as in a run's identity
_MOST_SETTINGS_IN_TITLE = 3


@dataclass
class Entry:
    condition: Condition
    tables: Tables
    sweep: str  # its name; empty for runs that were analysed for this report
    title: str
    settings: dict[str, str] = field(default_factory=dict)  # those that differ within its study
    warnings: list[str] = field(default_factory=list)

    @property
    def unit(self) -> str:
        return "epoch" if self.condition.study == "gestures" else "step"

    @property
    def source_note(self) -> str:
        return f"Trained on {self.condition.source}." if self.condition.source else ""

    @property
    def finished_seeds(self) -> list[int]:
        seeds = self.tables["seeds"]
        return seeds.loc[seeds["outcome"] == "finished", "seed"].tolist()


def sweep_entries(sweep: Sweep) -> list[Entry]:
    tables = stored.analysis_tables(sweep)
    return [
        make_entry(condition, summary.of_condition(tables, condition.label), sweep.name)
        for condition in sweep.conditions
    ]


def make_entry(condition: Condition, tables: Tables, sweep: str) -> Entry:
    warnings = summary.warnings(tables)
    for name in filter(tables.__contains__, _AUDIO_TABLES):
        audible = stored.with_stored_audio(tables[name], condition)
        if missing := len(tables[name]) - len(audible):
            warnings.append(f"{missing} audio files of the {name} are not in their runs' folders.")
        tables = tables | {name: audible}
    tables = {name: table for name, table in tables.items() if not table.empty}
    return Entry(condition, tables, sweep, condition.label, warnings=warnings)


def by_study(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    studies = dict.fromkeys(entry.condition.study for entry in entries)
    return {study: [entry for entry in entries if entry.condition.study == study] for study in studies}


def tell_apart(entries: Sequence[Entry]) -> None:
    """Give each entry the settings that differ within its study, and a title of its own."""
    for group in by_study(entries).values():
        if len(group) > 1:
            settings = [_settings(entry) for entry in group]
            for entry, differing in zip(group, _differing(settings), strict=True):
                entry.settings = differing
    for label in {entry.title for entry in entries}:
        namesakes = [entry for entry in entries if entry.title == label]
        for entry, differing in zip(namesakes, _differing([one.settings for one in namesakes]), strict=True):
            overrides = [f"{key}={value}" for key, value in differing.items() if value]
            entry.title = " ".join([label, *overrides[:_MOST_SETTINGS_IN_TITLE]])
    repeats = Counter(entry.title for entry in entries)
    for number, entry in enumerate(entries, 1):
        if repeats[entry.title] > 1:
            entry.title += f" ({number}: seed {listing(entry.condition.seeds, most=3)})"


def _differing(settings: list[dict[str, str]]) -> list[dict[str, str]]:
    table = pd.DataFrame(settings, index=range(len(settings))).fillna("")
    columns = [key for key in table if table[key].nunique() > 1]
    return [{key: row[key] for key in columns} for _, row in table.iterrows()]


def _settings(entry: Entry) -> dict[str, str]:
    settings = {}
    if run := next((run for run in entry.condition.runs.values() if run.exists), None):
        stored.confined(run.path / "config.yaml", run.path)
        deciding = {key: value for key, value in _flattened(run.config) if key.startswith(_DECIDING)}
        settings = {key: _as_override(value) for key, value in deciding.items()}
    return settings | {f"{entry.unit}s": str(entry.condition.step)}


def _flattened(config: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _as_override(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
