"""GestNet's measures that have no published figure: one value for each seed, then their mean."""

from collections.abc import Iterator
from math import inf

import pandas as pd

from phonoprobe.analyses.results import Results
from phonoprobe.stats.intervals import Estimate, mean_interval

MORE_SEEDS = "needs at least two seeds"
Range = tuple[float, float]
Measure = tuple[str, pd.Series, Range]  # its name, its value by seed, and where it can lie
_ANY, _POSITIVE, _SHARE, _CORRELATION = (-inf, inf), (0, inf), (0, 1), (-1, 1)


def measure_row(name: str, estimate: Estimate, reason: str = "") -> dict[str, object]:
    interval = {"estimate": estimate.value, "low": estimate.low, "high": estimate.high, "n": estimate.n}
    return {"measure": name, **interval, "reason": reason or (MORE_SEEDS if estimate.n < 2 else "")}


def measure(results: Results, metrics: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`measures` and `measures_by_seed`, from whichever probes and metrics the condition has."""
    found = list(_from_metrics(metrics))
    for name, measures in _FROM_PROBES.items():
        if (table := results.table(name)) is not None:
            found += measures(table)
    found = [(name, values.dropna(), bounds) for name, values, bounds in found if values.notna().any()]
    rows = [measure_row(name, mean_interval(values, *bounds)) for name, values, bounds in found]
    if (unmeasured := results.table("unmeasured")) is not None:
        reasons = unmeasured.groupby("measure")["reason"].first()
        rows += [measure_row(name, Estimate(), reason) for name, reason in reasons.items()]
    by_seed = [(name, seed, value) for name, values, _ in found for seed, value in values.items()]
    return {
        "measures": pd.DataFrame(rows),
        "measures_by_seed": pd.DataFrame(by_seed, columns=["measure", "seed", "value"]),
    }


def epochs_wrong(metrics: pd.DataFrame) -> pd.Series:
    """By seed, after how many of the epochs the average word had a wrong vowel."""
    return metrics.groupby("seed")["wrong_words"].sum()


def _from_metrics(metrics: pd.DataFrame) -> Iterator[Measure]:
    if "heldout_loss" in metrics:
        last = metrics.groupby("seed").last()
        yield "heldout_loss", last["heldout_loss"], _POSITIVE
        yield "heldout_loss_over_trained", last["heldout_loss"] - last["loss"], _ANY
    if "wrong_words" in metrics:
        yield "epochs_wrong", epochs_wrong(metrics), (0, metrics["step"].max())


def _accuracy(table: pd.DataFrame) -> Iterator[Measure]:
    held_out = table["held_out"] == 1
    yield "heldout_baseline_loss", table[held_out].groupby("seed")["baseline_loss"].mean(), _POSITIVE
    for prefix, words in (("heldout_", table[held_out]), ("", table[~held_out])):
        yield f"{prefix}words_right", words.groupby("seed")["right"].mean(), _SHARE
        yield (
            f"{prefix}changed_words_right",
            words[words["changed"] == 1].groupby("seed")["right"].mean(),
            _SHARE,
        )


def _score_match(table: pd.DataFrame) -> Iterator[Measure]:
    controls = ["untrained", "shuffled_segments", "shuffled_times", "shuffled_words"]
    means = table.groupby("seed")[["match", *controls]].mean()
    yield "attention_score_match", means["match"], _CORRELATION
    for control in controls:
        yield f"match_{control}", means[control], _CORRELATION
    for control in controls:
        yield f"match_over_{control}", means["match"] - means[control], _ANY
    if table["syllables"].nunique() > 1:
        for length, words in table.groupby("syllables"):
            yield f"match_{length}_syllable_words", words.groupby("seed")["match"].mean(), _CORRELATION


def _blocked_trigger(table: pd.DataFrame) -> Iterator[Measure]:
    def share(shift: pd.Series) -> pd.Series:
        sums = table.assign(shift=shift).dropna(subset="shift").groupby("seed")[["shift", "distance"]].sum()
        return sums["shift"] / sums["distance"]

    undone, in_control = (
        table["blocked"] - table["intact"],
        table["control_blocked"] - table["control_intact"],
    )
    yield "raising_present", share(table["control_intact"] - table["intact"]), _ANY
    yield "raising_undone", share(undone), _ANY
    yield "raising_undone_control", share(in_control), _ANY
    yield "raising_undone_over_control", share(undone - in_control), _ANY


def _state_norms(table: pd.DataFrame) -> Iterator[Measure]:
    # Norms grow along a word, so vowels are ranked among those in the same position.
    places = [table["seed"], table["position"]]
    ranks = table[["norm", "untrained_norm", "strength", "displacement"]].groupby(places).rank(pct=True)
    ranks -= ranks.groupby(places).transform("mean")
    pairs = ranks.groupby(table["seed"]).corr()
    yield "norm_strength_correlation", pairs["norm"].xs("strength", level=1), _CORRELATION
    yield "norm_strength_untrained", pairs["untrained_norm"].xs("strength", level=1), _CORRELATION
    yield "norm_displacement_correlation", pairs["norm"].xs("displacement", level=1), _CORRELATION


_FROM_PROBES = {
    "score_match": _score_match,
    "accuracy": _accuracy,
    "blocked_trigger": _blocked_trigger,
    "state_norms": _state_norms,
}
