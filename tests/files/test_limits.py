import openpyxl
import pandas as pd
import pytest

from phonoprobe.corpora.recordings import find_audio
from phonoprobe.errors import UserError
from phonoprobe.files.tables import read_table
from phonoprobe.files.yaml_text import read_stored_yaml, read_yaml
from phonoprobe.stats.gamm import gamm
from phonoprobe.stats.glm import glm

DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize("read", [read_yaml, read_stored_yaml])
@pytest.mark.parametrize(
    ("text", "limit"),
    [(DOUBLING, "100,000 values"), ("a: &a [*a]", "100,000 values"), ("a: " + "[" * 21, "20 levels")],
    ids=["aliases", "loop", "nesting"],
)
def test_yaml_past_a_limit_is_refused(tmp_path, read, text, limit):
    (tmp_path / "file.yaml").write_text(text)
    with pytest.raises(UserError, match=limit):
        read(tmp_path / "file.yaml")


def test_an_alias_of_ordinary_size_is_read(tmp_path):
    (tmp_path / "file.yaml").write_text("a: &same [x, y]\nb: *same\n")
    assert read_yaml(tmp_path / "file.yaml") == {"a": ["x", "y"], "b": ["x", "y"]}


def test_tables_past_a_limit_are_refused(tmp_path):
    (tmp_path / "long.csv").write_text("y\n" + "1\n" * 5_000_000)
    with pytest.raises(UserError, match="5,000,000 lines"):
        read_table(tmp_path / "long.csv", ["y"])
    book = openpyxl.Workbook()
    book.active["A1"], book.active["U1000000"] = "y", "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(UserError, match="row 1,000,000 and column 21"):
        read_table(tmp_path / "far.xlsx", ["y"])


@pytest.mark.parametrize(
    ("fit", "formula"),
    [
        (glm, "y ~ name"),
        (glm, "y ~ factor(y)"),
        (glm, "name ~ y"),
        (glm, "y ~ a:b"),
        (gamm, 'y ~ s(y, name, bs="fs")'),
    ],
)
def test_a_model_with_a_column_for_every_row_is_refused(fit, formula):
    table = pd.DataFrame({"y": range(6000)}).assign(name=lambda rows: "w" + rows["y"].astype(str))
    table = table.assign(a=table["name"].str[:3], b=table["name"].str[-2:])
    with pytest.raises(UserError, match="limit of"):
        fit(formula, table)


def test_linked_folders_that_loop_are_read_once(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/word.wav").touch()
    for link in "xy":
        (tmp_path / "a" / link).symlink_to(tmp_path)
    assert list(find_audio(tmp_path)) == ["a/word.wav"]
