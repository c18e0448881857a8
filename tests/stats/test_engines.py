import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from phonoprobe.errors import UserError
from phonoprobe.stats.engines import check_engine
from phonoprobe.stats.glmer import glmer
from phonoprobe.stats.lmer import lmer

REFERENCE = Path(__file__).parent / "reference"


def test_lme4_gives_the_same_fits():
    """One test, because pymer4 is slow to import."""
    try:
        check_engine("pymer4")
    except UserError as error:
        (pytest.fail if os.environ.get("CI_FULL") == "1" else pytest.skip)(str(error))
    for model, formula, file in [
        (lmer, "y ~ high * C(place, sum) + (high | speaker) + (1 | item)", "speakers.csv"),
        (lmer, "y ~ log(time) + (high || speaker)", "speakers.csv"),
        (lmer, "flat ~ time + (1 | idle)", "speakers.csv"),
        (glmer, "y ~ front * prefix + z + (z | listener) + (1 | item)", "responses.csv"),
    ]:
        table = pd.read_csv(REFERENCE / file)
        ours, theirs = model(formula, table), model(formula, table, engine="pymer4")
        pd.testing.assert_frame_equal(theirs.coefficients, ours.coefficients, rtol=0.01, atol=0.005)
        pd.testing.assert_frame_equal(theirs.predict(table), ours.predict(table), rtol=0.01, atol=0.005)
        assert theirs.details == pytest.approx(ours.details, abs=0.01)
        assert (theirs.n, theirs.singular, theirs.converged) == (ours.n, ours.singular, ours.converged)
        assert theirs.covariances.keys() == ours.covariances.keys()
        for group, covariance in ours.covariances.items():
            pd.testing.assert_frame_equal(theirs.covariances[group], covariance, rtol=0.02, atol=1e-3)
    assert not np.array_equal(theirs.coefficients["estimate"], ours.coefficients["estimate"])


def test_a_missing_engine_is_explained(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    check_engine.cache_clear()
    with pytest.raises(UserError, match=r"lacks pymer4.*micromamba create.*pip install"):
        check_engine("pymer4")
    with pytest.raises(UserError, match="builtin or pymer4, not R"):
        lmer("y ~ x + (1 | g)", pd.DataFrame(), engine="R")
