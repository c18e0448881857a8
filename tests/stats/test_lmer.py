from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from phonoprobe.errors import UserError
from phonoprobe.stats.glmer import glmer
from phonoprobe.stats.lmer import lmer

REFERENCE = Path(__file__).parent / "reference"
SPEAKERS = pd.read_csv(REFERENCE / "speakers.csv")
FROM_R = dict(list(pd.read_csv(REFERENCE / "lmer.csv").groupby("formula")))


@pytest.mark.parametrize("formula", FROM_R)
def test_equals_lme4_and_lmertest(formula):
    expected, fit = FROM_R[formula], lmer(formula, SPEAKERS)
    assert sorted(fit.coefficients["term"]) == sorted(expected["term"])
    expected = expected.set_index("term").loc[fit.coefficients["term"]]
    for column in ("estimate", "std_error", "df"):
        np.testing.assert_allclose(fit.coefficients[column], expected[column], rtol=2e-3, atol=1e-5)
    np.testing.assert_allclose(fit.coefficients["p_value"], expected["p_value"], atol=1e-3)
    assert fit.details["reml_criterion"] == pytest.approx(expected["reml"].iloc[0], abs=1e-3)
    assert fit.details["residual_sd"] == pytest.approx(expected["sigma"].iloc[0], rel=1e-3)
    assert fit.singular == expected["singular"].iloc[0]
    assert fit.converged


@given(seed=st.integers(0, 1000), scale=st.sampled_from([1e-4, 1, 1e4]), n=st.integers(6, 30))
def test_a_balanced_by_seed_slope_is_a_t_test_of_the_seeds_effects(seed, scale, n):
    random = np.random.default_rng(seed)
    group, x = np.indices((n, 2, 20))[:2].reshape(2, -1)
    y = scale * (random.normal(size=(n, 2))[group, x] + 0.2 * random.normal(size=len(x)))
    table = pd.DataFrame({"g": group, "x": x, "y": y})
    means = table.pivot_table("y", "g", "x")
    slope = lmer("y ~ x + (x | g)", table).coefficients.iloc[1]
    assert slope["statistic"] == pytest.approx(stats.ttest_rel(means[1], means[0]).statistic, rel=1e-3)
    assert slope["df"] == pytest.approx(n - 1, rel=1e-2)


@pytest.mark.parametrize(("model", "response"), [(lmer, "y"), (glmer, "above")])
@pytest.mark.parametrize("random", ["(high | speaker) + (time | item)", "(1 | speaker/high)"])
def test_the_shortcuts_for_large_designs_change_nothing(monkeypatch, model, response, random):
    formula, table = f"{response} ~ high + {random}", SPEAKERS.assign(above=SPEAKERS["y"] > 50)
    plain = model(formula, table)
    monkeypatch.setattr("phonoprobe.stats.penalised._SPARSE_BELOW", 2)
    monkeypatch.setattr("phonoprobe.stats.effects._EFFECTS_IN_A_PART", 3)
    pd.testing.assert_frame_equal(model(formula, table).coefficients, plain.coefficients, rtol=1e-3)


def test_a_slopes_origin_changes_nothing_but_the_intercept():
    formula = "y ~ high + (high | speaker)"
    near, far = (lmer(formula, SPEAKERS.assign(high=SPEAKERS["high"] + year)) for year in (0, 2020))
    pd.testing.assert_series_equal(far.coefficients.iloc[1], near.coefficients.iloc[1], rtol=1e-4)


def test_a_search_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr("phonoprobe.stats.lmer.minimum", lambda deviance, start, scales: start / 2)
    assert not lmer("y ~ high + (high | speaker)", SPEAKERS).converged


def test_too_many_crossed_effects_are_refused():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(8000, size=(40_000, 3)), columns=["y", "a", "b"])
    with pytest.raises(UserError, match="need the pymer4 engine"):
        lmer("y ~ (1 | a) + (1 | b)", table)


def test_rows_with_a_missing_value_are_left_out():
    assert lmer("y ~ time + (1 | speaker)", SPEAKERS.assign(y=SPEAKERS["y"].shift(7))).n == len(SPEAKERS) - 7


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ tme + (1 | speaker)", "Did you mean 'time'"),
        ("y ~ time", "needs a random term"),
        ("time + (1 | speaker)", "response ~ terms"),
        ("y ~ (time + (1 | speaker)", "cannot read"),
        ("y ~ time + (1 | speaker) high", "unexpected 'high'"),
        ("y ~ log(place) + (1 | speaker)", "does not fit these columns"),
        ("y ~ print(time) + (1 | speaker)", "may use only"),
        ("y ~ np.log(time) + (1 | speaker)", "may use only"),
        ("y ~ I(time * 9^(9^9)) + (1 | speaker)", "between columns and a number"),
        ("y ~ (time + high)^0.5 + (1 | speaker)", "does not fit"),
        ("y ~ s(time) + (1 | speaker)", "needs gamm"),
        ("y ~ time + (1 | speaker + item)", "joined by"),
        ("y ~ log(high) + (1 | speaker)", "infinite"),
        ("y ~ time + abs(time) + (1 | speaker)", "follows from the others"),
        ("place ~ time + (1 | speaker)", "one column of numbers"),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_wrong_formula_is_explained(formula, cause):
    with pytest.raises(UserError, match=cause):
        lmer(formula, SPEAKERS)
