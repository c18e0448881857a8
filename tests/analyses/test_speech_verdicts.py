import pandas as pd
import pytest

from phonoprobe.analyses.results import Results
from phonoprobe.analyses.speech import analyse
from phonoprobe.files.tables import write_table
from phonoprobe.probes.speech.estimates import Finding, as_table
from phonoprobe.runs.sweep import Condition


@pytest.fixture
def verdict(tmp_path):
    """The row of the claim, given each seed's finding."""

    def of(*findings):
        condition = Condition("", "speech", tmp_path, list(range(len(findings))), 1, {"p": "p-0"}, "")
        for (seed, run), finding in zip(condition.runs.items(), findings, strict=True):
            run.create({}, step=1)
            run.snapshot_path(1).parent.mkdir()
            run.snapshot_path(1).touch()
            write_table(run.probe_path("p-0", 1) / "estimates.csv", as_table([finding]).assign(seed=seed))
        return analyse(Results(condition))["replication"].set_index("claim").loc[findings[0].claim]

    return of


def test_seeds_that_disagree_widen_the_interval(verdict):
    row = verdict(
        *(Finding("harmony_logit", value, value - 0.1, value + 0.1, 200) for value in (1, 2, 3, 4, 10))
    )
    assert (row["low"], row["high"]) == pytest.approx((-0.389945, 8.389945), abs=1e-5)  # R's t.test
    assert (row["n"], row["verdict"]) == (5, "inconclusive")


def test_seeds_that_agree_exactly_keep_their_sampling_error(verdict):
    row = verdict(*[Finding("prefix_forced_on", 1, 0.96, 1, 100)] * 4)
    assert (row["low"], row["high"]) == pytest.approx((0.98, 1))


def test_odds_ratios_are_averaged_as_logarithms_and_missing_seeds_are_named(verdict):
    ratios = [Finding("local_vs_nonlocal", value, value / 2, value * 2, 300) for value in (2, 8)]
    row = verdict(*ratios, Finding("local_vs_nonlocal", reason="separation"))
    assert row["obtained"] == pytest.approx(4)
    assert "2 seeds, of 3" in row["reason"]


@pytest.mark.parametrize(
    ("low", "p_value", "expected"),
    [(1.2, 0.01, "replicated"), (0.9, 0.01, "inconclusive"), (1.01, 0.2, "not replicated")],
)
def test_a_variable_follows_its_permutation_test(verdict, low, p_value, expected):
    assert verdict(Finding("prefix_variable", 1.5, low, 2, 500, p_value=p_value))["verdict"] == expected


def test_a_claim_that_no_seed_can_test_has_no_number(verdict):
    row = verdict(*[Finding("harmony_rate", reason="only 3 usable outputs")] * 2)
    assert (row["verdict"], pd.isna(row["obtained"])) == ("not testable", True)
    assert "only 3 usable" in row["reason"]
