"""A generator's audio: the same latent vectors at each checkpoint, and one latent moved step by step.

The page draws the spectrograms from the audio, so they take no room.
"""

import io
from pathlib import Path

import pandas as pd
import soundfile

from phonoprobe.errors import UserError
from phonoprobe.report import packing
from phonoprobe.report.entries import Entry

# The column that numbers each table's series, and the most series that a seed shows.
_SERIES = {"progression": ("number", 8), "interpolation": ("set", 10)}
_ENCODINGS = {"PCM_16": 2, "ULAW": 1}  # bytes per sample; the second only if the first does not fit
_OVERHEAD = 300  # bytes of a clip's header and labels
_SHOWN = ["seed", "step", "number", "set", "value", "variable", "transcription", "violations", "labelled_by"]
_PREVIEW_COLUMNS = ["seed", "step", "number", "file"]


def stored_clips(entry: Entry) -> pd.DataFrame:
    """The clips that a page may hold, each with its `table`, and the `rank` of its series within its seed."""
    tables = {name: entry.tables.get(name) for name in _SERIES}
    if tables["progression"] is None:
        tables["progression"] = _previews(entry)
    parts = [_ranked(name, table) for name, table in tables.items() if table is not None and len(table)]
    return entry.with_stored_audio(pd.concat(parts, ignore_index=True)) if parts else pd.DataFrame()


def packed_clips(entry: Entry, clips: pd.DataFrame, room: int) -> packing.Json | None:
    """As many whole series as fit into `room` bytes. Every seed's first come before any second one."""
    if clips.empty:
        return None
    runs, order = entry.condition.runs, ["rank", "seed", "table"]
    clips = clips.sort_values(order, kind="stable")
    clips["path"] = [runs[seed].path / file for seed, file in zip(clips["seed"], clips["file"], strict=True)]
    samples = clips["path"].map(lambda path: path.stat().st_size / 2)
    sizes = {name: (samples * width * 4 / 3 + _OVERHEAD).cumsum() for name, width in _ENCODINGS.items()}
    encoding = "PCM_16" if sizes["PCM_16"].max() <= room else "ULAW"
    fitting = sizes[encoding].groupby([clips[name] for name in order]).transform("max") <= room
    packed: packing.Json = {"exact": encoding == "PCM_16"}
    for name, offered in clips.groupby("table"):
        kept = offered[fitting[offered.index]]
        shown = [column for column in _SHOWN if column in entry.tables.get(name, _PREVIEW_COLUMNS)]
        audio = [_wav(path, encoding) for path in kept["path"]]
        packed[name] = packing.records(kept[shown]) | {"audio": audio, "of": len(offered)}
    return packed


def _ranked(name: str, table: pd.DataFrame) -> pd.DataFrame:
    series, most = _SERIES[name]
    rank = table.groupby("seed")[series].rank(method="dense")
    return table.assign(table=name, rank=rank)[rank <= most]


def _previews(entry: Entry) -> pd.DataFrame:
    """What training stored, which is all that a run without speech probes has."""
    rows = [
        (seed, int(step), int(path.stem), str(path.relative_to(run.path)))
        for seed, run in entry.condition.runs.items()
        for path in sorted(run.path.glob("samples/step-*/*.wav"))
        if (step := path.parent.name.removeprefix("step-")).isdecimal() and path.stem.isdecimal()
        if int(step) <= entry.condition.step
    ]
    return pd.DataFrame(rows, columns=_PREVIEW_COLUMNS)


def _wav(path: Path, encoding: str) -> packing.Json:
    wav = io.BytesIO()
    try:
        audio, rate = soundfile.read(path, dtype="int16")
        soundfile.write(wav, audio, rate, encoding, format="WAV")
    except soundfile.LibsndfileError:
        raise UserError(f"{path} is damaged") from None
    return {"rate": rate, "wav": packing.encoded(wav.getvalue())}
