"""The JSON files that describe a run or a sweep."""

import json
from pathlib import Path
from typing import Any, NoReturn

from phonoprobe.errors import UserError
from phonoprobe.files.atomic import write_json

FORMAT = 1


class _Record(dict[str, Any]):
    path: Path

    def __missing__(self, key: str) -> NoReturn:
        raise UserError(f"{self.path} is damaged: it has no '{key}'")


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = _Record(json.loads(path.read_bytes()))
        record.path = path
        version = int(record["format"])
    except ValueError, TypeError, RecursionError:
        raise UserError(f"{path} is damaged") from None
    check_format(path, version)
    return record


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise UserError(f"{path} has format {version}: upgrade phonoprobe to open it")


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_json(path, {"format": FORMAT, **record})
