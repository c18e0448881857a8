"""What `phonoprobe report` accepts, and what it refuses to read."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from phonoprobe.app.report_sources import find_entries
from phonoprobe.report import summary
from phonoprobe.report.entries import tell_apart
from phonoprobe.runs.sweep import stored_sweeps
from speech_sweep import make_speech_sweep


@pytest.fixture
def copied(gestnet_root, root):
    return shutil.copytree(gestnet_root, root)


def mean_losses(paths, root):
    entries = find_entries(paths, root)
    tell_apart(entries)
    return {entry.title: entry.tables["replication"]["obtained"].iloc[0] for entry in entries}


def test_every_way_to_name_runs_gives_the_same_results_once(copied, tmp_path):
    (sweep,) = stored_sweeps(copied)
    expected = mean_losses([sweep.path], tmp_path)
    assert list(expected) == ["optimizer.lr=0.01", "optimizer.lr=0.002"]
    folders = [condition.folder for condition in sweep.conditions]
    names = [folder.relative_to(folder.parent) for folder in folders]
    for paths in ([copied], [sweep.path.relative_to(copied / "sweeps")], folders, names, [copied, *names]):
        assert mean_losses(paths, copied) == expected

    shutil.rmtree(copied / "sweeps")
    files = sorted(copied.rglob("*"))
    afresh = {f"default {label}": pytest.approx(loss) for label, loss in expected.items()}
    assert mean_losses(folders, copied) == mean_losses([copied], copied) == afresh
    assert sorted(copied.rglob("*")) == files
    seed = sweep.conditions[0].runs[1]
    assert mean_losses([seed.path], copied) == {"default": pytest.approx(seed.metrics()[-1]["loss"])}


def test_lengths_are_not_pooled_and_a_root_drops_what_a_larger_sweep_holds(train, language, root):
    train(f"data.path={language}", "seed=0,1", "epochs=1")
    train(f"data.path={language}", "seed=1", "epochs=2")
    entries = find_entries(list(root.glob("runs/*")), root)
    tell_apart(entries)
    assert {entry.title: entry.finished_seeds for entry in entries} == {
        "default epochs=1": [0],
        "default epochs=2": [1],
    }
    train(f"data.path={language}", "seed=0,1", "epochs=2")
    shown = [(entry.condition.step, entry.finished_seeds) for entry in find_entries([root], root)]
    assert shown == [(1, [0, 1]), (2, [0, 1])]


def test_mistakes_are_named(copied, report, capsys):
    assert not report(copied, "no-such-run", status=1).exists()
    assert "no run, sweep or root at 'no-such-run'" in capsys.readouterr().err
    table = max(copied.glob("runs/*/seed-02/probes/*/*/attention.csv"))
    table.write_text("".join(table.read_text(encoding="utf-8").splitlines(True)[:-1]), encoding="utf-8")
    report(copied, status=1)
    assert f"{table} is damaged" in capsys.readouterr().err


def test_a_table_that_a_spreadsheet_saved_again_is_not_believed(copied):
    before = mean_losses([copied], copied)
    (table,) = copied.glob("sweeps/*/*/analysis/replication.csv")
    pd.read_csv(table).round(1).to_csv(table, sep=";", decimal=",", index=False)
    assert sorted(mean_losses([copied], copied).values()) == pytest.approx(sorted(before.values()))


def test_labels_that_the_analysis_has_not_seen_are_mentioned(copied, report, capsys):
    (sweep,) = stored_sweeps(copied)
    labels = sweep.conditions[0].runs[0].outputs_path(4) / "random/labels"
    labels.mkdir(parents=True)
    (labels / "import-1.json").write_text("{}")
    assert "latest labels" in report(copied).read_text(encoding="utf-8")
    assert f"phonoprobe analyze {sweep.name}" in capsys.readouterr().out


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_audio_outside_a_run_is_not_embedded(root, report, way, capsys):
    sweep = make_speech_sweep(root, seeds=[0], steps=[10], outputs=1)
    own = root / "runs/wavegan-0/seed-00/samples/step-000010/000000.wav"
    private = shutil.copy(own, root / "private.wav")
    table = pd.read_csv(sweep.path / "analysis/progression.csv")
    own.unlink()
    if way == "link":
        own.symlink_to(private)
    else:
        table["file"] = str(private) if way == "absolute" else "../../../private.wav"
    table = table.assign(figure="repair", row=0, title="", transcription="a")
    for name in ("progression", "examples"):
        table.to_csv(sweep.path / f"analysis/{name}.csv", index=False)
    page = report(root).read_text(encoding="utf-8")
    assert "breaks a rule" not in page  # the caption of that figure
    details = re.search('id="details">(.*?)</script>', page)[1]
    assert list(json.loads(details)[0]["clips"]) == ["exact", "interpolation"]
    assert "not in its run's folder" in capsys.readouterr().out


def test_tables_outside_a_run_are_not_read(copied, report, capsys):
    (sweep,) = stored_sweeps(copied)
    condition = sweep.conditions[0]
    result = condition.probes["attention"]
    shutil.copytree(condition.runs[0].path / "probes" / result, copied / "elsewhere")
    record = sweep.path / "sweep.json"
    record.write_text(record.read_text().replace(result, "../../../../elsewhere"))
    report(copied, status=1)
    assert "leads out of" in capsys.readouterr().err
    shutil.rmtree(sweep.path / "analysis")
    report(sweep.path, status=1)
    assert "leads out of" in capsys.readouterr().err


def test_a_report_needs_no_torch(gestnet_root, tmp_path):
    code = "import sys; from phonoprobe.app.cli import main; print(main(), 'torch' in sys.modules)"
    seed = min(gestnet_root.glob("runs/*/seed-00"))
    printed = subprocess.check_output([sys.executable, "-c", code, "report", seed], cwd=tmp_path, text=True)
    assert printed.endswith("0 False\n")
    assert (tmp_path / "report.html").exists()


def test_the_terminal_shows_measures_with_or_without_claims(root):
    make_speech_sweep(root, seeds=[0], steps=[10])
    (entry,) = find_entries([root], root)
    assert "analysable" in summary.as_text(entry.tables)
    del entry.tables["replication"]
    assert summary.as_text(entry.tables).splitlines() == [
        "measure   estimate  95% interval  n  note",
        "own_rate  0.25      0.2 to 0.3    9  ɛ̃ʃ",
    ]
