"""What looks the same reads the same, in files, their names and arguments."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml
from praatio import textgrid

from phonoprobe.app.cli import main
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.corpora.textgrids import read_tiers
from phonoprobe.errors import UserError
from phonoprobe.files.values import typed_column
from phonoprobe.files.yaml_text import read_yaml

COMPOSED = "gé"
SPELLINGS = [COMPOSED, unicodedata.normalize("NFD", "ɡé")]


def save_grid(path, label):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("words", [(0, 1, label)], 0, 1))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


@pytest.mark.parametrize("typed", SPELLINGS)
@pytest.mark.parametrize("saved", SPELLINGS)
def test_a_formula_finds_its_column(tmp_path, saved, typed):
    (tmp_path / "t.CSV").write_text(f"y,{saved}\n1,1\n3,2\n5,3\n7.4,4\n", encoding="utf-8")
    out = tmp_path / "fit ŋ.csv"
    assert (
        main(["stats", "glm", str(tmp_path / "t.CSV"), "--formula", f"y ~ {typed}", "--out", str(out)]) == 0
    )
    assert pd.read_csv(out, index_col="term")["estimate"][COMPOSED] == pytest.approx(2.12)


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_tag_finds_its_recording(tmp_path, name):
    soundfile.write(tmp_path / f"{name}.WAV", np.zeros(1000), 1000)
    save_grid(tmp_path / "chain.TextGrid", f"{name}_p")
    options = [f"--tags={tmp_path}/tags.csv", "--listener=A", f"--audio={tmp_path}"]
    assert main(["labels", "import", str(tmp_path / "chain.TextGrid"), *options]) == 0
    assert pd.read_csv(tmp_path / "tags.csv")["p"].tolist() == [1]


def test_of_two_recordings_whose_names_look_alike_none_is_dropped(tmp_path):
    for name in SPELLINGS:
        (tmp_path / f"{name}.wav").touch()
    with pytest.raises(UserError, match="rename one"):
        find_audio(tmp_path)


def test_spaces_pasted_from_a_page_and_old_line_ends_change_nothing(tmp_path):
    (tmp_path / "a.yaml").write_text("roots:\u00a0[eb,\u00a0a\u200bg]\r", encoding="utf-8", newline="")
    assert read_yaml(tmp_path / "a.yaml") == {"roots": ["eb", "ag"]}
    save_grid(path := tmp_path / "a.TextGrid", "word")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert read_tiers(path) == [("words", [(0, 1, "word")])]


@pytest.mark.parametrize("twin", ["back.", "ｂａｃｋ"])
def test_a_category_spelt_two_ways_is_named(twin):
    with pytest.raises(UserError, match="also written 'back'"):
        typed_column(pd.Series(["front", "back", twin], name="place"))


def test_transcriptions_that_differ_stay_apart():
    assert typed_column(pd.Series(["pʰa", "pha", "ba.ku", "baku"], name="word")).nunique() == 4


def test_a_console_without_ipa_is_no_crash(monkeypatch):
    monkeypatch.setattr("sys.stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["score", "nzebi", "eb-i"]) == 0
    assert b"[ib-i]" in console.buffer.getvalue()


@pytest.mark.parametrize("start", ["", "\ufeff# @package _global_\r\n", "---\n# @package _global_\n"])
def test_an_experiment_needs_no_header(tmp_path, capsys, start):
    (tmp_path / "experiment").mkdir()
    text = f"{start}defaults: [harmony_smoke, override /optimizer: sgd, _self_]\nsteps: 7\nname: mine\n"
    (tmp_path / "experiment/mine.yaml").write_text(text, encoding="utf-8", newline="")
    assert (
        main(["train", "--config-dir", str(tmp_path), "+experiment=mine", "name=typed", "--cfg", "job"]) == 0
    )
    config = yaml.safe_load(capsys.readouterr().out)
    assert (config["steps"], config["name"], config["model"]["width"]) == (7, "typed", 4)
    assert config["optimizer"]["_target_"] == "torch.optim.SGD"
