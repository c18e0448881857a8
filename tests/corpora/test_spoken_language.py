import pytest

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.harmony import harmony_lexicon
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.errors import UserError

HARMONY = SpokenLanguage.read()


def test_labels_agree_with_the_lexicons_own_columns():
    for item in harmony_lexicon().itertuples():
        prefixed = item.prefix != "none"
        assert HARMONY.label(item.segments.split()) == {
            "prefixed": prefixed,
            "prefix": item.prefix if prefixed else None,
            "v2_front": item.frontness == "front",
            "c1": item.c1_surface,
            "harmonic": 1 if prefixed else None,
            "voiced_after_prefix": 0 if prefixed else None,
        }


@pytest.mark.parametrize(
    ("written", "harmonic", "voiced"),
    [
        ("[ɛˈzɑ.ɹɔ]", 0, 1),
        ("om-balu", 1, 1),
        ("O l i n O", 0, 0),
        ("ɛnɛl", 1, 0),
        ("zilo", None, None),
        ("stɹɑ", None, None),
    ],
)
def test_violations_are_labelled(written, harmonic, voiced):
    labels = HARMONY.label(HARMONY.split(written))
    assert (labels["harmonic"], labels["voiced_after_prefix"]) == (harmonic, voiced)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("(c5)))", "(c5))", "parentheses"),
        ("(c5)))", "(c5))))", "parentheses"),
        ("(c5)))", "(c6)))", "no slot 'c6'"),
        ("(c5)))", "(c5)))" + " (c5)" * 40, "limit of 200 shapes"),
        ("c1: [consonant]", "c1: [consonnant]", "Did you mean 'consonant'"),
        ("is: [voiced,", "is: [voice,", "no feature 'voice'"),
        ("{has: prefix_vowel}", "{}", "needs one of"),
        ("  c1: {slot", "  file: {slot", "cannot be called 'file'"),
        ("front: f2", "front: f9", "cues.front"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_language_is_explained(tmp_path, right, wrong, cause):
    text = (BUILTIN / "harmony.yaml").read_text(encoding="utf-8")
    (tmp_path / "mine.yaml").write_text(text.replace(right, wrong), encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        SpokenLanguage.read(tmp_path / "mine.yaml")
