"""Clips for a listener: one chained WAV with a TextGrid, or a spreadsheet with a link to each clip."""

import random
import wave
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import soundfile
from praatio import textgrid

from phonoprobe.annotation.labels import Labels, audio_code
from phonoprobe.annotation.listening.chain import chain_layout
from phonoprobe.annotation.listening.items import ITEM_COLUMN, TRANSCRIPTION_COLUMN, UNANALYSABLE, Item
from phonoprobe.corpora.audio import resample
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.errors import UserError, listing
from phonoprobe.files.destinations import new_folder


def export(
    labels: Labels,
    out: Path,
    spreadsheet: bool,
    uncertain: int | None,
    sample: int | None,
    seed: int,
    blind: bool,
) -> int:
    """All clips, the `uncertain` least confident, or a random `sample`. Returns how many."""
    if out.resolve().is_relative_to(labels.folder):
        raise UserError(f"{out} is inside {labels.folder}, where its clips would be taken for outputs")
    rows = _select(labels.rows, uncertain, sample, random.Random(seed), blind)
    paths = unchanged_audio(labels, rows)
    items = [str(Item(number, len(rows), row["audio"], blind)) for number, row in enumerate(rows, 1)]
    shown = ["" if blind else " ".join(row["segments"] or [UNANALYSABLE]) for row in rows]
    with new_folder(out, last="README.txt") as folder:
        (_write_spreadsheet if spreadsheet else _write_chain)(folder, paths, items, shown)
        (folder / "README.txt").write_text(_instructions(labels), encoding="utf-8")
    return len(rows)


def unchanged_audio(labels: Labels, rows: list[dict[str, Any]]) -> list[Path]:
    paths = find_audio(labels.folder)
    changed = [
        row["file"]
        for row in rows
        if row["file"] not in paths or audio_code(paths[row["file"]]) != row["audio"]
    ]
    if changed:
        raise UserError(f"in {labels.folder}, the audio is not what was annotated: {listing(changed)}")
    return [paths[row["file"]] for row in rows]


def _select(
    rows: list[dict[str, Any]], uncertain: int | None, sample: int | None, draws: random.Random, blind: bool
) -> list[dict[str, Any]]:
    rows = list({row["audio"]: row for row in rows}.values())  # a label serves every copy of a clip
    if uncertain:
        rows = sorted(rows, key=lambda row: row["confidence"])[:uncertain]
    elif sample:
        rows = draws.sample(rows, min(sample, len(rows)))
    if blind:  # the order would hint at the model's confidence, or at a latent's value
        draws.shuffle(rows)
    return rows


def _write_chain(folder: Path, paths: list[Path], items: list[str], shown: list[str]) -> None:
    rate, spans = chain_layout(paths)
    # Not soundfile, which does not say that a disk is full.
    with (folder / "listen.wav").open("wb") as file, wave.open(file, "wb") as chain:
        chain.setparams((1, 2, rate, spans[-1][1], "NONE", ""))
        for path, (start, _) in zip(paths, spans, strict=True):
            audio, own_rate = soundfile.read(path, dtype="float32", always_2d=True)
            samples = np.pad(resample(audio.mean(axis=1), own_rate, rate), (start - chain.tell(), 0))
            chain.writeframesraw((samples * 2**15).round().clip(-(2**15), 2**15 - 1).astype(np.int16).data)
    grid = textgrid.Textgrid()
    for name, texts in ((TRANSCRIPTION_COLUMN, shown), (ITEM_COLUMN, items)):
        intervals = [
            (start / rate, end / rate, text) for (start, end), text in zip(spans, texts, strict=True)
        ]
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, spans[-1][1] / rate))
    grid.save(str(folder / "listen.TextGrid"), "long_textgrid", includeBlankSpaces=True)


def _write_spreadsheet(folder: Path, paths: list[Path], items: list[str], shown: list[str]) -> None:
    (folder / "clips").mkdir()
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append([ITEM_COLUMN, "clip", TRANSCRIPTION_COLUMN])
    for number, (path, item, text) in enumerate(zip(paths, items, shown, strict=True), 1):
        clip = f"clips/{number:05d}{path.suffix.lower()}"
        (folder / clip).write_bytes(path.read_bytes())
        sheet.append([item, clip, text])
        link, transcription = sheet.cell(number + 1, 2), sheet.cell(number + 1, 3)
        link.hyperlink, link.style = clip, "Hyperlink"
        transcription.data_type, transcription.number_format = "s", "@"  # text, whatever it starts with
    for column, width in zip("ABC", (42, 18, 24), strict=True):
        sheet.column_dimensions[column].width = width
    sheet.freeze_panes = "A2"
    book.save(folder / "listen.xlsx")


def _instructions(labels: Labels) -> str:
    language = labels.language
    spellings = ", ".join(f"{typed} for {segment}" for typed, segment in language.spellings.items())
    return (
        f"Write what you hear under '{TRANSCRIPTION_COLUMN}', or {UNANALYSABLE} if it is no word.\n"
        f"Leave '{ITEM_COLUMN}' and all boundaries as they are.\n\n"
        f"Segments: {' '.join(language.segments)}\n" + (f"You may type {spellings}.\n" if spellings else "")
    )
