"""A root that was copied in part, a disk that fills, and two commands at once."""

import errno
import shutil

import pandas as pd
import pytest

from phonoprobe.app.cli import main
from phonoprobe.app.notebook import load_analysis, load_run
from phonoprobe.errors import UserError
from phonoprobe.files.destinations import new_folder
from phonoprobe.models.snapshot import load_tensors
from phonoprobe.runs.sweep import Sweep
from support import CHECKOUT, stored_run


@pytest.fixture
def sweep(train, language):
    return train(f"data.path={language}", "seed=0,1,2", "epochs=4")


def cut_at_a_line(path):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: len(lines) // 2]))


@pytest.mark.parametrize("damage", [cut_at_a_line, lambda path: path.unlink()])
def test_a_probes_damaged_table_is_made_again_and_never_analysed(sweep, root, damage):
    before = (sweep / "analysis/table_3.csv").read_bytes()
    run = stored_run(root, 1)
    damage(next(run.path.glob("probes/*/*/attention.csv")))
    with pytest.raises(UserError, match="damaged"):
        load_run(run.path.parent).table("attention")
    assert main(["analyze", str(sweep)]) == 0
    assert (sweep / "analysis/table_3.csv").read_bytes() == before


def test_an_earlier_epochs_loss_never_stands_for_the_last(sweep, train, root):
    cut_at_a_line(stored_run(root, 1).path / "metrics.jsonl")
    assert main(["analyze", str(sweep)]) == 0
    loss = pd.read_csv(sweep / "analysis/replication.csv").iloc[0]
    others = [stored_run(root, seed).metrics()[-1]["loss"] for seed in (0, 2)]
    assert (loss["n"], loss["obtained"]) == (2, pytest.approx(sum(others) / 2))
    train(f"resume={stored_run(root).path.parent}", "epochs=5")
    assert [row["step"] for row in stored_run(root, 1).metrics()] == [1, 2, 5]


def test_an_analysis_cut_short_is_no_analysis(sweep):
    cut_at_a_line(sweep / "analysis/replication.csv")
    with pytest.raises(UserError, match="no analysed sweep"):
        load_analysis(sweep)
    assert main(["report", str(sweep), "--out", str(sweep / "again.html")]) == 0
    assert "harmony_learned_raised" in (sweep / "again.html").read_text(encoding="utf-8")


def test_analysing_again_drops_outdated_tables_and_keeps_the_users(sweep, root):
    (sweep / "analysis/mine.csv").write_text("a\n1\n")
    for seed in (1, 2):
        shutil.rmtree(stored_run(root, seed).path)
    assert main(["analyze", str(sweep)]) == 1
    assert not (sweep / "analysis/table_3.csv").exists()
    assert (sweep / "analysis/mine.csv").exists()
    assert "mine" not in load_analysis(sweep)


def test_one_wrong_bit_in_a_checkpoint_is_noticed(sweep, train, root, capsys):
    run = stored_run(root)
    content = bytearray(run.resume_path.read_bytes())
    weights = load_tensors(run.resume_path)["weights"]["embedding"]
    content[content.index(weights.numpy().tobytes())] ^= 1
    run.resume_path.write_bytes(content)
    train(f"resume={run.path}", "epochs=5", status=1)
    assert "resume.ckpt is damaged" in capsys.readouterr().err


def test_a_record_that_lacks_a_key_is_named(sweep, root, capsys):
    (stored_run(root).path / "run.json").write_text('{"format": 1}')
    assert main(["ls", "--root", str(root)]) == 0
    assert main(["analyze", str(sweep)]) == 1
    printed = capsys.readouterr()
    assert "1 unreadable" in printed.out
    assert "run.json is damaged" in printed.err


def test_a_full_disk_leaves_the_last_analysis_whole(sweep, monkeypatch, capsys):
    before, writes = {path: path.read_bytes() for path in sweep.glob("analysis/*")}, iter(range(3))

    def fill_up(_descriptor):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_up)
    assert main(["analyze", str(sweep)]) == 1
    assert capsys.readouterr().err.endswith(f"{sweep / 'analysis'}: no space left on device\n")
    assert {path: path.read_bytes() for path in sweep.glob("analysis/*")} == before
    assert Sweep.load(sweep).analysed


@pytest.mark.parametrize("existing", [False, True])
def test_an_interrupted_generate_leaves_room_for_the_same_command(tmp_path, monkeypatch, existing):
    out, written = tmp_path / "out", iter(range(2))
    if existing:
        out.mkdir()
    command = [
        "generate",
        "wavegan-e9759ea1f815",
        f"--root={CHECKOUT}/tests/format_1/root",
        "--n=3",
        f"--out={out}",
    ]

    def interrupt(path, *_):
        path.touch()
        if next(written):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("phonoprobe.corpora.audio.write_wav", interrupt)
        assert main(command) == 130
    assert not any(tmp_path.rglob("*.wav"))
    assert main(command) == 0
    assert len(list(out.iterdir())) == 4


@pytest.mark.parametrize("existing", [False, True])
def test_two_commands_never_mix_their_files_in_one_folder(tmp_path, existing):
    out = tmp_path if existing else tmp_path / "out"
    with pytest.raises(UserError, match="not an empty folder"), new_folder(out, "slow") as slow:
        (slow / "slow").touch()
        with new_folder(out, "quick") as quick:
            (quick / "quick").touch()
    assert [path.name for path in out.iterdir()] == ["quick"]


def test_a_link_in_a_strangers_run_deletes_nothing(sweep, root, tmp_path):
    (mine := tmp_path / "wandb/offline-run-1").mkdir(parents=True)
    (stored_run(root).path / "wandb").symlink_to(mine.parent)
    assert main(["probe", f"root={root}", f"run={stored_run(root).path}"]) == 0
    assert mine.exists()
