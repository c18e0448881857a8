"""Each probe on a speaker whose workings are known."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch

from phonoprobe.corpora.language import Harmony, Language
from phonoprobe.corpora.listener import Listener
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.models.base import TrajectoryModel
from phonoprobe.models.gestnet import GestNet
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.blocked_trigger import BlockedTrigger
from phonoprobe.probes.score_match import ScoreMatch, correlations
from phonoprobe.probes.state_norms import StateNorms
from phonoprobe.probes.word_accuracy import WordAccuracy
from phonoprobe.training.words import Words

DATA = Words()
UNRAISED = generate_lexicon(Language.builtin("nzebi").model_copy(update={"harmony": Harmony()})).targets()


class Scripted(TrajectoryModel):
    """Says Nzebi perfectly, attending as in Figures 2 and 4. If `heedful`, attention does the raising."""

    def __init__(self, heedful):
        super().__init__()
        self.heedful = heedful

    def forward(self, units, blocked=None):
        numbers = [DATA.inputs.tolist().index(word) for word in units[0].tolist()]
        trajectories, attention = DATA.targets[numbers].clone(), torch.zeros(len(numbers), 10, 3)
        for row, number in enumerate(numbers):
            word = DATA.lexicon.words[number]
            vcv = [(1, 5), (5, 7), (1 if word.trigger else 5, 9)]
            for position, (start, stop) in enumerate(vcv if word.shape == "VCV" else [(1, 3), (1, 5)]):
                attention[row, start:stop, position] = 1
            if blocked is not None:
                assert blocked[0, row].nonzero().tolist() == [[time, 2] for time in range(5)]
                if self.heedful:
                    trajectories[row] = torch.from_numpy(UNRAISED[number])
        return trajectories[None], attention[None]


def scripted(heedful=True, **data):
    return Snapshot(f"{__name__}.Scripted", {"heedful": heedful}, {}, 0, 1, DATA.description | data)


def gestnet(**settings):
    arguments = {"seeds": [3], **DATA.model_arguments, **settings}
    weights = GestNet(**arguments).state_dict()
    return Snapshot("phonoprobe.models.gestnet.GestNet", arguments, weights, 3, 1, DATA.description)


@pytest.mark.parametrize("data", [{}, {"language": None}], ids=["stated", "read off the words"])
def test_attention_that_is_the_score_matches_it_perfectly(data):
    table = ScoreMatch()(scripted(**data))["score_match"].set_index("word")
    assert table["match"].to_numpy() == pytest.approx(np.ones(112))
    assert table.loc["eb-i", "shuffled_words"] < table.loc["eb-a", "shuffled_words"] < 1


def test_each_control_is_the_mean_over_every_shuffle():
    attention, active = np.random.default_rng(0).random((2, 3, 4, 3))
    found = correlations(attention, attention[::-1], active)

    def expected(maps):
        return [
            np.corrcoef(one.ravel(), score.ravel())[0, 1] for one, score in zip(maps, active, strict=True)
        ]

    assert found["match"] == pytest.approx(expected(attention))
    assert found["untrained"] == pytest.approx(expected(attention[::-1]))
    for axis, name in enumerate(["words", "times", "segments"]):
        orders = itertools.permutations(range(attention.shape[axis]))
        shuffles = [expected(attention.take(order, axis)) for order in orders]
        assert found[f"shuffled_{name}"] == pytest.approx(np.mean(shuffles, 0))


def test_the_untrained_control_is_the_same_seed_at_its_start():
    start = gestnet()
    later = replace(start, weights={name: 9 * value for name, value in start.weights.items()})
    before, after = (ScoreMatch()(one)["score_match"] for one in (start, later))
    assert after["untrained"].tolist() == before["match"].tolist() != after["match"].tolist()


@pytest.mark.parametrize(("heedful", "undone"), [(True, 4), (False, 0)])
def test_blocking_undoes_only_raising_that_goes_through_attention(heedful, undone):
    table = BlockedTrigger()(scripted(heedful))["blocked_trigger"]
    assert len(table) == 20
    places = table[["distance", "intact", "blocked", "control_intact", "control_blocked"]]
    assert places.drop_duplicates().to_numpy().tolist() == [[4, 0, undone, 4, 4]]


def test_norms_are_those_of_the_encoders_first_state():
    snapshot = gestnet()
    weights = {name: value[0] for name, value in snapshot.weights.items()}
    table = StateNorms()(snapshot)["state_norms"].set_index("unit")
    embedded = weights["embedding"][DATA.lexicon.units.index("ag-0")]
    state = torch.tanh(embedded @ weights["encoder_input"] + weights["encoder_biases"].sum(0))
    assert len(table) == 14
    assert table.loc["ag-0", ["norm", "strength", "displacement"]].tolist() == pytest.approx(
        [state.norm().item(), 2, 6]
    )


@pytest.mark.parametrize("probe", [ScoreMatch, BlockedTrigger])
def test_a_model_without_attention_gets_a_reason(probe):
    assert probe()(gestnet(attention=False))["unmeasured"]["reason"].item() == "the model has no attention"


def test_never_raising_gets_just_the_raised_words_wrong():
    changed = [word.surface != word.underlying for word in DATA.lexicon.words]
    assert (~Listener(DATA.lexicon).words_right(UNRAISED)).tolist() == changed
    # A blend of 4.36 mm and a target of 4 mm are one vowel.
    assert Listener(Words(language="nzebi_gestural").lexicon).words_right(DATA.lexicon.targets()).all()


def test_accuracy_marks_the_held_out_words():
    table = WordAccuracy()(scripted(held_out=[0, 5]))["accuracy"]
    assert table.loc[table["held_out"] == 1, "word"].tolist() == ["b-i", "b-o"]
    assert (table["loss"].max(), table["right"].min()) == (0, 1)
