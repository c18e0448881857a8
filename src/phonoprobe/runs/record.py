"""The JSON files that describe a run or a sweep."""

import json
from pathlib import Path
from typing import Any

from phonoprobe.errors import UserError
from phonoprobe.files.atomic import write_json

FORMAT = 1


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        version = int(record["format"])
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged") from None
    check_format(path, version)
    return record


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise UserError(f"{path} has format {version}: upgrade phonoprobe to open it")


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_json(path, {"format": FORMAT, **record})
