import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoprobe.errors import UserError
from phonoprobe.training.words import Words

SPLITS = {22: Words(held_out=0.2), 89: Words(held_out=0.795)}  # the second is the most that is allowed


@given(seed=st.integers(0, 2**32 - 1), count=st.sampled_from(list(SPLITS)))
def test_held_out_words_are_never_met_and_all_their_morphemes_are(seed, count):
    data = SPLITS[count]
    held_out, met = data.held_out(seed), data.batch([seed], 1)[:, 0].tolist()
    assert len(held_out) == count
    assert sorted(held_out + met) == list(range(112))
    assert set(data.inputs[met].flatten().tolist()) >= set(range(37))
    assert held_out != data.held_out(seed + 1)


def test_too_large_a_share_is_refused():
    with pytest.raises(UserError, match="at most 89 of these 112 words"):
        Words(held_out=0.9)
