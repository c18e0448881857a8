"""Hydra's command line, for `train` and `probe`, with its rough edges taken off."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import hydra
import yaml
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf.errors import OmegaConfBaseException

import phonoprobe
from phonoprobe.app.overrides import quote
from phonoprobe.app.task import run_job
from phonoprobe.errors import UserError, suggestion

MULTIRUN = ("-m", "--multirun")
_TEXT_OVERRIDE = re.compile(
    r"(\+*(?:root|resume|run|data\.path|data\.tier|annotator\.\w+|probe\.\w+\.responses))=([^'\"].*)"
)


def conf_folder() -> Path:
    """Inside the package in a wheel, and beside `src` in a checkout."""
    package = Path(phonoprobe.__file__).parent
    return package / "conf" if (package / "conf").is_dir() else package.parents[1] / "conf"


def split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The overrides, and Hydra's options. Every command goes through the sweeper, so -m is dropped."""
    overrides = [_quoted(argument) for argument in arguments if _is_override(argument)]
    return overrides, [text for text in arguments if not _is_override(text) and text not in MULTIRUN]


def run(command: str, config_name: str, arguments: list[str]) -> None:
    sys.argv = [f"phonoprobe {command}", *arguments]
    os.environ["HYDRA_FULL_ERROR"] = "1"  # or Hydra prints errors itself and exits
    with explained():
        hydra.main(str(conf_folder()), config_name, version_base="1.3")(run_job)()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        raise UserError(_explain(error)) from None


def _is_override(argument: str) -> bool:
    return argument.startswith("~") or ("=" in argument and not argument.startswith("-"))


def _quoted(override: str) -> str:
    """Hydra's grammar rejects IPA and brackets outside quotes, and paths have them. Commas still sweep."""
    found = _TEXT_OVERRIDE.fullmatch(override)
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
        keys = {key for path in conf_folder().rglob("*.yaml") for key in _keys(path)} - {unknown[1]}
        elsewhere = {key for key in keys if key.rpartition(".")[2] == unknown[1].rpartition(".")[2]}
        return f"no setting named '{unknown[1]}' here. {suggestion(unknown[1], elsewhere or keys)}"
    if isinstance(error, yaml.YAMLError):
        return " ".join(message.split())
    return " ".join(message.splitlines()[:2]).partition("Config search path")[0]


def _keys(config_file: Path) -> set[str]:
    text = config_file.read_text(encoding="utf-8")
    group = config_file.parent.name
    content = yaml.safe_load(text) or {}
    if group != "conf" and "_global_" not in text:
        content = {group: content}
    nested = {
        f"{key}.{inner}" for key, value in content.items() if isinstance(value, dict) for inner in value
    }
    return {key for key in content.keys() | nested if not re.search("defaults|hydra|sweeper|_target_", key)}
