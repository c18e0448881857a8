from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats.contingency import odds_ratio

from phonoprobe.app.cli import main
from phonoprobe.errors import UserError
from phonoprobe.files.values import typed_column
from phonoprobe.stats.fisher import fisher
from phonoprobe.stats.glm import glm
from phonoprobe.stats.glmer import glmer
from phonoprobe.stats.lasso import lasso

REFERENCE = Path(__file__).parent / "reference"
RESPONSES = pd.read_csv(REFERENCE / "responses.csv")
FROM_R = dict(list(pd.read_csv(REFERENCE / "logistic.csv").groupby("formula")))


def rows(columns, counts):
    return pd.DataFrame([cell for cell, count in counts.items() for _ in range(count)], columns=columns)


@pytest.mark.parametrize("formula", FROM_R)
def test_glm_and_glmer_equal_r(formula):
    expected = FROM_R[formula].set_index("term")
    fit = (glmer if "|" in formula else glm)(formula, RESPONSES)
    ours = fit.coefficients.set_index("term").loc[expected.index]
    assert len(ours) == len(fit.coefficients)
    assert ((ours["estimate"] - expected["estimate"]).abs() < 0.01 * expected["std_error"]).all()
    np.testing.assert_allclose(ours["std_error"], expected["std_error"], rtol=0.01)
    np.testing.assert_allclose(ours["p_value"], expected["p_value"], atol=0.005)
    assert fit.converged
    if formula.startswith("y"):
        assert fit.details["aic"] == pytest.approx(expected["aic"].iloc[0], abs=0.01)


@pytest.mark.parametrize(("model", "random"), [(glm, ""), (glmer, " + (1 | listener)")])
def test_a_prediction_is_the_intercept_of_a_model_centred_there(model, random):
    fit = model("y ~ z * C(prefix, sum)" + random, RESPONSES)
    (predicted,) = fit.predict(pd.DataFrame({"z": [4], "prefix": ["V"]})).to_dict("records")
    centred = model("y ~ I(z - 4) * prefix" + random, RESPONSES).coefficients.iloc[0]
    assert predicted == pytest.approx(centred[list(predicted)].to_dict(), rel=1e-3)
    with pytest.raises(UserError, match="VV"):
        fit.predict(pd.DataFrame({"z": [4], "prefix": ["VV"]}))


def test_table_a10_follows_from_the_papers_counts():
    counts = {
        ("VN", "front"): (53, 21),
        ("VN", "back"): (31, 6),
        ("V", "front"): (47, 15),
        ("V", "back"): (31, 6),
    }
    cells = {
        (*cell, outcome): pair[outcome == "no"] for cell, pair in counts.items() for outcome in ("yes", "no")
    }
    fit = glm(
        "harmonic ~ C(frontness, sum) * C(prefix, sum)", rows(["prefix", "frontness", "harmonic"], cells)
    )
    assert fit.coefficients["estimate"].round(2).tolist() == [1.34, 0.30, 0.05, -0.05]
    assert fit.coefficients["statistic"].round(2).tolist() == [7.20, 1.64, 0.29, -0.29]


def test_the_papers_odds_ratio():
    table = rows(
        ["process", "error"], {("nonlocal", 1): 48, ("nonlocal", 0): 162, ("local", 1): 3, ("local", 0): 165}
    )
    (row,) = fisher("error ~ process", table).coefficients.itertuples()
    assert (row.estimate, row.low, row.high) == pytest.approx((16.2, 5.1, 83.0), rel=0.01)
    assert row.p_value < 1e-4


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4))
def test_the_odds_ratio_equals_scipys(counts):
    square = np.reshape(counts, (2, 2))
    assume(square.sum(axis=0).all() and square.sum(axis=1).all())
    (row,) = fisher("y ~ x", rows(["x", "y"], dict(np.ndenumerate(square)))).coefficients.itertuples()
    expected = odds_ratio(square)
    assert (row.estimate, row.low, row.high) == pytest.approx(
        (expected.statistic, *expected.confidence_interval()), rel=1e-5
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["1,252.5", "2,000", "-705.25"],
        ["1.252,5", "2.000", "−705,25"],
        ["1\u00a0252,5", "2 000", "-705,25"],
        ["1'252.5", "2'000", "-705.25"],
        ["１２５２．５", "2e3", "-705.25"],
    ],
)
def test_numbers_are_read_as_people_write_them(cells):
    assert typed_column(pd.Series(cells * 2)).tolist() == [1252.5, 2000, -705.25] * 2


@pytest.mark.parametrize("engine", ["glmnet", "scikit-learn"])
@pytest.mark.parametrize("family", ["binomial", "gaussian"])
def test_the_lasso_lies_on_the_path_of_rs_glmnet(engine, family):
    pytest.importorskip({"scikit-learn": "sklearn"}.get(engine, engine))
    fit = lasso("y ~ .", RESPONSES.drop(columns="prefix"), family, engine=engine)
    path = pd.read_csv(REFERENCE / "lasso.csv", skipinitialspace=True).query("family == @family")
    (expected,) = path[np.isclose(path["lambda"], fit.details["lambda"], rtol=1e-3)].to_dict("records")
    assert fit.coefficients["estimate"].tolist() == pytest.approx(
        [expected[term] for term in fit.coefficients["term"]], abs=0.01
    )
    assert fit.details["engine"] == engine


def test_the_lasso_finds_a_planted_variable_and_little_else():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(-1, 1, (300, 30))).add_prefix("z")
    table["y"] = 3 * table["z7"] + random.logistic(size=300) > 0
    sizes = lasso("y ~ .", table).coefficients.set_index("term")["estimate"].abs()
    assert sizes["z7"] > 3 * sizes.drop("z7").max()
    assert (sizes == 0).sum() > 10


def stats(tmp_path, kind, file, formula, status=0):
    assert (
        main(["stats", kind, str(file), "--formula", formula, "--out", str(tmp_path / "out.csv")]) == status
    )
    return None if status else pd.read_csv(tmp_path / "out.csv", index_col="term")


def test_the_lasso_on_a_researchers_latents(shared_data, tmp_path):
    fit = stats(tmp_path, "lasso", shared_data / "latents_onset.csv", "onset ~ .")
    largest = fit["estimate"].drop("(Intercept)").sort_values(key=abs, ascending=False)[:3]
    assert largest.to_dict() == pytest.approx({"z66": 1.582, "z16": 1.259, "z49": -1.245}, rel=0.15)
    assert fit["lambda"].iloc[0] == pytest.approx(0.00297, rel=0.4)


@pytest.mark.parametrize("formula", ["y ~ z + prefix", "y ~ . - listener - item - front"])
def test_a_table_as_excel_saves_it_gives_the_same_fit(tmp_path, formula):
    saved = RESPONSES.assign(y=RESPONSES["y"].map({0: "FALSE", 1: "TRUE"})).rename(columns={"y": "Y "})
    text = "Responses, wave 2\n\n" + saved.to_csv(sep=";", decimal=",", index=False) + ";;;\n"
    (tmp_path / "saved.csv").write_text(text, encoding="utf-16")
    expected = glm("y ~ z + prefix", RESPONSES).coefficients.set_index("term")["estimate"]
    pd.testing.assert_series_equal(
        stats(tmp_path, "glm", tmp_path / "saved.csv", formula)["estimate"], expected
    )


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,234", "2", "3", "4", "5"], "line 2, column x: '1,234' may have"),
        (["1", "2", "3", "4", "?"], "line 6, column x: '?' is no number"),
        (["front", "back", "Front", "back", "back"], "line 4, column x: 'Front' is also written"),
        (["1", "(2)", "3", "(4)", "(5)"], "line 3, column x: '(2)' is no number"),
        (["0", "1", "0", "1", "0"], "separation: some values of x"),
        (["1", "2", "inf", "4", "5"], "line 4, column x: 'inf' is infinite"),
        (["1,234.5", "2", "3,5", "4", "5"], "line 4, column x: '3,5' may have"),
        ([""] * 5, "'x' is empty"),
        (["1"] * 5, "constant"),
    ],
)
def test_a_doubtful_table_is_explained(tmp_path, capsys, cells, cause):
    (tmp_path / "t.csv").write_text(
        "y;x\n" + "".join(f"{row % 2};{cell}\n" for row, cell in enumerate(cells))
    )
    stats(tmp_path, "glm", tmp_path / "t.csv", "y ~ x", status=1)
    assert cause in capsys.readouterr().err


def test_a_singular_fit_says_so(tmp_path):
    fit = stats(tmp_path, "lmer", REFERENCE / "speakers.csv", "flat ~ time + (1 | idle)")
    assert set(fit["note"]) == {"singular fit"}


def test_one_outcome_only_is_refused():
    with pytest.raises(UserError, match="two values, not 1"):
        glmer("y ~ z + (1 | listener)", RESPONSES.assign(y=1))
