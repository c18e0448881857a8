"""From the overrides that a user typed to the conditions that they stand for."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, cast

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

from phonoprobe.app.settings import MAX_SEEDS
from phonoprobe.errors import UserError

MAX_CONDITIONS = 1000
ONE_SEED = "seeds=null"  # stands for the absence of -m
# Puts an experiment's settings at the top even if its file lacks Hydra's header, or hides it behind a BOM.
AT_THE_TOP = "@_global_"


@dataclass(frozen=True)
class Variant:
    """One combination of the swept values."""

    overrides: list[str]
    label: str  # the overrides that other variants lack
    config: dict[str, Any]

    @property
    def typed_keys(self) -> list[str]:
        return [key_of(override) for override in self.overrides]


def variants(
    context: HydraContext, config: DictConfig, arguments: list[str], listed: tuple[str, ...]
) -> list[Variant]:
    """Every combination of the swept values, except that those of a `listed` key become one list."""
    parser, load = OverridesParser.create(context.config_loader), context.config_loader.load_sweep_config

    def combinations(arguments: list[str]) -> list[list[str]]:
        choices = {one.get_key_element(): _choices(one, listed) for one in parser.parse_overrides(arguments)}
        _check_count(math.prod(map(len, choices.values())))
        return list(map(list, itertools.product(*choices.values())))

    found: list[tuple[list[str], DictConfig]] = []
    for typed in combinations(arguments):
        composed = load(config, typed)
        # Hydra would take these from one experiment, and from none if several are named.
        params = composed.hydra.sweeper.params or {}
        own = [f"{key}={values}" for key, values in params.items() if key_of(key) not in map(key_of, typed)]
        for texts in combinations(own):
            found.append(([*texts, *typed], load(config, [*texts, *typed]) if texts else composed))
            _check_count(len(found))
    common = set(found[0][0]).intersection(*(texts for texts, _ in found))
    return [
        Variant(
            texts,
            " ".join(as_typed(text).lstrip("+") for text in texts if text not in common),
            _plain(composed),
        )
        for texts, composed in found
    ]


def quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def as_typed(override: str) -> str:
    return override.replace(f"experiment{AT_THE_TOP}=", "experiment=", 1)


def key_of(override: str) -> str:
    return as_typed(override).partition("=")[0].lstrip("+~")


def _check_count(conditions: int) -> None:
    if conditions > MAX_CONDITIONS:
        raise UserError(f"a sweep may have at most {MAX_CONDITIONS} conditions besides its seeds")


def _choices(override: Override, listed: tuple[str, ...]) -> list[str]:
    key = override.get_key_element()
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not override.is_discrete_sweep():
        raise UserError(f"{override.input_line}: sweep over a list or a range of values")
    values = list(dict.fromkeys(itertools.islice(override.sweep_string_iterator(), MAX_SEEDS + 1)))
    if not 1 <= len(values) <= MAX_SEEDS:
        raise UserError(f"{override.input_line} should give from 1 to {MAX_SEEDS} values")
    return [f"{key}=[{','.join(values)}]"] if key in listed else [f"{key}={value}" for value in values]


def _plain(config: DictConfig) -> dict[str, Any]:
    own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    return cast(dict[str, Any], OmegaConf.to_container(own, resolve=True, throw_on_missing=True))
