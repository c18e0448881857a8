import unicodedata

import pytest

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.language import Language
from phonoprobe.corpora.lexicon_table import read_lexicon_table
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.errors import UserError
from phonoprobe.training.words import Words

NZEBI_TEXT = (BUILTIN / "nzebi.yaml").read_text(encoding="utf-8")
NZEBI = generate_lexicon(Language.read(BUILTIN / "nzebi.yaml"))


def test_nzebi_gives_the_authors_words(shared_data):
    theirs = read_lexicon_table(shared_data / "gestnet_stepwise.tsv")
    ascii_ = str.maketrans("ɛɔ", "EO")
    assert len(theirs.words) == 112
    assert [
        (
            word.underlying.translate(ascii_),
            word.surface.translate(ascii_),
            word.shape,
            word.trigger,
            word.trajectory,
        )
        for word in NZEBI.words
    ] == [(word.underlying, word.surface, word.shape, word.trigger, word.trajectory) for word in theirs.words]
    assert (NZEBI.inputs() == theirs.inputs()).all()


def test_nzebi_has_the_papers_design():
    assert (len(NZEBI.words), len(NZEBI.units)) == (112, 37)
    assert sum(word.shape == "VCV" for word in NZEBI.words) == 98
    assert sum(word.surface != word.underlying for word in NZEBI.words) == 20


@pytest.mark.parametrize(
    ("underlying", "lip", "tongue_body"),
    [
        ("ib-a", [5, 5, 5, 5, 5, -2, -2, 5, 5, 5], [10, 7, 4, 4, 4, 10, 16, 16, 16, 10]),
        ("ag-u", [5] * 10, [10, 11, 12, 12, 12, -2, -2, 1, 4, 10]),
        ("b-e", [5, -2, -2, 5, 5, 5, 5, 5, 5, 5], [10, 9, 8, 8, 8, 10, 10, 10, 10, 10]),
    ],
)
def test_trajectories(underlying, lip, tongue_body):
    assert next(word for word in NZEBI.words if word.underlying == underlying).trajectory == [
        lip,
        tongue_body,
    ]


@pytest.mark.parametrize(
    "saved",
    [
        NZEBI_TEXT.encode("utf-16"),
        NZEBI_TEXT.encode("utf-8-sig").replace(b"\n", b"\r\n"),
        NZEBI_TEXT.replace("eg, ", "eɡ, ").encode(),
        ("# 脯肺粮绊\n" + NZEBI_TEXT).encode(),
    ],
    ids=["utf-16", "windows", "ipa-g", "another script"],
)
def test_other_ways_of_saving_give_the_same_words(tmp_path, saved):
    (tmp_path / "saved.YAML").write_bytes(saved)
    assert Words(path=str(tmp_path / "saved.YAML")).checksum == Words().checksum


def test_morphemes_stay_text_and_accents_compose(tmp_path):
    text = NZEBI_TEXT.replace("  b: {", "  n: {lip: 0}\n  b: {").replace("roots: [", "roots: [on, ")
    text = text.replace("  u: {", "  ã: {tongue_body: 16}\n  u: {")
    (tmp_path / "x.yaml").write_text(
        text.replace("suffixes: [", unicodedata.normalize("NFD", "suffixes: [ã, ")), encoding="utf-8"
    )
    assert Words(path=str(tmp_path / "x.yaml")).description["words"][0]["segments"] == ["o", "n", "ã"]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("roots:", "rots:", "rots: no such key"),
        ("[b, g,", "[b, k,", "'k' in 'k' is not among"),
        ("[b, g,", "[b, b,", "roots lists b twice"),
        ("[b, g,", "[bg, g,", "/bg-i/ has the shape CCV"),
        ("{lip: -2}", "{lips: -2}", "Did you mean 'lip'"),
        ("{lip: -2}", "{lip: shut}", "consonants.b.lip: should be a valid number"),
        ("{lip: -2}", "{lip: nan}", "consonants.b.lip"),
        ("{lip: -2}", "{lip: -2", r"line \d+"),
        ("  e: {", "  i: {", "line 9: 'i' is given twice"),
        ("a: ɛ", "a: æ", "harmony names 'æ'"),
        ("roots: [", f"prefixes: [a, e]\nroots: [{'ab' * 100}, ", "more than the limit"),
        ("[b, g,", "[" * 5000, "limit of 20 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_language_is_explained(tmp_path, right, wrong, cause):
    (tmp_path / "broken.yaml").write_text(NZEBI_TEXT.replace(right, wrong), encoding="utf-8")
    with pytest.raises(UserError, match=f"broken.yaml.*{cause}"):
        Words(path=str(tmp_path / "broken.yaml"))
