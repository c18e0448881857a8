import pandas as pd
import pytest

from phonoprobe.errors import UserError
from phonoprobe.files.atomic import atomic
from phonoprobe.files.tables import read_stored_tables, write_table
from phonoprobe.files.yaml_text import read_yaml


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "file") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_words_stay_text_in_a_spreadsheet_and_come_back_unchanged(tmp_path):
    table = pd.DataFrame({"word": ["=1+1", "-i", "'a", "nan", "007"], "=value": [-1.5, 2, 3, 4, 5]})
    write_table(tmp_path / "t.csv", table)
    assert (tmp_path / "t.csv").read_text().splitlines()[:3] == ["word,'=value", "'=1+1,-1.5", "'-i,2.0"]
    pd.testing.assert_frame_equal(read_stored_tables([tmp_path / "t.csv"]), table)


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big.yaml").write_text("a: b\n" * 300_000)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_yaml(tmp_path / "big.yaml")
