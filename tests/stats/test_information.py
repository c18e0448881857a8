import numpy as np
import pytest
from scipy.stats import entropy

from phonoprobe.stats.information import in_bits


def noisy_channel(seed, right, count=2000):
    """Each of ten codes gives its own word with the chance `right`, and otherwise any of 200."""
    random = np.random.default_rng(seed)
    codes = random.integers(10, size=count)
    given = np.full((10, 200), (1 - right) / 200) + right * np.eye(10, 200)
    words = np.where(random.random(count) < right, codes, random.integers(200, size=count))
    return in_bits(codes, words, 10), entropy(given.mean(0), base=2) - entropy(given[0], base=2)


def test_a_perfect_code_has_all_its_bits():
    assert noisy_channel(0, 1)[0].value == pytest.approx(np.log2(10), abs=0.001)


def test_rare_words_do_not_pass_for_information():
    found = [noisy_channel(seed, 0)[0] for seed in range(20)]
    assert all(-0.05 < one.value < 0.01 for one in found)  # a count of the sample itself gives over 0.6
    assert sum(one.low > 0 for one in found) <= 1


def test_it_lies_a_little_below_the_truth():
    for seed in range(10):
        found, truth = noisy_channel(seed, 0.8)
        assert found.low < truth < found.value + 0.5


def test_a_missing_outcome_is_an_outcome():
    assert in_bits(["z0", "z1"] * 50, ["a", None] * 50, 2).value == pytest.approx(1, abs=0.001)
