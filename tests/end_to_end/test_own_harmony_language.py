import re
import shlex

import pandas as pd
import pytest

from manual import blocks, commands
from phonoprobe.app.cli import main
from support import CHECKOUT


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_walk_through(tmp_path, capsys):
    page = "own-harmony-language.md"
    (tmp_path / "atr.yaml").write_text(*blocks(page, "yaml"), encoding="utf-8")
    for command in commands(page):
        shorter = ["epochs=2", "trainer.workers=1", "logger=none"] if command[0] == "train" else []
        assert main([*command, *shorter]) == 0
    assert capsys.readouterr().out.startswith(*blocks(page, "text"))
    assert (tmp_path / "scores.png").read_bytes().startswith(b"\x89PNG")
    assert len(list(tmp_path.glob("multirun/runs/*"))) == 2

    measures = pd.read_csv(
        min(tmp_path.glob("multirun/sweeps/*/*/analysis/measures.csv")), index_col="measure"
    )
    named = re.findall(r"^\| `(\w+)`", (CHECKOUT / "docs" / page).read_text(encoding="utf-8"), re.M)
    assert len(named) == 4
    assert measures.loc[named, ["estimate", "low", "high"]].notna().all(axis=None)


def test_the_manuals_derivation_of_nzebi(capsys):
    command, _, printed = blocks("languages.md", "console")[0].partition("\n")
    assert main(shlex.split(command)[2:]) == 0
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nzebi ebi", "Did you mean 'eb-i'"),
        ("nzeby", "Did you mean 'nzebi'"),
        ("absent.yaml", "no such file"),
        ("nzebi --out all.png", "name from 1 to 6 words"),
        ("nzebi eb-i --out scores.doc", "ends in .png"),
    ],
)
def test_mistakes_in_asking_for_a_score(arguments, cause, capsys):
    assert main(["score", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err
