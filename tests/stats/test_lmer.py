from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from phonoprobe.errors import UserError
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
        ("y ~ log(high) + (1 | speaker)", "infinite"),
        ("y ~ time + abs(time) + (1 | speaker)", "follows from the others"),
        ("place ~ time + (1 | speaker)", "one column of numbers"),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_wrong_formula_is_explained(formula, cause):
    with pytest.raises(UserError, match=cause):
        lmer(formula, SPEAKERS)
