import pytest
import yaml

from manual import blocks
from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.grammar_slots import read_language
from phonoprobe.corpora.speech import spoken_corpus
from phonoprobe.errors import UserError

SUFFIX_HARMONY = BUILTIN / "suffix_harmony.yaml"


@pytest.fixture
def changed(tmp_path):
    def read(harmony=(), **changes):
        content = yaml.safe_load(SUFFIX_HARMONY.read_bytes()) | changes
        content["harmony"] |= dict(harmony)
        path = tmp_path / "language.yaml"
        path.write_text(yaml.safe_dump({key: value for key, value in content.items() if value}))
        return read_language(path)

    return read


def labels(language, word):
    return list(language.label(language.split(word)).values())


def test_a_suffix_harmony():
    language = read_language(SUFFIX_HARMONY)
    words = {word.replace(" ", "") for word in language.words}
    assert len(words) == 180
    assert {"lin", "lindɛ", "linim", "nistɛ", "mus", "mustɑ", "musum", "lɑndɑ"} <= words
    assert list(language.labels) == ["suffixed", "suffix", "root_front", "harmonic", "local_error"]
    assert labels(language, "mus") == [0, None, 0, None, None]
    assert labels(language, "mustɑ") == [1, "CV", 0, 1, 0]
    assert labels(language, "musdɛ") == [1, "CV", 0, 0, 1]
    assert labels(language, "lindɛ") == [1, "CV", 1, 1, None]
    assert labels(language, "linum") == [1, "VC", 1, 0, None]


def test_the_manuals_language(tmp_path):
    (tmp_path / "own.yaml").write_text(*blocks("spoken-languages.md", "yaml"), encoding="utf-8")
    words = [word.replace(" ", "") for word in read_language(tmp_path / "own.yaml").words]
    assert words == blocks("spoken-languages.md", "text")[0].split()


def test_a_prefix_that_devoices_its_root(changed):
    rule = {"in": "root", "changes": {"b": "p"}}
    language = changed(
        {"direction": "regressive"},
        roots=None,
        stems=["bun", "lini"],
        prefixes=["∅", "ɛn-"],
        suffixes=None,
        local_rule=rule,
    )
    assert language.words == ["b u n", "l i n i", "ɑ n p u n", "ɛ n l i n i"]
    assert labels(language, "ɛnbun") == [1, 0, 0, 1]
    assert labels(language, "bun") == [0, 0, None, None]


def test_agreement_passes_over_a_transparent_vowel(changed):
    language = changed(
        {"transparent": ["i"], "changes": {"ɛ": "ɑ"}}, roots=["lunis", "lɛnis", "lis"], suffixes=["dɛ"]
    )
    assert language.words == ["l u n i s t ɑ", "l ɛ n i s t ɛ", "l i s t ɛ"]
    heard = [language.label(language.split(word))["harmonic"] for word in ("lunistɑ", "lunistɛ", "listɛ")]
    assert heard == [1, 0, None]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"roots": ["lin", "lini"], "suffixes": ["∅", "ɛ", "dɛ"]},
            "lini cannot be told from a word like lin-ɛ",
        ),
        ({"harmony": {"triggers": ["u"]}}, "lɑn-dɛ, whose suffix does not agree"),
        ({"harmony": {"feature": "frnt"}}, "Did you mean 'front'"),
        ({"harmony": {"changes": {"d": "t"}}}, "no vowel 'd'"),
        ({"roots": ["lyn"]}, "'y' in 'lyn'"),
        ({"suffixes": ["dɛ", "s"]}, "each suffix needs a vowel"),
        ({"suffixes": ["im"]}, "never applies"),
        ({"local_rule": {"in": "root", "changes": {"z": "s"}, "beside": ["front"]}}, "consonants only"),
        ({"roots": [f"l{'i' * size}n" for size in range(1, 99)] * 11}, "limit of 3,000"),
    ],
)
def test_mistakes_are_named(changed, changes, cause):
    with pytest.raises(UserError, match=cause):
        changed(**changes)


def test_a_segment_that_espeak_drops_is_refused(changed):
    segments = yaml.safe_load(SUFFIX_HARMONY.read_bytes())["segments"] | {"ɮ": []}
    with pytest.raises(UserError, match=r"cannot say \[ɮ i n\]"):
        spoken_corpus(changed(segments=segments, roots=["ɮin", "lin"]))
    assert len(spoken_corpus(changed(segments=segments, roots=["ɮin", "lin"], espeak={"ɮ": "Z"}))) == 6
