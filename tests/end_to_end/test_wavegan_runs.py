import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch

from phonoprobe.app.cli import main
from phonoprobe.models.snapshot import Snapshot
from support import kill_once, same_weights, start_training, stored_run

TINY = [
    "+experiment=harmony_smoke",
    "probe=none",
    "model.width=2",
    "data.sample_rate=3000",
    "data.length=2048",
    "trainer.accelerator=cpu",
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    assert main(["train", *TINY, f"root={root}", "steps=12"]) == 0
    return stored_run(root)


def generate(run, out, *options, status=0):
    assert main(["generate", str(run.path), "--out", str(out), *options]) == status
    return sorted(out.glob("*.wav"))


def test_a_run_stores_losses_previews_and_their_mirror(trained):
    assert trained.snapshot_steps() == [10, 12]
    assert {"step", "wasserstein", "penalty", "critic_loss", "generator_loss"} <= set(trained.metrics()[-1])
    clips = sorted(trained.samples_path(12).glob("*.wav"))
    with soundfile.SoundFile(clips[0]) as first:
        assert (len(clips), first.samplerate, first.frames) == (8, 3000, 2048)
        assert "synthetic" in first.comment
    assert len(list(trained.path.glob("wandb/offline-*/files/media/audio/*"))) == 16
    assert len(list(trained.path.glob("wandb/offline-*/files/media/images/*"))) == 2
    (report,) = trained.path.parents[2].glob("sweeps/*/*/report.html")
    assert "synthetic" in report.read_text()


def test_after_kill_9_a_run_ends_bit_for_bit_the_same(train, root, tmp_path):
    process = start_training(*TINY, f"root={root}", "steps=60", "logger=none")
    kill_once(process, lambda: any(root.glob("runs/*/*/resume.ckpt")))
    assert stored_run(root).status == "interrupted"
    train(*TINY, "steps=60")
    train(*TINY, "steps=60", f"root={tmp_path / 'whole'}")
    assert same_weights(stored_run(root), stored_run(tmp_path / "whole"), 60)
    assert stored_run(root).metrics() == stored_run(tmp_path / "whole").metrics()


@pytest.mark.parametrize(
    "setting", ["trainer.precision=bf16-mixed", "data.batch_size=1", "model.phase_shuffle=0"]
)
def test_seeds_train_apart_on_a_corpus_smaller_than_a_batch(train, root, tmp_path, setting):
    soundfile.write(tmp_path / "only.flac", np.sin(np.arange(900)), 8000)
    train(*TINY, f"data.path={tmp_path}", "steps=2", "seed=0,1", setting)
    assert not same_weights(stored_run(root, 0), stored_run(root, 1), 2)


@pytest.mark.parametrize(
    "corpus",
    ["digits", "akan data.tier=words", "audio_formats data.too_long=crop", "textgrids data.tier=word"],
)
def test_real_corpora_train(train, root, shared_data, corpus):
    folder, *overrides = corpus.split()
    train(
        "+experiment=harmony_smoke", "probe=none", "steps=1", f"data.path={shared_data / folder}", *overrides
    )
    assert stored_run(root).status == "finished"


def test_nan_stops_the_run_with_the_cause(train, root, capsys):
    train(*TINY, "optimizer.lr=1e30", status=1)
    assert "infinite or NaN at step 1. A lower optimizer.lr" in capsys.readouterr().err
    assert stored_run(root).snapshot_steps() == []


@pytest.mark.parametrize(("audio", "warning"), [(0.001, "fallen silent"), (0.5, "collapsed")])
def test_silence_and_collapse_are_warned_of(train, monkeypatch, capsys, audio, warning):
    monkeypatch.setattr("phonoprobe.training.previews.PATIENCE", 3)
    monkeypatch.setattr(torch.Tensor, "tanh", lambda frames: 0 * frames + audio)
    train(*TINY, "steps=4")
    assert capsys.readouterr().err.count(warning) == 1


def test_disk_use_is_stated_and_holds(train, root, capsys, monkeypatch):
    train(*TINY, "model.width=16", "steps=11", "logger=wandb")
    stated = float(capsys.readouterr().err.partition("Disk: up to ")[2].split()[0]) * 1e6
    assert stated / 3 < sum(path.lstat().st_size for path in stored_run(root).path.rglob("*")) < stated
    usage = shutil.disk_usage(root)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    train(*TINY, status=1)
    assert "of disk are free" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("data.length=3000", "multiple of 1024"),
        ("data.length=1024", "Set data.length=2048"),
        ("epochs=3", "set steps= only"),
        ("model.width=0", "model.width"),
        ("model.phase_shuffle=8", "less than 8"),
        ("recipe.critic_updates=0", "recipe.critic_updates"),
        ("data.too_long=cut", "'refuse', 'skip' or 'crop'"),
        ("probe=attention", "does not fit WaveGAN"),
        ("trainer.backend=compiled", "this model has auto, direct"),
    ],
)
def test_mistakes_are_caught_before_training(train, root, capsys, mistake, cause):
    train(*TINY, mistake, status=1)
    assert cause in capsys.readouterr().err
    assert not root.exists()


def test_generated_files_depend_only_on_weights_and_seed(trained, tmp_path):
    many = generate(trained, tmp_path / "many", "--n", "70")
    few = generate(trained, tmp_path / "few", "--n", "3")
    assert len(many) == 70
    assert [path.read_bytes() for path in few] == [path.read_bytes() for path in many[:3]]
    for name, options in (("seed", ["--seed", "1"]), ("step", ["--step", "10"])):
        (other,) = generate(trained, tmp_path / name, "--n", "1", *options)
        assert not np.array_equal(soundfile.read(other)[0], soundfile.read(few[0])[0])


def test_the_table_holds_the_latent_vector_behind_each_file(trained, tmp_path):
    generate(trained, tmp_path, "--n", "66", "--set", "z16=-4.5", "--set", "z99=2")
    table = pd.read_csv(tmp_path / "latents.csv", index_col="file")
    assert list(table.columns) == [f"z{place}" for place in range(100)]
    assert (set(table["z16"]), set(table["z99"]), table["z17"].nunique()) == ({-4.5}, {2}, 66)
    expected = (
        Snapshot.load(trained.snapshot_path(12)).model().generator(torch.tensor(table.to_numpy()).float())
    )
    np.testing.assert_allclose(
        [soundfile.read(tmp_path / name)[0] for name in table.index], expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--step 11", "only of 10, 12"),
        ("--set z100=1", "z0 to z99"),
        ("--set z1=nan", "z0 to"),
        ("--n 0", "from 1 to"),
    ],
)
def test_generate_explains_mistakes(trained, tmp_path, capsys, options, cause):
    assert not generate(trained, tmp_path / "out", "--n", "1", *options.split(), status=1)
    assert cause in capsys.readouterr().err


def test_generate_overwrites_nothing(trained, tmp_path):
    (tmp_path / "000000.wav").write_text("mine")
    generate(trained, tmp_path, "--n", "1", status=1)
    assert (tmp_path / "000000.wav").read_text() == "mine"


def test_outputs_in_a_users_voice_are_not_given_to_the_built_in_annotator(train, root, tmp_path, capsys):
    soundfile.write(tmp_path / "only.wav", np.sin(np.arange(900)), 8000)
    train(*TINY, f"data.path={tmp_path / 'only.wav'}", "steps=1")
    generate(stored_run(root), tmp_path / "out", "--n", "1")
    assert main(["annotate", str(tmp_path / "out"), "--out", str(tmp_path / "labels.csv")]) == 1
    assert "give --corpus" in capsys.readouterr().err


def test_a_snapshot_made_anew_does_not_inherit_the_old_ones_outputs(train, root):
    train(*TINY, "steps=2")
    run = stored_run(root)
    run.outputs_path(2).mkdir(parents=True)
    (run.outputs_path(2) / "random.csv").write_text("labels")
    run.snapshot_path(2).unlink()
    train(*TINY, "steps=2")
    assert not run.outputs_path(2).exists()
    assert [path.read_text() for path in run.path.glob("outputs/*/random.csv")] == ["labels"]
