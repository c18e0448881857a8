import math

import pytest

from phonoprobe.stats.agreement import agreement


def test_kappa_of_a_table_worked_by_hand():
    pairs = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15 + [(None, 1)] * 3
    # 0.7 agree, and 0.5 × 0.6 + 0.5 × 0.4 would by chance.
    assert agreement(pairs) == pytest.approx({"n": 50, "agreement": 0.7, "kappa": 0.4})


def test_kappa_is_undefined_without_variation():
    assert math.isnan(agreement([(1, 1)] * 5)["kappa"])
