"""The reader of users' YAML files."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from phonoprobe.errors import UserError
from phonoprobe.files.text import read_text

LIMIT_MB = 1


class _TextLoader(yaml.BaseLoader):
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
    try:
        content = yaml.load(read_text(path, LIMIT_MB), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise UserError(f"{path} holds characters that are not text: save it as UTF-8") from None
    except RecursionError:
        raise UserError(f"{path} is nested too deeply") from None
    if not isinstance(content, dict):
        raise UserError(f"{path} should hold 'key: value' lines")
    return content
