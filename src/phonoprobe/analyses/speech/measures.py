"""Findings that have no published figure to meet, as rows of `measures`."""

from math import inf

import pandas as pd

from phonoprobe.analyses.results import Results
from phonoprobe.analyses.speech.verdicts import CLAIMS
from phonoprobe.corpora.audio import OTHER_LANGUAGE
from phonoprobe.runs.probe_result import ProbeResult
from phonoprobe.stats.intervals import mean_interval

_COLUMNS = ["measure", "estimate", "low", "high", "n", "reason", "step"]
# The paper's names are those of its own language.
_GENERAL_NAMES = {"prefix": "affix", "frontness": "trigger", "devoicing": "local"}


def is_harmony_study(results: Results) -> bool:
    """Whether the paper's claims apply: its kind of model, heard in its language, by any of its probes."""
    condition, estimates = results.condition, results.history("estimates")
    run = next((run for run in condition.runs.values() if run.exists), None)
    if run is None:
        return True
    if "code_size" in (run.config.get("model") or {}) or condition.source.endswith(OTHER_LANGUAGE):
        return False
    if estimates is None:
        return not (condition.probes and results.runs)
    return bool(estimates["claim"].isin(CLAIMS).any()) and not any(map(_names_a_language, condition.results))


def _names_a_language(result: ProbeResult) -> bool:
    try:
        return bool(result.record["arguments"]["annotator"]["language"])
    except FileNotFoundError, KeyError, TypeError:  # not stored, or with no annotator
        return False


def unjudged(claims: pd.DataFrame) -> pd.DataFrame:
    """What the paper's probes found in another design, without the claims that no probe was asked about."""
    asked = claims[~claims["reason"].str.fullmatch(r"needs the \w+ probe|no seed finished")]
    names = asked["claim"].replace(_GENERAL_NAMES, regex=True)
    return asked.assign(measure=names, estimate=asked["obtained"])[_COLUMNS]


def own_measures(results: Results) -> pd.DataFrame:
    """Findings of other probes than the paper's. Several seeds give their mean, and its interval."""
    estimates = results.history("estimates")
    if estimates is None:
        return pd.DataFrame(columns=_COLUMNS)
    found = estimates[~estimates["claim"].isin(CLAIMS)].rename(
        columns={"claim": "measure", "value": "estimate"}
    )
    rows = [_of_seeds(seeds) for _, seeds in found.groupby(["step", "measure"], sort=False)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _of_seeds(seeds: pd.DataFrame) -> dict[str, object]:
    measured = seeds.dropna(subset="estimate")
    row = (measured if len(measured) else seeds).iloc[0].to_dict()
    if len(seeds) == 1 or measured.empty:
        return row
    if len(measured) == 1:
        return row | {"reason": f"seed {row['seed']} only, of {len(seeds)}"}
    is_rate = pd.notna(row.get("labels"))
    mean = mean_interval(measured["estimate"], *((0, 1) if is_rate else (-inf, inf)))
    reason = f"mean of {mean.n} seeds" + f", of {len(seeds)}" * (mean.n < len(seeds))
    return row | {"estimate": mean.value, "low": mean.low, "high": mean.high, "n": mean.n, "reason": reason}
