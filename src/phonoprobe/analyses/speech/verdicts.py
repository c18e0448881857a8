"""The claims of Beguš (2022) against what the probes found, seed by seed and across seeds."""

import os
from math import inf, isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from phonoprobe.analyses.claims import Claim
from phonoprobe.analyses.results import Results
from phonoprobe.stats.intervals import Estimate, mean_interval

Row = dict[str, Any]
# Each claim, with the probe that tests it.
CLAIMS = {
    claim.name: (claim, probe)
    for claim, probe in [
        (Claim("analysable", 187 / 200), "innovation"),
        (Claim("phonotactics", 187 / 187), "innovation"),
        (Claim("novel_words", 63 / 187), "innovation"),
        (Claim("prefix_variable", null=1), "latents"),
        (Claim("frontness_variable", null=1), "latents"),
        (Claim("prefix_forced_on", 100 / 100), "forcing"),
        (Claim("prefix_forced_off", 1 / 100), "forcing"),
        (Claim("harmony_rate", 162 / 210), "harmony"),
        (Claim("harmony_logit", 1.34, null=0), "harmony"),
        (Claim("devoicing_errors", 3 / 168), "harmony"),
        (Claim("local_vs_nonlocal", 16.2, null=1), "harmony"),
        (Claim("prefixed_under_interpolation", 635 / 780), "interpolation"),
        (Claim("frontness_slope", -1.04, null=0), "interpolation"),
        (Claim("harmony_under_interpolation", 1.41, null=0), "interpolation"),
        (Claim("people_harmony_logit", 0.56, null=0), "people"),
    ]
}
_PERMUTATION_TESTED = ("prefix_variable", "frontness_variable")
_ALPHA = 0.05
_COLUMNS = [
    "claim",
    "published",
    "obtained",
    "low",
    "high",
    "n",
    "verdict",
    "reason",
    "annotator_error",
    "step",
]


def claims_by_seed(results: Results) -> pd.DataFrame:
    estimates = results.history("estimates")
    rows = []
    for found in () if estimates is None else estimates.fillna({"reason": ""}).itertuples():
        claim, _ = CLAIMS.get(found.claim, (None, None))
        estimate = Estimate(found.value, found.low, found.high, found.n)
        row = (claim or Claim(found.claim)).row(estimate, found.reason)
        if found.claim in _PERMUTATION_TESTED and row["verdict"] != "not testable":
            # Two variables of equal weight can pass the test by luck, so the interval must clear 1 too.
            passed = "replicated" if found.low > 1 else "inconclusive"
            row["verdict"] = passed if found.p_value < _ALPHA else "not replicated"
        elif claim is None:  # a user's own probe, with nothing published to compare
            row["verdict"] = "not testable"
        labels = "" if pd.isna(found.labels) else _shown(results.runs[found.seed].path / found.labels)
        rows.append(
            row
            | {
                "annotator_error": found.annotator_error,
                "step": found.step,
                "seed": found.seed,
                "labels": labels,
            }
        )
    return pd.DataFrame(rows, columns=[*_COLUMNS, "seed", "labels"])


def claims_by_step(by_seed: pd.DataFrame, results: Results) -> pd.DataFrame:
    groups = dict(iter(by_seed.groupby(["step", "claim"])))
    rows = []
    for step in results.condition.steps:
        for name, (claim, probe) in CLAIMS.items():
            if (step, name) in groups:
                rows.append(_with_annotator_error(_across_seeds(claim, groups[step, name])) | {"step": step})
            elif probe != "people":  # which is no claim about the network
                reason = f"needs the {probe} probe" if results.runs else "no seed finished"
                rows.append(claim.row(Estimate(), reason) | {"step": step})
    return pd.DataFrame(rows, columns=_COLUMNS)


def _shown(path: os.PathLike[str]) -> str:
    """From the run's name on, which holds wherever the root is moved."""
    return "/".join(os.fspath(path).replace(os.sep, "/").split("/")[-6:])


def _across_seeds(claim: Claim, seeds: pd.DataFrame) -> Row:
    tested = seeds[seeds["verdict"] != "not testable"]
    if len(seeds) == 1 or claim.name == "people_harmony_logit":
        return seeds.iloc[0].to_dict()
    if tested.empty:
        return claim.row(
            Estimate(), f"in every seed; in seed {seeds['seed'].iloc[0]}, {seeds['reason'].iloc[0]}"
        )
    left_out = f", of {len(seeds)}; the others are not testable" * (len(tested) < len(seeds))
    if len(tested) == 1:
        row = tested.iloc[0].to_dict()
        return row | {"reason": f"seed {row['seed']} only{left_out}; {row['reason']}".removesuffix("; ")}
    row = claim.row(_mean_of_seeds(claim, tested), f"mean of {len(tested)} seeds{left_out}")
    if claim.name in _PERMUTATION_TESTED:
        row["verdict"] = tested["verdict"].iloc[0] if tested["verdict"].nunique() == 1 else "inconclusive"
        row["reason"] = f"{row['reason']}; one stands out in {(tested['verdict'] == 'replicated').sum()}"
    return row | {"annotator_error": tested["annotator_error"].mean(), "labels": tested["labels"].iloc[0]}


def _mean_of_seeds(claim: Claim, seeds: pd.DataFrame) -> Estimate:
    """Student's interval, but never narrower than sampling alone makes it, as when all seeds score 100%."""
    is_ratio, is_rate = claim.null == 1, claim.null is None
    values, lows, highs = (
        np.log(seeds[name]) if is_ratio else seeds[name] for name in ("obtained", "low", "high")
    )
    mean = mean_interval(values, *((0, 1) if is_rate else (-inf, inf)))
    below, above = (np.linalg.norm(ends - values) / len(seeds) for ends in (lows, highs))
    figures = np.array([mean.value, min(mean.low, mean.value - below), max(mean.high, mean.value + above)])
    value, low, high = np.exp(figures) if is_ratio else figures.clip(0, 1) if is_rate else figures
    return Estimate(value, low, high, len(seeds))


def _with_annotator_error(row: Row) -> Row:
    error = row.get("annotator_error", nan)
    if isnan(error) or not error:
        return row
    remarks = [row["reason"], f"annotator's error up to {error:.1%}"]
    # Either the rarer outcome, or the whole difference from the paper, may be mislabelling.
    difference = abs(row["obtained"] - row["published"]) if row["verdict"] == "differs" else inf
    if min(row["obtained"], 1 - row["obtained"], difference) <= error:
        remarks.append(
            f"this lies inside that error: listen, with `phonoprobe labels export` on {row['labels']}"
        )
    return row | {"reason": "; ".join(filter(None, remarks))}
