"""Classes by name. A name read from a stored run is a stranger's word, and must not start an import."""

import importlib
import sys
from importlib.metadata import entry_points

from phonoprobe.errors import UserError


def class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def find_class[T](name: str, base: type[T], *, trusted: bool) -> type[T]:
    """The subclass of `base` called `name`.

    Unless the name is `trusted`, its module is ours, is imported already, or is one that an installed
    package lists under the `phonoprobe` entry point.
    """
    module, _, attribute = name.rpartition(".")
    if not (trusted or module in sys.modules or _is_installed(module)):
        raise UserError(
            f"{name} is not installed for phonoprobe: import it first, "
            "or list its module under its package's 'phonoprobe' entry point"
        )
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"cannot find {name}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise UserError(f"{name} is not a kind of {base.__name__}")
    return found


def _is_installed(module: str) -> bool:
    ours = module.startswith("phonoprobe.")
    return ours or any(entry.module == module for entry in entry_points(group="phonoprobe"))
