"""The WaveGAN study: each claim at each checkpoint, and what the figures show."""

import pandas as pd

from phonoprobe.analyses.results import Results
from phonoprobe.analyses.speech.examples import choose_examples
from phonoprobe.analyses.speech.measures import is_harmony_study, own_measures, unjudged
from phonoprobe.analyses.speech.repairs import count_repairs
from phonoprobe.analyses.speech.verdicts import claims_by_seed, claims_by_step

_OF_EVERY_STEP = ["lasso", "variables", "progression", "forcing", "harmony_counts", "models"]
_OF_THE_LAST_STEP = [
    "innovation",
    "local_errors",
    "interpolation",
    "interpolation_curves",
    "people_selection",
    "people_cells",
    "layers",
    "code_words",
    "code_information",
]


def analyse(results: Results) -> dict[str, pd.DataFrame]:
    last = results.condition.step
    found = {name: results.history(name) for name in _OF_EVERY_STEP}
    for name in _OF_THE_LAST_STEP:
        found[name] = None if (table := results.table(name)) is None else table.assign(step=last)
    tables = {name: table for name, table in found.items() if table is not None and len(table)}

    by_seed = claims_by_seed(results)
    by_step = claims_by_step(by_seed, results)
    measures = own_measures(results)
    if is_harmony_study(results):
        replication = by_step[by_step["step"] == last].drop(columns="step")
        tables |= {"replication": replication, "claims_by_seed": by_seed, "claims_by_step": by_step}
    elif len(of_claims := unjudged(by_step)):
        measures = pd.concat([of_claims, measures]) if len(measures) else of_claims
    tables |= {
        "measures": measures[measures["step"] == last].drop(columns="step"),
        "measures_by_step": measures,
    }
    if "progression" in tables:
        tables["repairs"] = count_repairs(tables["progression"])
    return {"losses": results.metrics(), "examples": choose_examples(tables), **tables}
