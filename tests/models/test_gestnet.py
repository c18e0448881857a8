import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from phonoprobe.models.gestnet import GestNet
from plain_gestnet import PlainGestNet

NZEBI = {"n_units": 37, "n_points": 10, "n_articulators": 2}


def test_it_has_the_papers_size_and_initial_range():
    values = torch.cat([parameter.flatten() for parameter in GestNet(seeds=[0], **NZEBI).parameters()])
    assert len(values) == 7620
    assert 0.079 < values.abs().max() <= 0.08


def test_a_seed_starts_the_same_in_any_stack():
    alone, stacked = GestNet(seeds=[0], **NZEBI), GestNet(seeds=[7, 0], **NZEBI)
    for one, two in zip(alone.parameters(), stacked.parameters(), strict=True):
        assert torch.equal(one[0], two[1])
        assert not torch.equal(one[0], two[0])


@pytest.mark.parametrize("attends", [True, False])
@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
@settings(max_examples=12)
@given(
    words=st.lists(st.lists(st.integers(0, 36), min_size=1, max_size=4), min_size=2, max_size=2),
    sizes=st.tuples(*[st.integers(1, 40)] * 3),
    gain=st.sampled_from([1, 6]),
)
def test_outputs_and_gradients_equal_those_of_torchs_layers(cell, attends, words, sizes, gain):
    sizes = dict(zip(["embedding_size", "hidden_size", "attention_size"], sizes, strict=True))
    model = GestNet(seeds=[3, 4], **NZEBI, **sizes, cell=cell, attention=attends).double()
    model.load_state_dict({name: gain * value for name, value in model.state_dict().items()})
    units = torch.tensor([[word + [-1] * (4 - len(word))] for word in words])
    target = torch.linspace(-2, 16, 20).view(10, 2)
    trajectories, attention = model(units)
    (trajectories - target).square().sum().backward()

    for place, word in enumerate(words):
        plain = PlainGestNet(model, place, cell, attends)
        expected, expected_attention = plain(torch.tensor(word))
        (expected - target).square().sum().backward()
        torch.testing.assert_close(trajectories[place, 0], expected)
        torch.testing.assert_close(attention[place, 0, :, : len(word)], expected_attention)
        assert attention[place, 0, :, len(word) :].sum().item() == pytest.approx(0)
        gradients = {name: parameter.grad[place] for name, parameter in model.named_parameters()}
        for parameter, gradient in plain.pairs(gradients):
            torch.testing.assert_close(parameter.grad, gradient)


def test_blocked_attention_is_shared_among_the_other_segments():
    model, word = GestNet(seeds=[0], **NZEBI).double(), torch.tensor([4, 5, 6])
    blocked = torch.zeros(10, 3, dtype=torch.bool)
    blocked[:5, 2] = True
    trajectories, attention = model(word[None, None], blocked[None, None])
    torch.testing.assert_close((trajectories[0, 0], attention[0, 0]), PlainGestNet(model, 0)(word, blocked))
    assert (attention[0, 0] == 0).tolist() == blocked.tolist()
