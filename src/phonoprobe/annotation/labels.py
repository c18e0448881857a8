"""A table of labels. It is derived from what the model heard, kept beside it, and from listeners' labels."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from phonoprobe.annotation.listening.store import Segments, listeners_of
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import UserError, blamed_on
from phonoprobe.files.atomic import write_text
from phonoprobe.files.destinations import check_file
from phonoprobe.files.tables import to_csv
from phonoprobe.runs.record import read_record, write_record


def audio_code(path: Path) -> str:
    """What ties a label to the exact audio. The letter keeps a spreadsheet from reading it as a number."""
    return "x" + hashlib.sha256(path.read_bytes()).hexdigest()[:15]


@dataclass(frozen=True)
class Labels:
    path: Path  # of the CSV file
    folder: Path  # of the audio
    language: SpokenLanguage
    lexicon: list[list[str]]
    annotator: dict[str, Any]  # its card
    rows: list[dict[str, Any]]  # the model's: file, audio, segments, confidence and Praat's columns

    @staticmethod
    def is_stored(path: Path) -> bool:
        return _record_path(path).is_file()

    @classmethod
    def load(cls, path: Path) -> Labels:
        if not cls.is_stored(path):
            raise UserError(
                f"{path} should be a table from `phonoprobe annotate`, with its {_record_path(path).name}"
            )
        record = read_record(_record_path(path))
        with blamed_on(str(_record_path(path))):
            language = SpokenLanguage.model_validate(record["language"])
        folder = (path.resolve().parent / record["folder"]).resolve()
        return cls(path, folder, language, record["lexicon"], record["annotator"], record["rows"])

    def save(self) -> pd.DataFrame:
        self.check_replaceable(self.path)
        table = self.table()
        text = to_csv(table)
        record = {
            "annotator": self.annotator,
            "folder": Path(os.path.relpath(self.folder.resolve(), self.path.resolve().parent)).as_posix(),
            # The table before this one too, since a kill may come between the two writes.
            "tables": [_checksum(text.encode()), *_checksums(self.path)[:1]],
            "language": self.language.model_dump(by_alias=True),
            "lexicon": self.lexicon,
            "rows": self.rows,
        }
        write_record(_record_path(self.path), record)
        write_text(self.path, text)
        return table

    @staticmethod
    def check_replaceable(path: Path) -> None:
        """A table that someone has edited may hold their labels."""
        check_file(path, ".csv")
        if path.exists() and path.stat().st_size:
            ours = read_record(_record_path(path))["tables"] if _record_path(path).is_file() else []
            if _checksums(path)[0] not in ours:
                raise UserError(f"{path} was edited, or is not ours, and is not replaced: move it away first")

    def table(self) -> pd.DataFrame:
        """A person's transcription wins. Among several people the majority does, and then the latest."""
        listeners = listeners_of(self.folder, self.path)
        lexicon = set(map(tuple, self.lexicon))
        rows = []
        for row in self.rows:
            votes = {
                name: heard[row["audio"]].segments
                for name, heard in listeners.items()
                if row["audio"] in heard
            }
            segments: Segments = row["segments"] and tuple(row["segments"])
            if votes:
                latest_first = sorted(votes, key=lambda name: -listeners[name][row["audio"]].number)
                ((segments, _),) = Counter(votes[name] for name in latest_first).most_common(1)
            rows.append(
                {
                    "file": row["file"],
                    "transcription": segments and " ".join(segments),
                    "confidence": None if votes else row["confidence"],
                    **describe(self.language, segments),
                    "in_lexicon": segments and int(segments in lexicon),
                    "labelled_by": "person" if votes else "model",
                    "labeller": "; ".join(name for name in votes if votes[name] == segments)
                    or self.annotator["name"],
                    "audio": row["audio"],
                    **{name: value for name, value in row.items() if name.startswith("praat_")},
                }
            )
        return pd.DataFrame(rows, dtype=object)  # or a column of 1, 0 and empty would become 1.0 and 0.0


def describe(language: SpokenLanguage, segments: Segments) -> dict[str, Any]:
    return {"analysable": int(bool(segments)), **language.label(list(segments or ()))}


def _record_path(table: Path) -> Path:
    return table.with_suffix(".annotator.json")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _checksums(path: Path) -> list[str]:
    return [_checksum(path.read_bytes())] if path.is_file() else []
