"""Offline runs, read back with W&B's own reader. Nothing here reaches a server."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from phonoprobe.app.cli import main
from phonoprobe.tracking.gestures import attention_map, mean_attention
from support import stored_run

SIZE = "+probe.size._target_=echoing.Size"


@pytest.fixture
def tiny(train, language):
    return lambda *overrides: train(f"data.path={language}", "logger=wandb", *overrides)


def segment(folder):
    (only,) = folder.glob("wandb/offline-run-*/*.wandb")
    return only


def read(folder, command, *options):
    """`wandb leet`, without the second that Python takes to start it."""
    from wandb.util import get_core_path  # not before phonoprobe has switched error reporting off

    file = ["--run-file", segment(folder), folder / "wandb"] if command == "inspect" else [segment(folder)]
    return subprocess.check_output([get_core_path(), "leet", command, "--no-observability", *options, *file])


def summary(folder):
    return json.loads(read(folder, "summary"))


def series(folder, key):
    """A metric's points, on the axis that W&B would draw it against."""
    history = json.loads(read(folder, "history", "--keys", key))
    axis = history["axes"][key]
    return axis, [(row[axis], row[key]) for row in history["rows"]]


def logged_table(folder, name):
    (path,) = segment(folder).parent.glob(f"files/media/table/{name}_*.table.json")
    return pd.DataFrame(**json.loads(path.read_text(encoding="utf-8")))


def test_each_seed_is_a_run_and_the_analysis_one_more(tiny, root):
    sweep = tiny("epochs=1", "seed=0,1", "logger.project=vowels")
    for seed in (0, 1):
        run = stored_run(root, seed)
        logged = summary(run.path)
        assert (logged["run_id"], logged["project"], logged["state"]) == (
            run.record["wandb_id"],
            "vowels",
            "finished",
        )
        assert logged["tags"] == ["gestures", "default", "gestnet"]
        assert logged["summary"]["attention/map"]["_type"] == "image-file"
        records = map(json.loads, read(run.path, "inspect", "--json").splitlines())
        opened = next(record for record in records if record["type"] == "run")
        assert (opened["run"]["run_group"], opened["run"]["job_type"]) == (run.path.parent.name, "train")
        assert logged["config"]["seed"] == seed
        for key, table, column in (
            ("attention/high_v2", "effect_by_seed", "points_1_to_5"),
            ("trajectories/harmony_learned", "harmony_by_seed", "harmony_learned"),
        ):
            analysed = pd.read_csv(sweep / f"analysis/{table}.csv")[column][seed]
            assert series(run.path, key) == ("checkpoint", [(1, pytest.approx(analysed))])
    stored, logged = (
        pd.read_csv(sweep / "analysis/replication.csv"),
        logged_table(sweep, "analysis/replication"),
    )
    pd.testing.assert_frame_equal(
        logged[["claim", "obtained", "verdict"]], stored[["claim", "obtained", "verdict"]]
    )
    assert summary(sweep)["summary"]["figures/attention"]["_type"] == "image-file"
    assert any(sweep.glob("wandb/artifacts/staging/*"))


def test_history_stays_whole_and_probes_stand_at_their_checkpoints(tiny, root):
    tiny("epochs=2", "trainer.snapshots=[1]", "probe=none", "logger.project=vowels")
    run = stored_run(root)
    tiny("epochs=4", "probe=none", SIZE, "logger.project=vowels")
    assert series(run.path, "size/size") == ("checkpoint", [(4, 4)])

    probe = ["probe", f"root={root}", f"run={run.path}", "probe=none", SIZE]
    assert main([*probe, "step=1,2"]) == 0
    assert series(run.path, "loss") == ("step", [(row["step"], row["loss"]) for row in run.metrics()])
    assert series(run.path, "size/size") == ("checkpoint", [(1, 1), (2, 2), (4, 4)])
    assert series(run.path, "size/size_high") == ("checkpoint", [(1, 2), (2, 3), (4, 5)])
    assert list(logged_table(run.path, "size/estimates_table")["reason"].dropna()) == ["no data"]
    assert (summary(run.path)["run_id"], summary(run.path)["project"]) == (run.record["wandb_id"], "vowels")

    before = segment(run.path).stat().st_mtime_ns
    assert main(probe) == 0
    assert segment(run.path).stat().st_mtime_ns == before
    assert main([*probe, "+probe.size.scale=10"]) == 0
    assert series(run.path, "size/size") == ("checkpoint", [(4, 40)])


def test_a_failure_is_told_once_and_stops_nothing(tiny, root, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr("wandb.init", lambda **_: 1 / 0)
        tiny("epochs=1", "seed=0,1,2", "probe=none")
    assert stored_run(root, 2).status == "finished"
    assert capsys.readouterr().err.count("W&B failed") == 2  # by the job, and by the analysis
    assert main(["wandb", "sync", "--root", str(root), "--dry-run"]) == 0
    assert series(stored_run(root, 2).path, "loss")[1] == [(1, stored_run(root, 2).metrics()[0]["loss"])]


def test_online_is_one_switch_that_no_stored_file_can_turn(tiny, root, monkeypatch):
    modes = []
    monkeypatch.setattr("wandb.init", lambda mode, **_: modes.append(mode) or 1 / 0)
    sweep = tiny("epochs=1", "probe=none", "logger.mode=online")
    assert set(modes) == {"online"}
    modes.clear()
    assert main(["analyze", str(sweep)]) == 0
    assert main(["train", f"root={root}", f"resume={stored_run(root).path}", "epochs=2"]) == 0
    assert set(modes) == {"offline"}


def test_sync_hands_over_what_is_whole_and_not_yet_sent(tiny, root, tmp_path, monkeypatch, capsys):
    tiny("epochs=1", "seed=0,1", "probe=none", SIZE)
    tiny("epochs=1", "seed=2", "probe=none", "logger=none")
    moved, handed = root.rename(tmp_path / "moved"), []
    sync = ["wandb", "sync", "--root", str(moved), "--entity", "lab"]

    def accept(command, **_):
        assert command[2:5] == ["wandb", "sync", "--entity=lab"]
        for folder in command[5:]:
            (file,) = folder.glob("*.wandb")
            assert str(root).encode() + b"/runs" not in file.read_bytes()
            file.with_suffix(".wandb.synced").touch()
            handed.append(folder.parents[1].name)

    monkeypatch.setattr("phonoprobe.tracking.sync.run_command", lambda *_, **__: None)
    assert main(sync) == 1
    assert "wandb login" in capsys.readouterr().err
    monkeypatch.setattr("phonoprobe.tracking.sync.run_command", accept)
    training = stored_run(moved, 1)
    training.update(status="training")
    with training.locked():
        assert main(sync) == 0
    assert main(sync) == main(sync) == 0
    assert handed[1:] == ["seed-00", "seed-01"] and (moved / "sweeps/default" / handed[0]).is_dir()


@pytest.mark.filterwarnings("ignore:Pydantic V1")
def test_every_panel_of_the_workspace_shows_something_that_is_logged(tiny, root, capsys):
    from phonoprobe.tracking.workspace import build_workspace

    sweep = tiny("epochs=1", "probe=gestural_harmony", SIZE)
    run = stored_run(root)
    workspace = build_workspace("gestures", [run], "lab", "phonoprobe")
    shown = {
        key
        for section in workspace.sections
        for panel in section.panels
        for key in getattr(panel, "y", None) or getattr(panel, "media_keys", None) or [panel.table_name]
    }
    assert {"loss", "size/size", "accuracy/all_words_right", "attention/map", "analysis/replication"} <= shown
    assert shown <= {*summary(run.path)["summary"], *summary(sweep)["summary"]}
    runs = workspace._to_model().spec.section.run_sets[0]  # as it would be sent
    assert [(key.section, key.name) for key in runs.grouping] == [("run", "group")]
    assert "gestures" in runs.model_dump_json()
    command = ["--entity", "lab", "--root", str(root), "--dry-run"]
    assert (
        main(["wandb", "workspace", "gestures", *command]),
        main(["wandb", "workspace", "speech", *command]),
    ) == (0, 1)


def test_the_attention_map_is_dark_where_attention_is(tmp_path):
    (tmp_path / "words.csv").write_text("word,shape,trigger\nnan,VCV,1\nab,VCV,0\n")
    rows = [
        (word, time, position, float((word, time, position) == ("nan", 2, 3)))
        for word in ("nan", "ab")
        for time in (1, 2)
        for position in (1, 2, 3)
    ]
    pd.DataFrame(rows, columns=["word", "time", "position", "attention"]).to_csv(tmp_path / "attention.csv")
    picture = np.array(attention_map(mean_attention(tmp_path)))
    cells = picture.reshape(8, 20, 3, 20).max(axis=(1, 3))  # a title and three positions, twice
    assert np.argwhere(cells < 255).tolist() == [[7, 2]]
