import pytest

from phonoprobe.analyses.claims import Claim
from phonoprobe.stats.intervals import Estimate, mean_interval


@pytest.mark.parametrize(
    ("claim", "low", "high", "verdict"),
    [
        (Claim("effect", 0.28, null=0), 0.01, 0.1, "replicated"),
        (Claim("effect", 0.28, null=0), -0.1, 0.3, "inconclusive"),
        (Claim("effect", 0.28, null=0), -0.1, 0.2, "not replicated"),
        (Claim("effect", 0.28, null=0), -0.3, -0.2, "not replicated"),
        (Claim("negative", -1, null=0), -0.3, -0.2, "replicated"),
        (Claim("negative", -1, null=0), 0.2, 0.3, "not replicated"),
        (Claim("no figure", null=0.8), 0.9, 1, "replicated"),
        (Claim("no figure", null=0.8), 0.7, 0.9, "inconclusive"),
        (Claim("no figure", null=0.8), 0.5, 0.7, "not replicated"),
        (Claim("descriptive", 3.51), 2, 4, "consistent"),
        (Claim("descriptive", 3.51), 2, 3, "differs"),
    ],
)
def test_the_verdict_follows_from_the_interval(claim, low, high, verdict):
    assert claim.verdict(Estimate((low + high) / 2, low, high, 20)) == verdict


def test_one_value_is_not_testable():
    row = Claim("loss", 3.51).row(mean_interval([3.51]))
    assert (row["obtained"], row["n"], row["verdict"]) == (3.51, 1, "not testable")


def test_the_interval_of_a_mean_is_that_of_r():
    estimate = mean_interval([1, 2, 3, 4, 10])  # t.test(c(1, 2, 3, 4, 10))
    assert (estimate.low, estimate.high) == pytest.approx((-0.389945, 8.389945), abs=1e-5)
