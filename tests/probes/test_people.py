"""On simulated responses: the study's own are not available."""

import itertools

import numpy as np
import pandas as pd
import pytest

from phonoprobe.errors import UserError
from phonoprobe.probes.speech.people import People


def simulated(slope_by_subject=0.0, interaction=0.0):
    random = np.random.default_rng(0)
    subjects, slopes, items = random.normal(0, 0.6, 100), random.normal(0, 1, 100), random.normal(0, 0.2, 12)
    rows = []
    for subject, item in itertools.product(range(100), range(12)):
        back, short = 1 - 2 * (item % 2), 1 - 2 * (subject % 2)
        logit = (
            0.6
            + subjects[subject]
            + items[item]
            + back * (slope_by_subject * slopes[subject] + interaction * short)
        )
        harmonic = int(random.random() < 1 / (1 + np.exp(-logit)))
        rows.append(
            (subject, f"item {item}", "back" if back > 0 else "front", "V" if short > 0 else "VN", harmonic)
        )
    return pd.DataFrame(rows, columns=["subject", "item", "frontness", "prefix", "harmonic"])


def analysed(responses, path):
    responses.to_csv(path, index=False)
    return People(responses=str(path))(None)


@pytest.mark.parametrize(("slope", "interaction"), [(0, 0.6), (1.2, 0)])
def test_aic_keeps_what_was_simulated(tmp_path, slope, interaction):
    tables = analysed(simulated(slope, interaction), tmp_path / "simulated.csv")
    (formula,) = tables["people_selection"].query("chosen == 1")["formula"]
    assert ("sum) | subject" in formula, "*" in formula) == (slope > 0, interaction > 0)
    (estimate,) = tables["estimates"].itertuples()
    assert estimate.low < 0.6 < estimate.high
    assert "simulated.csv" in estimate.reason
    assert tables["people_cells"]["estimate"].mean() == pytest.approx(estimate.value)


def test_words_and_letter_case_do_not_matter(tmp_path):
    clean = simulated()
    written = clean.assign(
        harmonic=clean["harmonic"].map({1: "TRUE", 0: "False"}),
        frontness=clean["frontness"].str.title(),
        prefix=clean["prefix"] + "-",
    )
    clean.to_csv(tmp_path / "clean.csv", index=False)
    written.rename(columns=str.upper).to_csv(
        tmp_path / "written.csv", sep=";", index=False, encoding="utf-16"
    )
    one, other = (People(responses=str(tmp_path / name)) for name in ("clean.csv", "written.csv"))
    assert one.fingerprint() == other.fingerprint()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"harmonic": "maybe"}, "line 2: harmonic should be"),
        ({"prefix": "V"}, "two values of prefix"),
        ({"item": ""}, "item is empty"),
    ],
)
def test_mistakes_are_named(tmp_path, change, cause):
    with pytest.raises(UserError, match=cause):
        analysed(simulated().assign(**change), tmp_path / "simulated.csv")
