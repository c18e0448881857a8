"""Hashes of what changes a result."""

import hashlib
import inspect
import json
import sys
from pathlib import Path
from types import ModuleType

_FRAMEWORKS = {"torch", "pytorch_lightning", "lightning_fabric", *sys.stdlib_module_names}


def digest(*parts: object) -> str:
    """A short hash of values that JSON can hold, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def source_digest(*definitions: type | ModuleType) -> str:
    """A hash of the files that define these classes and their bases, and of the neighbours they import."""
    pending = [
        inspect.getmodule(part)
        for definition in definitions
        for part in getattr(definition, "__mro__", [definition])
    ]
    sources: dict[str, str] = {}
    while pending:
        module = pending.pop()
        if module is None or module.__name__ in sources or module.__name__.split(".")[0] in _FRAMEWORKS:
            continue
        sources[module.__name__] = _file(module).read_text(encoding="utf-8")
        imported = (inspect.getmodule(value) for value in vars(module).values())
        pending += [other for other in imported if other and _file(other).parent == _file(module).parent]
    return digest(sources)


def _file(module: ModuleType) -> Path:
    return Path(getattr(module, "__file__", None) or "")
