"""What a report compares: conditions, each with its tables and the settings that tell it from the others."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from phonoprobe.errors import listing
from phonoprobe.files.tables import Tables
from phonoprobe.report import stored, summary
from phonoprobe.runs.sweep import Condition, Sweep

_DECIDING = ("model.", "recipe.", "data.", "optimizer.", "trainer.precision")  # as in a run's identity
_MOST_SETTINGS_IN_TITLE = 3
_NO_AUDIO = "Audio that is not in its run's folder is left out."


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

    def with_stored_audio(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows whose `file` is in its run's folder. A root is often copied without its audio."""
        runs = {seed: run for seed, run in self.condition.runs.items() if run.exists}
        places = zip(table["seed"], table["file"], strict=True)
        present = [seed in runs and stored.holds(runs[seed], str(file)) for seed, file in places]
        if not all(present) and _NO_AUDIO not in self.warnings:
            self.warnings.append(_NO_AUDIO)
        return table[present]


def sweep_entries(sweep: Sweep) -> list[Entry]:
    tables = stored.analysis_tables(sweep)
    return [
        make_entry(condition, summary.of_condition(tables, condition.label), sweep.name)
        for condition in sweep.conditions
    ]


def make_entry(condition: Condition, tables: Tables, sweep: str) -> Entry:
    entry = Entry(condition, tables, sweep, condition.label, warnings=summary.warnings(tables))
    if "examples" in tables:  # the static figures read its files
        entry.tables = summary.filled(tables | {"examples": entry.with_stored_audio(tables["examples"])})
    return entry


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
