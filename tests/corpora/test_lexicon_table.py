import pytest

from phonoprobe.corpora.lexicon_table import read_lexicon_table
from phonoprobe.errors import UserError

TABLE = """underlying\tsurface\tword_indices\tlip_output\ttb_output
ɛb-i\teb-i\t"ɛ_ɛb,b_ɛb,i_i"\t"5,5,-2,5"\t"10,8,4.5,10"
ɛb-a\tɛb-a\t"ɛ_ɛb,b_ɛb,a_a"\t"5,5,-2,5"\t"10,12,16,10"
b-a\tb-a\t"b_b,a_a"\t"5,-2,5,5"\t"10,16,10,10"
"""


def read(tmp_path, content):
    (tmp_path / "words.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_lexicon_table(tmp_path / "words.txt")


def test_shapes_and_triggers_follow_from_the_table(tmp_path):
    lexicon = read(tmp_path, TABLE)
    assert [(word.shape, word.trigger) for word in lexicon.words] == [
        ("VCV", True),
        ("VCV", False),
        ("CV", False),
    ]
    assert lexicon.inputs().tolist() == [[0, 1, 2], [0, 1, 3], [4, 3, -1]]
    assert lexicon.targets()[0, :, 1].tolist() == [10, 8, 4.5, 10]


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace("\t", ","),
        TABLE.replace("\t", ";").replace('"', ""),
        TABLE.replace("\n", "\r\n\t\t\t\t\r\n").encode("utf-16"),
        ("My words, 2nd try\n\n" + TABLE).encode("utf-8-sig"),
        TABLE.replace("word_indices", " Word Indices "),
    ],
    ids=["commas", "semicolons", "utf-16 and empty rows", "title", "header case"],
)
def test_other_ways_of_saving_give_the_same_words(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, TABLE)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("", "no column named underlying"),
        (TABLE.replace("tb_output", "tongue"), "no column named tb_output"),
        (TABLE.partition("\n")[0], "no rows"),
        (TABLE.replace("10,12,16,10", "10,12,16"), "line 3: every trajectory should have 4 points"),
        (TABLE.replace("4.5", "nan"), "line 2: tb_output should be numbers"),
        (TABLE.replace("\nb-a", "\nɛb-a"), "line 4: 'ɛb-a' is listed twice"),
        (TABLE.replace("\t", ",").replace('"', ""), "line 2: 13 cells under 5 headings"),
    ],
    ids=range(7),
)
def test_a_broken_table_is_explained(tmp_path, broken, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, broken)
