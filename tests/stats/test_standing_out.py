import numpy as np
import pytest

from phonoprobe.stats.intervals import share_interval
from phonoprobe.stats.standing_out import standing_out


def share_found(weights, trials=60):
    """How often the test passes and the interval clears 1, as a claim needs."""
    found = 0
    for trial in range(trials):
        random = np.random.default_rng(trial)
        latents = random.uniform(-1, 1, (400, 100))
        outcomes = (latents[:, : len(weights)] @ weights + random.logistic(size=400) > 0).astype(float)
        lead, p_value = standing_out(latents, outcomes, draws=199)
        found += p_value < 0.05 and lead.low > 1
    return found / trials


@pytest.mark.parametrize("weights", [[0], [1.2, 1.2], [3, 3], [1] * 10])
def test_none_stands_out_among_equals(weights):
    assert share_found(weights) <= 0.1


def test_one_that_is_far_stronger_stands_out():
    assert share_found([3, 0.7, 0.7]) >= 0.9


def test_the_interval_of_a_share_is_that_of_r():
    share = share_interval(162, 210)  # binom.test(162, 210)
    assert (share.low, share.high) == pytest.approx((0.7086242, 0.8264003), abs=1e-6)
