"""A listener's file, checked whole before any of it is kept."""

import bisect
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from phonoprobe.annotation.labels import Labels
from phonoprobe.annotation.listening.chain import chain_layout
from phonoprobe.annotation.listening.exporting import unchanged_audio
from phonoprobe.annotation.listening.items import ITEM_COLUMN, TRANSCRIPTION_COLUMN, UNANALYSABLE, Item
from phonoprobe.annotation.listening.store import Judgement
from phonoprobe.corpora.textgrids import Interval, read_tiers
from phonoprobe.errors import UserError, listing
from phonoprobe.files.tables import read_table

_TOLERANCE_SECONDS = 0.001


class Entry(NamedTuple):
    place: str
    item: Item
    text: str


def read_judgements(path: Path, labels: Labels, partial: bool) -> dict[str, Judgement]:
    """By audio code. With `partial`, items left empty are passed over."""
    from_praat = path.suffix.lower() == ".textgrid"
    entries = _from_textgrid(path, labels) if from_praat else _from_spreadsheet(path, labels)
    judgements, problems = {}, []
    for place, item, text in entries:
        try:
            segments = None if text == UNANALYSABLE else tuple(labels.language.split(text))
        except ValueError as error:
            hint = (
                "; a CSV file that is not UTF-8 loses IPA" if UNANALYSABLE in text and not from_praat else ""
            )
            problems.append(f"{place}: {error}{hint}")
            continue
        if segments != ():
            judgements[item.audio] = Judgement(segments, item.blind)
        elif not partial:
            problems.append(
                f"{place}: empty; write {UNANALYSABLE} for no word, or pass it over with --partial"
            )
    _refuse(path, problems or ["no transcription is filled in"] * (not judgements))
    return judgements


def _refuse(path: Path, problems: list[str]) -> None:
    if problems:
        more = [f"and {len(problems) - 5} more"] * (len(problems) > 5)
        raise UserError("\n  ".join([f"nothing was imported from {path}:", *problems[:5], *more]))


def _checked_items(path: Path, labels: Labels, texts: dict[str, str]) -> tuple[list[Item], list[Path]]:
    """The item at each place, and its audio."""
    rows = {row["audio"]: row for row in labels.rows}
    items, problems = [], []
    for place, text in texts.items():
        try:
            items.append(Item.parse(text))
            if items[-1].audio not in rows:
                raise ValueError(f"this label is for other audio than that of {labels.path}")
        except ValueError as error:
            problems.append(f"{place}: {error}")
    _refuse(path, problems or ["it has no items"] * (not items))
    counts = Counter(item.number for item in items)
    missing = [number for number in range(1, max(item.total for item in items) + 1) if number not in counts]
    repeated = [number for number, count in counts.items() if count > 1]
    faults = {"is missing": missing, "stands twice": repeated}
    _refuse(path, [f"item {listing(numbers)} {fault}" for fault, numbers in faults.items() if numbers])
    return items, unchanged_audio(labels, [rows[item.audio] for item in items])


def _from_spreadsheet(path: Path, labels: Labels) -> Iterator[Entry]:
    table = read_table(path, [ITEM_COLUMN, TRANSCRIPTION_COLUMN]).rename(index=lambda line: f"row {line}")
    items, _ = _checked_items(path, labels, table[ITEM_COLUMN].to_dict())
    return map(Entry, table.index, items, table[TRANSCRIPTION_COLUMN], strict=True)


def _from_textgrid(path: Path, labels: Labels) -> list[Entry]:
    tiers = {name.strip().casefold(): intervals for name, intervals in read_tiers(path)}
    if absent := [name for name in (ITEM_COLUMN, TRANSCRIPTION_COLUMN) if name not in tiers]:
        raise UserError(f"{path} has no tier '{absent[0]}'. For tags appended to names, use --tags.")
    marked = [interval for interval in tiers[ITEM_COLUMN] if interval.label]
    items, paths = _checked_items(path, labels, {f"at {one.start:.3f} s": one.label for one in marked})
    rate, spans = chain_layout(paths)
    written = tiers[TRANSCRIPTION_COLUMN]
    starts = [interval.start for interval in written]
    entries, problems, used = [], [], set()
    for number, (item, own, (start, end)) in enumerate(zip(items, marked, spans, strict=True), 1):
        expected = Interval(start / rate, end / rate, "")
        place = f"item {item.number}, at {expected.start:.3f} s"
        found = written[bisect.bisect(starts, (expected.start + expected.end) / 2) - 1]
        if item.number != number or not (_same_span(own, expected) and _same_span(found, expected)):
            problems.append(
                f"{place}: a boundary was moved, added or removed; the clip ends at {expected.end:.3f} s"
            )
        entries.append(Entry(place, item, found.label))
        used.add(found)
    strays = [
        f"at {one.start:.3f} s: '{one.label:.40}' stands between clips"
        for one in written
        if one.label and one not in used
    ]
    _refuse(path, problems or strays)
    return entries


def _same_span(one: Interval, other: Interval) -> bool:
    return max(abs(one.start - other.start), abs(one.end - other.end)) <= _TOLERANCE_SECONDS
