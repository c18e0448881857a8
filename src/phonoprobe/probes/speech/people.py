"""Section 4: how often people choose the harmonic form, to set beside the network."""

import functools
from pathlib import Path

import pandas as pd

from phonoprobe.errors import UserError, listing
from phonoprobe.files.tables import Tables, read_table
from phonoprobe.files.values import MISSING
from phonoprobe.models.base import checked
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.base import Probe
from phonoprobe.probes.speech.base import Engine
from phonoprobe.probes.speech.estimates import Models, as_table
from phonoprobe.runs.identity import digest, source_digest
from phonoprobe.stats import glmer

_HARMONIC = dict.fromkeys(["1", "yes", "true", "harmonic", "harmonious"], 1) | dict.fromkeys(
    ["0", "no", "false", "disharmonic", "disharmonious", "non-harmonious"], 0
)
_VALUES: dict[str, dict] = {
    "harmonic": _HARMONIC,
    "frontness": {"front": "front", "back": "back"},
    "prefix": {"v": "V", "v-": "V", "vn": "VN", "vn-": "VN"},
}
_SIMPLIFICATIONS = ("subject", "item", "interaction")  # the two slopes first, as in the paper


class People(Probe):
    """`people_selection`: each model tried. `models`: the chosen one. `people_cells`: its logits."""

    study = "speech"

    @checked
    def __init__(self, *, responses: str | None = None, stats: Engine = "builtin") -> None:
        self._path = Path(responses) if responses else None
        self._responses = _read(self._path) if self._path else pd.DataFrame()
        self._engine = stats

    def __call__(self, snapshot: Snapshot) -> Tables:
        return self._tables if self._path else {}

    def fingerprint(self) -> object:
        return [digest(self._responses.to_csv()), source_digest(glmer)]

    @functools.cached_property
    def _tables(self) -> Tables:
        assert self._path
        kept, tried, chosen = set(_SIMPLIFICATIONS), [], None
        for dropped in (None, *_SIMPLIFICATIONS):
            formula, models = _formula(kept - {dropped}), Models()
            models.fit("people", glmer.glmer, formula, self._responses, engine=self._engine)
            aic = float(models.fits["people"].details["aic"]) if models.fits else float("inf")
            tried.append((formula, aic))
            if chosen is None or aic <= chosen[0]:
                kept, chosen = kept - {dropped}, (aic, formula, models)
        assert chosen
        _, formula, models = chosen
        finding = models.finding("people_harmony_logit", "people", "(Intercept)")
        selection = pd.DataFrame(tried, columns=["formula", "aic"])
        tables = {
            "estimates": as_table([finding.remarking(f"responses from {self._path.name}")]),
            "people_selection": selection.assign(chosen=selection["formula"].eq(formula).astype(int)),
            **models.tables(),
        }
        if models.fits:
            cells = self._responses[["prefix", "frontness"]].drop_duplicates(ignore_index=True)
            tables["people_cells"] = models.predicted("people", cells).assign(source=self._path.name)
        return tables


def _formula(kept: set[str]) -> str:
    groups = (f"(1{' + C(frontness, sum)' * (group in kept)} | {group})" for group in ("subject", "item"))
    joined = "*" if "interaction" in kept else "+"
    return f"harmonic ~ C(frontness, sum) {joined} C(prefix, sum) + {' + '.join(groups)}"


def _read(path: Path) -> pd.DataFrame:
    table = read_table(path, ["subject", "item", *_VALUES])
    table = table[~table["harmonic"].isin(MISSING)]
    numbers = pd.to_numeric(table["harmonic"].str.replace(",", "."), errors="coerce")
    table["harmonic"] = numbers.map({0: "0", 1: "1"}).fillna(table["harmonic"])
    for name in ("subject", "item"):
        if len(empty := table.index[table[name] == ""]):
            raise UserError(f"{path}, line {empty[0]}: {name} is empty")
    for name, known in _VALUES.items():
        values = table[name].str.casefold().map(known)
        if len(wrong := table.loc[values.isna(), name]):
            place = f"{path}, line {wrong.index[0]}"
            raise UserError(f"{place}: {name} should be {listing(known, 12)}, not '{wrong.iloc[0]:.40}'")
        table[name] = values
    if constant := [name for name in table if table[name].nunique() < 2]:
        raise UserError(f"{path} needs at least two values of {listing(constant)}")
    return table.reset_index(drop=True)
