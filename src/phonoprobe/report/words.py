"""GestNet's trajectories and attention, for every word and seed."""

from pathlib import Path

import numpy as np
import pandas as pd

from phonoprobe.errors import UserError
from phonoprobe.files.tables import read_stored_tables
from phonoprobe.report import packing, stored
from phonoprobe.report.entries import Entry

# Each table's column of values, and the columns that name a row of its plots.
_TABLES = {
    "trajectories": ("predicted", ["articulator"]),
    "attention": ("attention", ["position", "segment"]),
}
_BYTES_PER_VALUE = 8 / 3  # two, in base64


def packed_words(entry: Entry, room: int) -> packing.Json | None:
    """The first seeds that fit into `room` bytes. Their tables differ only in one column of values."""
    runs = entry.condition.runs
    paths = {
        seed: {
            name: path
            for name in _TABLES
            if (path := stored.probe_table_path(entry.condition, runs[seed], name))
        }
        for seed in entry.finished_seeds
    }
    names = max(paths.values(), key=len, default={})
    seeds = [seed for seed, found in paths.items() if names and len(found) == len(names)]
    if not seeds:
        return None
    layouts = {name: read_stored_tables([paths[seeds[0]][name]]) for name in names}
    described = stored.probe_table_path(entry.condition, runs[seeds[0]], "words")
    packed: packing.Json = {
        "words": pd.concat(layout["word"] for layout in layouts.values()).unique().tolist(),
        "described": described and packing.records(read_stored_tables([described]).drop(columns="seed")),
        "examples": _examples(entry),
    }
    packed |= {
        name: _packed_layout(layout, _TABLES[name][1], packed["words"]) for name, layout in layouts.items()
    }
    room -= len(packing.as_script(packed))
    seeds = seeds[: max(0, int(room / _BYTES_PER_VALUE / sum(map(len, layouts.values()))))]
    if not seeds:
        return {"seeds": [], "of": len(entry.finished_seeds)}
    for name, layout in layouts.items():
        values = [_values(paths[seed][name], _TABLES[name][0], len(layout)) for seed in seeds]
        packed[name]["values"] = packing.levels(values)
    return packed | {"seeds": seeds, "of": len(entry.finished_seeds)}


def _packed_layout(layout: pd.DataFrame, naming: list[str], words: list[str]) -> packing.Json:
    """For each row of the stored table: its word, its time, and its line in the plot."""
    lines = layout.groupby(naming, sort=False, dropna=False).ngroup()
    packed = {
        "word": pd.Index(words).get_indexer(layout["word"]).tolist(),
        "time": layout["time"].tolist(),
        "line": lines.tolist(),
        "names": layout[naming[-1]].groupby(lines).first().tolist(),
    }
    return packed | ({"target": packing.floats(layout["target"])} if "target" in layout else {})


def _values(path: Path, column: str, length: int) -> np.ndarray:
    try:
        return pd.read_csv(path, usecols=[column], dtype=float).to_numpy().reshape(length)
    except ValueError:
        raise UserError(f"{path} is damaged") from None


def _examples(entry: Entry) -> list[str]:
    examples = entry.tables.get("example_trajectories", entry.tables.get("example_attention"))
    return [] if examples is None else examples["word"].unique().tolist()
