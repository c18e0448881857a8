import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from phonoprobe.corpora.gestural_harmony import derive, score_table, strength_of
from phonoprobe.corpora.harmony_rule import HarmonyRule
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.corpora.recovered_language import NoScore, derivations_of
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.errors import UserError
from phonoprobe.training.words import Words

NZEBI, BLENDED = Language.builtin("nzebi"), Language.builtin("nzebi_gestural")
RAISING = {"triggers": ["i"], "changes": {"e": "i", "ɛ": "e", "a": "ɛ"}}
BLENDING = {"triggers": ["i"], "strengths": {"i": 10, "e": 0, "ɛ": 10, "a": 20}}


def with_keys(**keys):
    return Language.model_validate(NZEBI.model_dump(exclude_defaults=True) | keys)


def only_word(word, harmony, **keys):
    prefix, root, suffix = word.split("-")
    language = with_keys(prefixes=[prefix], roots=[root], suffixes=[suffix], harmony=harmony, **keys)
    (derivation,) = derive(language).values()
    return derivation, generate_lexicon(language).words[0]


@pytest.mark.parametrize(
    ("word", "surface", "degree"),
    [("eb-i", "ib-i", 4 + 4 / 11), ("ɛb-i", "eb-i", 8), ("ab-i", "ɛb-i", 12), ("ab-e", "ab-e", 16)],
)
def test_figures_4_to_6(word, surface, degree):
    derivation = derive(BLENDED)[word]
    assert (derivation.surface, derivation.targets[0]) == (surface, {"tongue_body": pytest.approx(degree)})
    v1, onset, v2 = derivation.score()
    assert (v1.active, onset.active) == (range(1, 5), range(5, 7))
    assert (v2.anticipatory, v2.persistent) == (word.endswith("i"), False)
    assert v2.active == range(1 if word.endswith("i") else 5, 9)


def test_blending_gives_nzebis_words_and_the_rule_gives_the_papers_strengths():
    ruled, blended = generate_lexicon(NZEBI), generate_lexicon(BLENDED)
    assert [word.surface for word in blended.words] == [word.surface for word in ruled.words]
    assert np.abs(blended.targets() - ruled.targets()).max() == pytest.approx(4 / 11, abs=1e-5)
    assert [strength_of(NZEBI, vowel) for vowel in "ieɛa"] == [1, 0, 1, 2]
    assert [strength_of(Language.builtin("saltation"), vowel) for vowel in "ieɛa"] == [1, math.inf, 0, 2]


@pytest.mark.parametrize("harmony", [RAISING, BLENDING], ids=["rule", "blending"])
@pytest.mark.parametrize(
    ("word", "keys", "surface", "active"),
    [
        ("a-bɛb-i", {}, "ɛ-beb-i", range(1, 13)),
        ("a-bi-ba", {}, "ɛ-bi-ba", range(1, 9)),
        ("a-bi-ba", {"direction": "progressive"}, "a-bi-bɛ", range(5, 13)),
        ("a-bi-ba", {"direction": "both"}, "ɛ-bi-bɛ", range(1, 13)),
        ("i-bɛb-a", {"direction": "progressive"}, "i-beb-ɛ", range(1, 13)),
        ("i-bɛb-a", {"direction": "progressive", "trigger_in": ["root"]}, "i-bɛb-a", range(1, 5)),
        ("a-bob-i", {"transparent": ["o"]}, "ɛ-bob-i", range(1, 13)),
        ("a-bob-i", {"blockers": ["o"]}, "a-bob-i", range(9, 13)),
        ("a-gɛb-i", {"blockers": ["g"]}, "a-geb-i", range(5, 13)),
        ("∅-bi-baga", {"direction": "progressive", "blockers": ["g"]}, "bi-bɛga", range(1, 9)),
        ("∅-abi-∅", {"within_morphemes": True}, "ɛbi", range(1, 9)),
    ],
)
def test_how_far_harmony_reaches(harmony, word, keys, surface, active):
    derivation, generated = only_word(word, harmony | keys)
    assert generated.surface == surface
    assert [gesture.active for gesture in derivation.score() if gesture.segment == "i"] == [active]
    assert generated.trajectory == only_word(f"-{surface.replace('-', '')}-", {})[1].trajectory


@given(
    root=st.text("aeitk", min_size=1, max_size=8),
    direction=st.sampled_from(["regressive", "progressive", "both"]),
)
def test_a_rule_equals_a_regular_expression(root, direction):
    rule = HarmonyRule(
        triggers=["i"], changes={"a": "e"}, blockers=["k"], direction=direction, within_morphemes=True
    )

    def leftward(text):
        return re.sub("a(?=[^k]*i)", "e", text)

    expected = root if direction == "progressive" else leftward(root)
    expected = expected if direction == "regressive" else leftward(expected[::-1])[::-1]
    assert "".join(rule.apply({"root": list(root)})) == expected


def test_a_consonant_spreads_one_of_its_gestures_on_a_third_articulator():
    harmony = {"triggers": ["m"], "direction": "progressive", "spreads": ["velum"], "strengths": {"m": 1}}
    derivation, word = only_word(
        "-ma-aba",
        harmony | {"blockers": ["b"]},
        articulators={"lip": 5, "tongue_body": 10, "velum": 0},
        consonants={"m": {"lip": -2, "velum": 6}, "b": {"lip": -2}},
    )
    assert word.trajectory[0] == [5, -2, -2, 5, 5, 5, 5, 5, 5, -2, -2, 5, 5, 5]
    assert word.trajectory[2] == [0, 6, 6, 6, 6, 6, 6, 6, 6, 0, 0, 0, 0, 0]
    assert [(gesture.articulator, gesture.persistent) for gesture in derivation.score()[:2]] == [
        ("lip", False),
        ("velum", True),
    ]


def test_two_triggers_both_pull():
    derivation, _ = only_word("a-bi-bi", BLENDING)
    assert derivation.targets[0] == {"tongue_body": (16 * 20 + 4 * 10 + 4 * 10) / 40}


def test_a_word_of_forty_syllables():
    _, word = only_word(f"-{'ab' * 39}-i", RAISING)
    assert (word.surface, len(word.trajectory[0])) == (f"{'ɛb' * 39}-i", 162)


def test_the_checksum_is_the_first_releases_and_follows_strengths_that_change_no_word(tmp_path):
    assert Words().checksum == "23bc0d8c7247"
    checksums = set()
    for strength in (1, 2):
        stated = BLENDED.model_dump(exclude_defaults=True) | {"roots": ["eb"]}
        stated["harmony"]["strengths"]["a"] = strength
        (tmp_path / "x.yaml").write_text(yaml.safe_dump(stated))
        checksums.add(Words(path=str(tmp_path / "x.yaml")).checksum)
    assert len(checksums) == 2


@given(
    changes=st.dictionaries(st.sampled_from("eɛaɔo"), st.sampled_from("ieɛa")),
    roots=st.sets(st.from_regex("[bg]|([ieɛa][bg]){1,3}", fullmatch=True), min_size=1, max_size=5),
)
def test_words_alone_give_the_score_of_their_language(changes, roots):
    lexicon = generate_lexicon(
        with_keys(roots=sorted(roots), harmony={"triggers": ["i"], "changes": changes})
    )
    stated, recovered = (
        score_table(derivations_of(one)).drop(columns="surface")
        for one in (lexicon, replace(lexicon, language=None))
    )
    # Of a vowel that is in no root, the words cannot say what harmony would do.
    known = stated["segment"].isin(list("".join(roots)))
    pd.testing.assert_frame_equal(stated[known], recovered[known])
    pd.testing.assert_frame_equal(stated.drop(columns="strength"), recovered.drop(columns="strength"))


def test_words_that_no_language_gives_have_no_score():
    stored = generate_lexicon(NZEBI).as_dict() | {"language": None}
    stored["words"][30]["trajectory"][1][1] += 1
    with pytest.raises(NoScore, match="no language file would give the trajectory of /eb-ɛ/"):
        derivations_of(Lexicon.from_dict(stored))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"harmony": RAISING | {"direction": "left"}}, "direction: should be 'regressive'"),
        ({"harmony": RAISING | BLENDING}, "either changes or strengths"),
        ({"harmony": RAISING | {"blockers": ["a"]}}, "a cannot be under both changes and blockers"),
        ({"harmony": RAISING | {"blockers": ["k"]}}, "'k', which is not among the segments"),
        ({"harmony": {"triggers": ["i"], "strengths": {"i": 0}}}, "trigger i should be above 0"),
        ({"harmony": BLENDING | {"spreads": ["lips"]}}, "Did you mean 'lip'"),
        ({"harmony": BLENDING | {"spreads": ["lip"]}}, "which 'i' does not move"),
        ({"prefixes": ["", "∅"]}, "prefixes lists ∅ twice"),
        ({"roots": [""]}, "a root cannot be empty"),
        (
            {"prefixes": ["", "a"], "roots": ["a", "e"], "suffixes": ["", "e"]},
            "/a-e/ can be made .* two ways",
        ),
    ],
)
def test_a_broken_harmony_is_explained(tmp_path, keys, cause):
    (tmp_path / "broken.yaml").write_text(yaml.safe_dump(NZEBI.model_dump(exclude_defaults=True) | keys))
    with pytest.raises(UserError, match=f"broken.yaml.*{cause}"):
        Words(path=str(tmp_path / "broken.yaml"))
