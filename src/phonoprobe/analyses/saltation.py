"""Is the built-in saltation harder to learn than Nzebi's chain shift, seed for seed?"""

from collections.abc import Iterator

import pandas as pd

from phonoprobe.analyses.gesture_measures import epochs_wrong, measure_row
from phonoprobe.analyses.results import Results
from phonoprobe.files.tables import Tables
from phonoprobe.stats.intervals import Estimate, mean_interval


def compare(conditions: list[Results]) -> Iterator[tuple[Results, Tables]]:
    """Each saltation condition, with its cost against the one that differs from it in language alone."""
    designs = [(*_design(results), results) for results in conditions if results.runs]
    for language, design, saltation in designs:
        if language == "saltation":
            chain = next((results for *other, results in designs if other == ["nzebi", design]), None)
            yield saltation, _cost(saltation, chain)


def _design(results: Results) -> tuple[str | None, list[object]]:
    config = next(iter(results.runs.values())).config
    data = dict(config["data"])
    language = data.pop("language", None)
    others = [data, config["model"], config["recipe"], config["optimizer"], results.condition.step]
    return (None if data.get("path") else language), others


def _cost(saltation: Results, chain: Results | None) -> Tables:
    if chain is None:
        return _unmeasured("needs the same settings with data.language=nzebi in the sweep")
    curves = {"saltation": saltation.metrics(), "chain shift": chain.metrics()}
    if any("wrong_words" not in table for table in curves.values()):
        return _unmeasured("needs recipe.count_wrong_words=true")
    # A seed has the same initial weights and word order in both languages.
    costs = (epochs_wrong(curves["saltation"]) - epochs_wrong(curves["chain shift"])).dropna()
    paired = [table[table["seed"].isin(costs.index)].assign(language=name) for name, table in curves.items()]
    return {
        "measures": pd.DataFrame([measure_row("saltation_cost", mean_interval(costs))]),
        "measures_by_seed": pd.DataFrame({"measure": "saltation_cost", "seed": costs.index, "value": costs}),
        "saltation_curves": pd.concat(paired)
        .groupby(["language", "step"], as_index=False)["wrong_words"]
        .mean(),
    }


def _unmeasured(reason: str) -> Tables:
    return {"measures": pd.DataFrame([measure_row("saltation_cost", Estimate(), reason)])}
