"""Hydra's command line, for `train` and `probe`, with its rough edges taken off."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf.errors import OmegaConfBaseException

import phonoprobe
from phonoprobe.app.overrides import quote
from phonoprobe.app.task import run_job
from phonoprobe.errors import UserError, near, suggestion

MULTIRUN = ("-m", "--multirun")
# Hydra's others would go round the sweeper, and so would its abbreviations of these.
_OPTIONS = (
    *MULTIRUN,
    *("--help", "-h", "--hydra-help", "--version", "--config-dir", "-cd"),
    *("--cfg", "-c", "--resolve", "--package", "-p", "--info", "-i"),
)
_TEXT_KEYS = r"root|resume|run|data\.(?:path|tier)|annotator\.\w+|probe\.\w+\.responses"
_TEXT_OVERRIDE = re.compile(rf"(\+*(?:{_TEXT_KEYS}))=([^'\"].*)")
_NON_ASCII_OVERRIDE = re.compile(r"([+\w.]+)=(?=.*[^\0-~])([^'\"\[{].*)")


def conf_folder() -> Path:
    """Inside the package in a wheel, and beside `src` in a checkout."""
    package = Path(phonoprobe.__file__).parent
    return package / "conf" if (package / "conf").is_dir() else package.parents[1] / "conf"


def split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The overrides, and Hydra's options. Every command goes through the sweeper, so -m is dropped."""
    for option in (text.partition("=")[0] for text in arguments if text.startswith("-")):
        if option not in _OPTIONS:
            hint = near(option, _OPTIONS) or "Settings are written key=value, such as seed=3."
            raise UserError(f"no option named '{option}'. {hint}")
    overrides = [_quoted(argument) for argument in arguments if _is_override(argument)]
    return overrides, [text for text in arguments if not _is_override(text) and text not in MULTIRUN]


def run(command: str, config_name: str, arguments: list[str]) -> None:
    sys.argv = [f"phonoprobe {command}", *arguments]
    os.environ["HYDRA_FULL_ERROR"] = "1"  # or Hydra prints errors itself and exits
    with explained(), _unchecked_help():
        hydra.main(str(conf_folder()), config_name, version_base="1.3")(run_job)()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        raise UserError(_explain(error)) from None
    except UnicodeDecodeError:
        raise UserError("a config file is not in UTF-8: save it so") from None
    except ValueError as error:
        if "Config group override" not in str(error):
            raise
        raise UserError("a group such as model= or probe= takes the name of one of its files") from None


@contextmanager
def _unchecked_help() -> Iterator[None]:
    """Hydra 1.3 gives argparse a help text that is not a string, which argparse's check refuses."""
    parser: Any = argparse.ArgumentParser
    check, parser._check_help = parser._check_help, lambda *_: None
    try:
        yield
    finally:
        parser._check_help = check


def _is_override(argument: str) -> bool:
    return argument.startswith("~") or ("=" in argument and not argument.startswith("-"))


def _quoted(override: str) -> str:
    """Hydra's grammar rejects IPA and brackets outside quotes, and paths have them. Commas still sweep."""
    found = _TEXT_OVERRIDE.fullmatch(override) or _NON_ASCII_OVERRIDE.fullmatch(override)
    if not found or found[2] == "null" or "${" in found[2]:
        return override
    values = [found[2]] if os.path.lexists(found[2]) else found[2].split(",")
    return f"{found[1]}=" + ",".join(map(quote, values))


def _explain(error: Exception) -> str:
    message = str(error).strip()
    if isinstance(error, MissingConfigException):
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        if options := error.options or [path.stem for path in (conf_folder() / group).glob("*.yaml")]:
            return f"no {group} named '{name}'. {suggestion(name, options)}"
    if isinstance(error, OverrideParseException):
        return f"cannot read '{error.override}'. Write key=value, with quotes around unusual characters."
    if unknown := re.match(r"Could not override '(.*?)'\.\s+To append", message):
        return f"no setting named '{unknown[1]}' here. {_other_key(unknown[1], error.__cause__)}"
    if isinstance(error, yaml.YAMLError):
        return " ".join(message.split())
    if message.startswith("Error merging override") and error.__cause__:
        return f"{message.split()[-1]}: {str(error.__cause__).splitlines()[0]}"
    return " ".join(message.splitlines()[:2]).partition("Config search path")[0]


def _other_key(wrong: str, cause: BaseException | None) -> str:
    group, _, last = wrong.rpartition(".")
    keys = {key for path in conf_folder().glob("**/*.yaml") for key in _keys_of_file(path)}
    # The keys beside it come first, and a launcher's are in no file of ours.
    beside = getattr(cause, "parent_node", None) if getattr(cause, "full_key", None) == wrong else None
    if hint := near(last, beside or (), prefix=group and f"{group}."):
        return hint
    if wrong in keys:
        return "It belongs to another model, probe or launcher."
    return suggestion(wrong, [key for key in keys if key.rpartition(".")[2] == last] or keys)


def _keys_of_file(config_file: Path) -> Iterator[str]:
    text = config_file.read_text(encoding="utf-8")
    group = () if "_global_" in text else config_file.parent.relative_to(conf_folder()).parts
    return (".".join(key) for key in _keys(yaml.safe_load(text) or {}, group))


def _keys(content: dict[str, object], above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in content.items():
        if key not in ("defaults", "hydra", "_target_"):
            yield (*above, key)
            yield from _keys(value, (*above, key)) if isinstance(value, dict) else ()
