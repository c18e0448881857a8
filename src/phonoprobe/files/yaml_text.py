"""The reader of YAML files, users' and stored ones."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from phonoprobe.errors import UserError
from phonoprobe.files.text import read_text

LIMIT_MB = 1
MAX_VALUES, MAX_DEPTH = 100_000, 20


class _Bounded(yaml.composer.Composer):
    """Counts an alias as all that it stands for: a few lines of them can stand for billions of values."""

    def compose_document(self) -> yaml.Node | None:
        self._count, self._depth, self._sizes = 0, 0, dict[int, int]()
        return super().compose_document()

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        before, self._depth = self._count, self._depth + 1
        if self._depth > MAX_DEPTH:
            raise yaml.MarkedYAMLError(problem=f"nested deeper than the limit of {MAX_DEPTH} levels")
        is_alias = self.check_event(yaml.AliasEvent)  # type: ignore[attr-defined]
        node = super().compose_node(parent, index)
        self._count += self._sizes.get(id(node), MAX_VALUES) if is_alias else 1  # unsized if inside itself
        self._sizes.setdefault(id(node), self._count - before)
        self._depth -= 1
        if self._count > MAX_VALUES:
            raise yaml.MarkedYAMLError(problem=f"more than the limit of {MAX_VALUES:,} values")
        return node


class _StoredLoader(_Bounded, yaml.SafeLoader):
    pass


class _TextLoader(_Bounded, yaml.BaseLoader):
    """Leaves every value as text, so that the morphemes `no` and `on` do not become booleans."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    return _load(path, read_text(path, LIMIT_MB), _TextLoader)


def read_stored_yaml(path: Path) -> dict[str, Any]:
    """With numbers as numbers, and paths spelt just as they were written."""
    return _load(path, path.read_bytes(), _StoredLoader)


def _load(path: Path, text: str | bytes, loader: type[_StoredLoader | _TextLoader]) -> dict[str, Any]:
    try:
        content = yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path}{line}: {error.problem}") from None
    except yaml.YAMLError, ValueError:
        raise UserError(f"{path} holds characters that are not text: save it as UTF-8") from None
    if not isinstance(content, dict):
        raise UserError(f"{path} should hold 'key: value' lines")
    return content
