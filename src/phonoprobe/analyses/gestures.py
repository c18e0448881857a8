"""The GestNet study: loss, whether harmony is learned, and Table 3's model of attention to V2."""

import difflib
from math import nan
from typing import Any

import pandas as pd

from phonoprobe.analyses.claims import Claim
from phonoprobe.analyses.gesture_measures import MORE_SEEDS, measure, measure_row
from phonoprobe.analyses.results import Results
from phonoprobe.errors import UserError
from phonoprobe.files.tables import Tables
from phonoprobe.stats.intervals import Estimate, mean_interval
from phonoprobe.stats.lmer import lmer

Row = dict[str, Any]

# Each model's time points and random effects.
MODELS = {
    "random_intercepts": ((1, 5), "(1 | seed)"),
    "by_seed_slope": ((1, 5), "(1 + high_v2 | seed)"),
    "by_seed_slope_points_2_to_5": ((2, 5), "(1 + high_v2 | seed)"),
    "by_seed_time_slope": ((1, 5), "(1 + time | seed)"),
}
# Each claim of Table 3, with the model and term that test it.
TABLE_3 = [
    (Claim("high_v2", 0.28, null=0), "by_seed_slope", "high_v2"),
    (Claim("high_v2_random_intercepts", 0.28, null=0), "random_intercepts", "high_v2"),
    (Claim("high_v2_points_2_to_5", 0.28, null=0), "by_seed_slope_points_2_to_5", "high_v2"),
    (Claim("intercept", 1.64), "random_intercepts", "(Intercept)"),
    (Claim("time", 0.005), "by_seed_time_slope", "time"),
]
MEAN_LOSS = Claim("mean_loss", 3.51)
_PAPER_EXAMPLES = ["ib-a", "eb-a", "eb-i"]
_ROUNDING = 1e-9  # so that scoring exactly the baseline does not beat it


def analyse(results: Results) -> Tables:
    tables = {"losses": results.metrics()}
    losses = tables["losses"].groupby("seed")["loss"].last() if len(tables["losses"]) else []
    rows = [_across_seeds(MEAN_LOSS, mean_interval(losses, floor=0))]

    words, attention = results.table("words"), results.table("attention")
    trajectories, scores = results.table("trajectories"), results.table("scores")
    engine = results.condition.stats
    other_data = bool(results.condition.source)
    if not other_data:
        rows += (
            _attention_claims(words, attention, tables, engine)
            if results.runs
            else _no_table_3("no seed finished")
        )
        rows += _harmony_claims(results.table("heights"), tables)
    for name, table in (("attention", attention), ("trajectories", trajectories), ("scores", scores)):
        if table is not None:
            examples = _examples(table if words is None else words)
            shown = table[table["word"].isin(examples)]
            tables[f"example_{name}"] = (
                shown.drop(columns="seed").drop_duplicates() if name == "scores" else shown
            )

    tables |= measure(results, tables["losses"])
    if not (other_data or _is_other_model(results)):
        return {"replication": pd.DataFrame(rows), **tables}
    # What was published is about another design, so these are figures with no verdict.
    unjudged = pd.DataFrame(_unjudged(row) for row in rows if row["n"] or row["claim"] == MEAN_LOSS.name)
    return tables | {"measures": pd.concat([tables["measures"], unjudged])}


def _is_other_model(results: Results) -> bool:
    model: Row = next((run.config["model"] for run in results.runs.values()), {})
    return model.get("cell", "rnn") != "rnn" or not model.get("attention", True)


def _unjudged(row: Row) -> Row:
    estimate = Estimate(row["obtained"], row["low"], row["high"], row["n"])
    return measure_row(row["claim"], estimate, row["reason"])


def _across_seeds(claim: Claim, estimate: Estimate, remark: str = "") -> Row:
    return claim.row(estimate, MORE_SEEDS if estimate.n < 2 else remark)


def _no_table_3(reason: str) -> list[Row]:
    return [claim.row(Estimate(), reason) for claim, _, _ in TABLE_3]


def _attention_claims(
    words: pd.DataFrame | None, attention: pd.DataFrame | None, tables: Tables, engine: str
) -> list[Row]:
    if words is None or attention is None:
        return _no_table_3("needs the attention probe")
    triggers = words[words["shape"] == "VCV"].groupby("word")["trigger"].first()
    if triggers.nunique() < 2:
        return _no_table_3("needs VCV words both with and without a trigger")
    to_v2 = attention[(attention["position"] == 3) & attention["word"].isin(triggers.index)]
    to_v2 = to_v2.assign(high_v2=to_v2["word"].map(triggers))

    means = to_v2.pivot_table("attention", ["seed", "time"], "high_v2")
    by_time = (means[1] - means[0]).rename("effect").reset_index()
    tables["effect_by_time"] = by_time
    windows = {
        f"points_{first}_to_{last}": by_time[by_time["time"].between(first, last)]
        .groupby("seed")["effect"]
        .mean()
        for (first, last), _ in MODELS.values()
    }
    tables["effect_by_seed"] = pd.DataFrame(windows).reset_index()
    n_seeds = len(tables["effect_by_seed"])
    if n_seeds < 2:
        return [
            claim.row(Estimate(_lone_effect(windows, model) if term == "high_v2" else nan, n=1), MORE_SEEDS)
            for claim, model, term in TABLE_3
        ]

    fits = []
    for name, (window, random) in MODELS.items():
        try:
            fit = lmer(
                f"attention ~ high_v2 + time + {random}", to_v2[to_v2["time"].between(*window)], engine
            )
        except UserError as error:
            return _no_table_3(str(error))
        fits.append(
            fit.coefficients.assign(model=name, rows=fit.n, singular=fit.singular, converged=fit.converged)
        )
    tables["table_3"] = pd.concat(fits)
    terms = tables["table_3"].set_index(["model", "term"])
    return [_from_model(claim, terms.loc[model, term], n_seeds) for claim, model, term in TABLE_3]


def _lone_effect(windows: dict[str, pd.Series], model: str) -> float:
    (first, last), _ = MODELS[model]
    return windows[f"points_{first}_to_{last}"].item()


def _from_model(claim: Claim, term: pd.Series, n_seeds: int) -> Row:
    if not term["converged"]:
        return claim.row(Estimate(term["estimate"], n=n_seeds), "the mixed model did not converge")
    remarks = ["singular fit"] if term["singular"] else []
    if claim.name == "high_v2_random_intercepts":
        remarks.append("as published; ignores how much seeds differ")
    return claim.row(Estimate(term["estimate"], term["low"], term["high"], n_seeds), "; ".join(remarks))


def _harmony_claims(heights: pd.DataFrame | None, tables: Tables) -> list[Row]:
    if heights is None or not heights["raised"].any():
        reason = "needs the trajectories probe" if heights is None else "needs VCV words whose V1 is raised"
        return [Claim(name).row(Estimate(), reason) for name in ("harmony_learned", "harmony_learned_raised")]
    right = heights["nearest"] == heights["target"]
    shares = {
        "harmony_learned": right.groupby(heights["seed"]).mean(),
        "harmony_learned_raised": right[heights["raised"] == 1].groupby(heights["seed"]).mean(),
    }
    tables["harmony_by_seed"] = pd.DataFrame(shares).reset_index()
    # The paper says only "reliably", so each share is tested against what needs no harmony.
    commonest = heights.loc[heights["raised"] == 1, "target"].value_counts(normalize=True).max()
    nulls = [(1 - heights["raised"].mean(), "never raising"), (commonest, "one height for all")]
    return [
        _across_seeds(
            Claim(name, null=null + _ROUNDING),
            mean_interval(share, 0, 1),
            f"no published figure; {baseline} scores {null:.2f}",
        )
        for (name, share), (null, baseline) in zip(shares.items(), nulls, strict=True)
    ]


def _examples(table: pd.DataFrame) -> list[str]:
    """The words of the paper's figures; in another language, a changed word and a like one that is not."""
    words = list(table["word"].unique())
    changed = list(table.loc[table["word"] != table.get("surface", table["word"]), "word"].unique())
    if set(_PAPER_EXAMPLES) <= set(words) and _PAPER_EXAMPLES[-1] in (changed or words):
        return _PAPER_EXAMPLES
    example = max(changed, key=len, default=words[0])
    return [example, *difflib.get_close_matches(example, set(words) - {example, *changed}, n=1, cutoff=0)]
