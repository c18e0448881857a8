from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from phonoprobe.app.cli import main
from phonoprobe.errors import UserError
from phonoprobe.stats.gamm import gamm

REFERENCE = Path(__file__).parent / "reference"
TRAJECTORIES = pd.read_csv(REFERENCE / "trajectories.csv")
CURVES = pd.read_csv(REFERENCE / "gamm_curves.csv")
FROM_R = dict(list(pd.read_csv(REFERENCE / "gamm.csv").groupby("formula")))


@pytest.mark.parametrize("formula", FROM_R)
def test_equals_mgcv(formula):
    expected, fit = FROM_R[formula].reset_index(), gamm(formula, TRAJECTORIES)
    curve = CURVES[CURVES["model"] == expected["model"][0]]
    predicted = fit.predict(curve)  # which has no column of sets
    np.testing.assert_allclose(predicted["estimate"], curve["estimate"], atol=0.005)
    np.testing.assert_allclose(predicted["std_error"], curve["std_error"], rtol=0.005)
    ours, smooth, tested = fit.coefficients, expected["edf"].notna(), expected["p_value"].notna()
    np.testing.assert_allclose(ours["estimate"], expected["estimate"], atol=0.005)
    np.testing.assert_allclose(ours["std_error"], expected["std_error"], rtol=0.005)
    np.testing.assert_allclose(ours["df"][smooth], expected["edf"][smooth], rtol=0.005)
    np.testing.assert_allclose(ours["p_value"][tested], expected["p_value"][tested], rtol=0.2, atol=1e-4)
    assert ours["p_value"][ours["term"].str.contains("set")].isna().all()
    assert fit.converged


def test_the_command_writes_curves_that_follow_the_planted_ones(tmp_path):
    formula = 'pitch ~ context + s(time, by=context) + s(set, bs="re")'
    file, out = REFERENCE / "trajectories.csv", tmp_path / "fit.csv"
    assert main(["stats", "gamm", str(file), "--formula", formula, "--out", str(out)]) == 0
    assert list(pd.read_csv(out)["term"][2:]) == ["s(time):contextback", "s(time):contextfront", "s(set)"]
    curves = pd.read_csv(tmp_path / "fit-curves.csv")
    time, front = curves["time"], curves["context"] == "front"
    planted = 200 + 12 * np.sin(time / 40) + 3 * front * np.cos(time / 60)
    assert (time.min(), time.max(), front.mean()) == (0, 299, 0.5)
    assert planted.between(curves["low"], curves["high"]).mean() > 0.9


def test_a_predictor_named_high_keeps_apart_from_the_interval():
    curves = gamm(
        "pitch ~ high + s(time) + s(value)", TRAJECTORIES.rename(columns={"context": "high"})
    ).curves()
    assert set(curves["high_predictor"]) == {"front"}
    assert set(curves["along"]) == {"time", "value"}
    assert (curves["high"] > curves["estimate"]).all()


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("always ~ s(value)", "two values, not 1"),
        ("positive ~ s(value)", "separation"),
        ("trigger ~ s(value, k=14)", "13 distinct values, too few for k=14"),
        ("trigger ~ s(value, k=2.5)", "a whole number"),
        ("trigger ~ s(context)", "column of numbers"),
        ("trigger ~ s(value, time)", "a smooth should be"),
        ("trigger ~ s(value, bs='cc')", "a smooth should be"),
        ("trigger ~ s(value, sp=1)", "a smooth should be"),
        ("trigger ~ s(value, by=print(set))", "may use only"),
        ("trigger ~ s(value, set, bs='re')", "which of two columns"),
        ("trigger ~ s(value) * context", "a term of its own"),
        ("trigger ~ value + s(value)", "follows from the other terms"),
        ("trigger ~ value", "needs a smooth"),
        ("trigger ~ s(value) + (1 | set)", "in gamm"),
        ("time ~ s(time)", "no variation"),
    ],
)
def test_what_cannot_be_fitted_is_explained(formula, cause):
    with pytest.raises(UserError, match=cause):
        gamm(formula, TRAJECTORIES.assign(always=1, positive=1 * (TRAJECTORIES["value"] > 0)))
