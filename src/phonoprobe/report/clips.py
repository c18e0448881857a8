"""A generator's audio: the same latent vectors at each checkpoint, and one latent moved step by step.

The page draws the spectrograms from the audio, so they take no room.
"""

import io
from pathlib import Path

import pandas as pd
import soundfile

from phonoprobe.errors import UserError
from phonoprobe.report import packing, stored
from phonoprobe.report.entries import Entry

# The column that numbers each table's series, and the most series that a seed shows.
_SERIES = {"progression": ("number", 8), "interpolation": ("set", 10)}
_ENCODINGS = {"PCM_16": 2, "ULAW": 1}  # bytes per sample; the second only if the first does not fit
_OVERHEAD = 200  # bytes of a clip's header and labels
_SHOWN = ["seed", "step", "number", "set", "value", "variable", "transcription", "violations"]


def packed_clips(entry: Entry, room: int) -> packing.Json | None:
    """As many whole series as fit into `room` bytes."""
    tables = {name: entry.tables[name] for name in _SERIES if name in entry.tables}
    if "progression" not in tables and not (previews := _previews(entry)).empty:
        tables["progression"] = previews
    if not tables:
        return None
    runs = entry.condition.runs
    clips = pd.concat(_ranked(name, table) for name, table in tables.items())
    clips["path"] = [runs[seed].path / file for seed, file in zip(clips["seed"], clips["file"], strict=True)]
    # Every seed's first series come before any second one.
    clips = clips.sort_values(["rank", "seed", "table"], kind="stable")
    samples = clips["path"].map(lambda path: path.stat().st_size / 2)
    for encoding, width in _ENCODINGS.items():  # noqa: B007
        sizes = (samples * width * 4 / 3 + _OVERHEAD).cumsum()
        if sizes.iloc[-1] <= room:
            break
    series_ends = sizes.groupby([clips["rank"], clips["seed"], clips["table"]]).transform("max")
    clips = clips[(series_ends <= room).to_numpy()]
    packed: packing.Json = {"exact": encoding == "PCM_16"}
    for name, table in tables.items():
        kept = clips[clips["table"] == name]
        shown = kept[[column for column in _SHOWN if column in table]]
        packed[name] = packing.records(shown) | {
            "audio": [_wav(path, encoding) for path in kept["path"]],
            "of": len(table),
        }
    return packed


def _ranked(name: str, table: pd.DataFrame) -> pd.DataFrame:
    series, most = _SERIES[name]
    rank = table.groupby("seed")[series].rank(method="dense")
    ranked = table.assign(table=name, rank=rank)[rank <= most]
    return ranked.set_axis([f"{name} {row}" for row in range(len(ranked))])


def _previews(entry: Entry) -> pd.DataFrame:
    """What training stored, which is all that a run without speech probes has."""
    rows = [
        {"seed": seed, "step": int(step), "number": int(path.stem), "file": str(path.relative_to(run.path))}
        for seed, run in entry.condition.runs.items()
        for path in sorted(run.path.glob("samples/step-*/*.wav"))
        if (step := path.parent.name.removeprefix("step-")).isdecimal() and path.stem.isdecimal()
        if int(step) <= entry.condition.step
    ]
    return stored.with_stored_audio(pd.DataFrame(rows), entry.condition) if rows else pd.DataFrame()


def _wav(path: Path, encoding: str) -> packing.Json:
    wav = io.BytesIO()
    try:
        audio, rate = soundfile.read(path, dtype="int16")
        soundfile.write(wav, audio, rate, encoding, format="WAV")
    except soundfile.LibsndfileError:
        raise UserError(f"{path} is damaged") from None
    return {"rate": rate, "wav": packing.encoded(wav.getvalue())}
