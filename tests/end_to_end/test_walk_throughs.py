import inspect
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from manual import blocks, commands
from phonoprobe.annotation import learning, measuring
from phonoprobe.app import convert
from phonoprobe.app.cli import main
from phonoprobe.app.notebook import StoredRun, list_runs, load_analysis, load_run
from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import resample
from phonoprobe.errors import UserError
from support import CHECKOUT

SHORTER = ["steps=2", "model.width=2", "trainer.workers=1", "logger=none"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def follow(command, *shorter, run="*"):
    if "RUN" in command:
        (folder,) = Path("multirun/runs").glob(run)
        command = [folder.name if word == "RUN" else word for word in command]
    assert main([command[0], *shorter, *command[1:]]) == 0


@pytest.fixture
def _recordings(monkeypatch):
    """Synthetic stand-ins, and an annotator that barely learns them."""
    monkeypatch.setattr(learning, "STEPS", 10)
    monkeypatch.setattr(measuring, "_CALIBRATION_CLIPS", 20)
    words = {"bat": "b 'a t", "pat": "p 'a t", "beat": "b 'i: t", "pete": "p 'i: t"}
    spoken = espeak.speak([word.split() for word in words.values()] * 6)
    Path("words").mkdir()
    for number, (word, utterance) in enumerate(zip(list(words) * 6, spoken, strict=True)):
        soundfile.write(
            f"words/{word}_{number:02d}.wav", resample(utterance.audio, espeak.SAMPLE_RATE, 8000), 8000
        )
    save("lexicon.csv", *blocks("own-recordings.md", "csv"))
    save("stops.yaml", *blocks("own-recordings.md", "yaml"))


@pytest.mark.usefixtures("_recordings")
def test_my_own_recordings(capsys):
    check, train, generate, annotate = commands("own-recordings.md")
    follow(check)
    follow(train, *SHORTER, "probe.codes.samples=40", "probe.layers.sets=2")
    assert "not testable" not in capsys.readouterr().out
    tables = load_analysis("stops")
    assert "replication" not in tables
    named = ["code_analysable", "code_word_information", "code_word_information_shuffled"]
    assert (
        tables["measures"].set_index("measure").loc[named, ["estimate", "low", "high"]].notna().all(axis=None)
    )
    assert {"word", "label_voiced_onset", "label_high_vowel"} < set(tables["code_information"]["outcome"])
    assert {"code_words", "layers"} <= {path.stem for path in Path("multirun").glob("sweeps/*/*/figures/*")}

    follow(generate)
    codes = pd.read_csv("third_code/latents.csv")[["z0", "z1", "z2", "z3"]]
    assert codes.to_numpy().tolist() == [[0, 0, 5, 0]] * 20
    follow(annotate)
    assert pd.read_csv("labels.csv")[["voiced_onset", "high_vowel"]].shape == (20, 2)


@pytest.mark.usefixtures("_recordings")
def test_every_probe_accepts_a_converted_checkpoint(monkeypatch):
    variables = dict(np.load(CHECKOUT / "tests/models/tensorflow/reference.npz"))
    monkeypatch.setattr(
        convert, "read_variables", lambda _: {n: v for n, v in variables.items() if convert.is_needed(n)}
    )
    save("train/model.ckpt-700.index", "")
    convert.main(Path("train"), Path("multirun"), None, "published", None)
    sizes = [
        f"probe.{name}.samples=40" for name in ("innovation", "progression", "latents", "harmony", "codes")
    ]
    heard = ["annotator.corpus=words", "annotator.lexicon=lexicon.csv", "annotator.language=stops.yaml"]
    follow(["probe", "run=published", "probe=speech,codes,layers", "logger=none", *sizes, *heard])
    measures = load_analysis("probe")["measures"].set_index("measure")
    assert measures.loc["analysable", "n"] == 40
    assert measures.loc["layer_amplitude_conv4", "n"] == 20
    assert "no code" in measures.loc["code_word_information", "reason"]
    follow(["report", "multirun"])


def test_my_own_probe_and_model(tmp_path, monkeypatch):
    page = "own-probe-or-model.md"
    save("my_study.py", *blocks(page, "python"))
    for name, text in zip(("probe/duration", "model/signgan"), blocks(page, "yaml"), strict=True):
        save(f"my_conf/{name}.yaml", text)
    monkeypatch.syspath_prepend(tmp_path)
    train, generate = commands(page)
    follow(train, *SHORTER, "data.sample_rate=3000", "data.length=2048")
    measures = load_analysis("harmony_smoke")["measures"]
    assert list(measures["measure"]) == ["seconds_of_sound"] * 2
    assert (measures["low"] < measures["high"]).all()

    del sys.modules["my_study"]
    (run,) = Path("multirun/runs").glob("signgan-*")
    assert main(["generate", run.name, "--n", "1", "--out", "refused"]) == 1
    # What `pip install -e .` records.
    points = tomllib.loads(*blocks(page, "toml"))["project"]["entry-points"]["phonoprobe"]
    save("my_study-1.dist-info/METADATA", "Name: my-study\nVersion: 1\n")
    save("my_study-1.dist-info/entry_points.txt", "[phonoprobe]\n" + "".join(map(" = ".join, points.items())))
    follow(generate, run="signgan-*")
    assert pd.read_csv("signs/latents.csv", index_col="file").abs().eq(1).all(axis=None)


@pytest.mark.parametrize("method", [StoredRun.probe, StoredRun.snapshot, StoredRun.model])
def test_a_notebook_can_show_a_signature(method):
    assert "step" in inspect.signature(method).parameters


def test_from_a_notebook():
    (train,) = commands("notebooks.md")
    follow([*train[:-1], "epochs=2", "trainer.workers=1", "logger=none"])
    names = {}
    for cell in blocks("notebooks.md", "python"):
        exec(cell, names)
    assert names["losses"].shape == (2, 3)
    assert list(names["right"].index) == [0, 1, 2]
    assert "verdict" in names["replication"]
    stored = [
        pd.read_csv(path) for path in sorted(Path("multirun").glob("runs/*/*/probes/*/*/attention.csv"))
    ]
    pd.testing.assert_frame_equal(names["attention"], pd.concat(stored, ignore_index=True))

    run = load_run(f"{list_runs()['run'][0]}/seed-01")
    assert run.snapshot().seed == 1
    with pytest.raises(UserError, match="Did you mean 'attention'"):
        run.table("atention")
    with pytest.raises(UserError, match="only of 2"):
        run.model(step=1)
