import fractions
import json
import signal

import pandas as pd
import pytest
import torch

from phonoprobe.app.cli import main
from phonoprobe.runs.run import Run
from support import kill_once, same_weights, start_training, stored_run


@pytest.fixture
def tiny(train, language):
    return lambda *overrides, **expected: train(f"data.path={language}", "probe=none", *overrides, **expected)


def test_after_kill_9_the_same_command_ends_as_if_uninterrupted(tiny, language, root, tmp_path, capsys):
    overrides = ["seed=range(0,7)", "epochs=30", "trainer.checkpoint_every=1", "trainer.workers=2"]
    process = start_training(f"root={root}", f"data.path={language}", *overrides)
    kill_once(process, lambda: any(root.glob("runs/*/seed-02/resume.ckpt")))
    main(["ls", "--root", str(root)])
    assert "interrupted" in capsys.readouterr().out

    tiny(*overrides)
    tiny(*overrides, f"root={tmp_path / 'whole'}")
    for seed in range(7):
        resumed, whole = stored_run(root, seed), stored_run(tmp_path / "whole", seed)
        assert [row["step"] for row in resumed.metrics()] == list(range(1, 31))
        assert resumed.metrics()[-1]["loss"] == pytest.approx(whole.metrics()[-1]["loss"], abs=1e-3)


@pytest.mark.parametrize("fatal_write", range(1, 12))
def test_dying_at_any_write_loses_nothing(tiny, root, tmp_path, monkeypatch, fatal_write):
    overrides = ["epochs=4", "trainer.checkpoint_every=2"]
    writes = iter(range(1, 100))

    def die_at_the_fatal_write(_descriptor):
        if next(writes) == fatal_write:
            raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", die_at_the_fatal_write)
        tiny(*overrides, status=1)
    for metrics in root.glob("runs/*/*/metrics.jsonl"):
        metrics.write_text(metrics.read_text() + '{"step": 5, "lo' * (fatal_write < 11))
    tiny(*overrides)
    tiny(*overrides, f"root={tmp_path / 'whole'}")
    resumed, whole = stored_run(root), stored_run(tmp_path / "whole")
    assert (resumed.status, resumed.metrics()) == ("finished", whole.metrics())
    assert same_weights(resumed, whole, 4)


def test_a_finished_run_is_left_alone(tiny, root):
    def files():
        return {path: path.stat().st_mtime_ns for path in root.glob("runs/**/*.*") if path.suffix != ".lock"}

    tiny("epochs=2", "probe=gestures")
    before = files()
    tiny("epochs=2", "probe=gestures")
    assert files() == before


def test_a_shorter_request_gets_exactly_that_length(tiny, root, tmp_path):
    tiny("epochs=5")
    longer = stored_run(root).resume_path.read_bytes()
    sweep = tiny("epochs=2")
    tiny("epochs=2", f"root={tmp_path / 'short'}")
    short = stored_run(tmp_path / "short")
    assert same_weights(stored_run(root), short, 2)
    loss = pd.read_csv(sweep / "analysis/replication.csv")["obtained"][0]
    assert loss == pytest.approx(short.metrics()[-1]["loss"])
    assert stored_run(root).resume_path.read_bytes() == longer
    assert len(stored_run(root).metrics()) == 5


def test_resume_continues_a_run_of_other_code(tiny, train, root, tmp_path):
    tiny("epochs=2", "seed=3,4", "model.hidden_size=5")
    older = stored_run(root).path.parent.rename(root / "runs" / "gestnet-older")
    train("resume=gestnet-older", "epochs=4")
    tiny("epochs=4", "seed=3,4", "model.hidden_size=5", f"root={tmp_path / 'whole'}")
    assert same_weights(Run.of_seed(older, 4), stored_run(tmp_path / "whole", 4), 4)


def test_resume_refuses_other_settings_and_other_data(tiny, train, root, language, capsys):
    tiny("epochs=1")
    resume = f"resume={stored_run(root).path}"
    train(resume, "optimizer.lr=0.1", status=1)
    assert "optimizer.lr cannot be set" in capsys.readouterr().err
    language.write_text(language.read_text().replace("16", "15"))
    train(resume, status=1)
    assert "the data differ" in capsys.readouterr().err


def test_a_checkpoint_with_objects_or_cut_short_is_named(tiny, root, capsys):
    tiny("epochs=1")
    path = stored_run(root).resume_path
    path.write_bytes(path.read_bytes()[:1000])
    tiny("epochs=2", status=1)
    torch.save({"format": 1, "step": fractions.Fraction(1)}, path)
    tiny("epochs=2", status=1)
    assert capsys.readouterr().err.count("resume.ckpt is damaged") == 2


def test_a_run_has_one_trainer_at_a_time(tiny, root, capsys):
    tiny("epochs=1")
    with stored_run(root).locked():
        tiny("epochs=2", status=1)
    assert "another process is training" in capsys.readouterr().err


def test_a_newer_format_is_refused(tiny, root, capsys):
    tiny("epochs=1")
    record = stored_run(root).path / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 99}))
    tiny("epochs=2", status=1)
    assert "upgrade phonoprobe" in capsys.readouterr().err


def test_ctrl_c_has_its_own_status_and_still_works_afterwards(tiny, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    handler = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr("phonoprobe.training.gestures.WordByWord._measure", interrupt)
    tiny("epochs=2", status=130)
    assert signal.getsignal(signal.SIGINT) is handler
