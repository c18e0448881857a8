import shutil

import pandas as pd
import pytest
import torch

from phonoprobe.app.cli import main
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.runs.run import find_runs
from phonoprobe.runs.sweep import stored_sweeps
from support import CHECKOUT

GESTNET, WAVEGAN = "gestnet-def5c3caed21", "wavegan-e9759ea1f815"
TRAINED_WITH = {
    GESTNET: "data.path=tiny.yaml epochs=4 model.embedding_size=3 model.hidden_size=3 model.attention_size=3 "
    "trainer.backend=eager",
    WAVEGAN: "+experiment=harmony_smoke data.path=tones steps=4 model.width=1 model.latent_size=4 "
    "model.kernel_size=9 data.sample_rate=3000 data.length=1024 data.batch_size=2 trainer.accelerator=cpu",
}


@pytest.fixture(autouse=True)
def _old_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "tests/format_1", tmp_path, dirs_exist_ok=True))


def test_runs_and_sweeps_are_listed_reported_and_analysed_alike(root, capsys):
    gestures, speech, _ = stored_sweeps(root)
    before = pd.read_csv(gestures.path / "analysis/replication.csv", index_col="claim")["obtained"]
    assert main(["ls", "--root", "root"]) == main(["report", "root", "--out", "all.html"]) == 0
    assert "2 finished at step 2" in capsys.readouterr().out
    assert main(["analyze", str(gestures.path)]) == main(["analyze", str(speech.path)]) == 0
    after = pd.read_csv(gestures.path / "analysis/replication.csv", index_col="claim")["obtained"]
    pd.testing.assert_series_equal(after[before.index], before, rtol=1e-4, atol=1e-8)


def test_a_probe_sweep_is_whole_and_analysed_alike(root):
    sweep = stored_sweeps(root)[-1]
    assert sweep.recorded_tables and sweep.analysed
    assert all(result.record["sizes"] and result.is_current for result in sweep.conditions[0].results)
    before = pd.read_csv(sweep.path / "analysis/measures.csv", index_col="measure")["estimate"]
    assert main(["analyze", str(sweep.path)]) == 0
    after = pd.read_csv(sweep.path / "analysis/measures.csv", index_col="measure")["estimate"]
    pd.testing.assert_series_equal(after[before.index], before)


def test_runs_are_probed_without_their_data(root, tmp_path):
    old = pd.read_csv(next(root.glob("runs/*/seed-00/probes/*/*/attention.csv")))
    shutil.rmtree(root / "runs" / GESTNET / "seed-00/probes")
    assert main(["probe", "root=root", f"run={GESTNET}", "logger=none"]) == 0
    new = pd.read_csv(next(root.glob("runs/*/seed-00/probes/*/*/attention.csv")))
    pd.testing.assert_frame_equal(new[old.columns], old, atol=1e-6)
    assert main(["probe", "root=root", f"run={WAVEGAN}", "logger=none"]) == 0
    assert any(root.glob(f"runs/{WAVEGAN}/*/probes/*/step-000002/estimates.csv"))
    assert main(["generate", WAVEGAN, "--root", "root", "--n", "1", "--out", "generated"]) == 0


@pytest.mark.parametrize("name", TRAINED_WITH)
def test_a_resumed_run_ends_where_a_new_one_does(train, root, tmp_path, name):
    settings = TRAINED_WITH[name].split()
    train(f"resume={name}", *(text for text in settings if text.startswith(("data.path", "epochs", "steps"))))
    train(*settings, "probe=none", "root=new")
    (new,) = tmp_path.glob("new/runs/*/seed-00")
    runs = [find_runs(name, root)[0], *find_runs(new, root)]
    pd.testing.assert_frame_equal(*(pd.DataFrame(run.metrics()) for run in runs), rtol=1e-3, atol=1e-4)
    weights = [Snapshot.load(run.snapshot_path(4)).weights for run in runs]
    for one in weights:
        for part in ("attention_bias", "attention_query"):
            one.pop(part, None)  # early on, its gradient is mostly rounding error, which Adam blows up
    torch.testing.assert_close(*weights, rtol=1e-3, atol=2e-5)


def test_a_listeners_labels_count_beside_later_ones():
    assert main(["labels", "export", "labels.csv", "--out", "ear"]) == 0
    assert (
        main(["labels", "import", "ear/listen.TextGrid", "--into", "labels.csv", "--listener", "later"]) == 0
    )
    agreement = pd.read_csv("labels.agreement.csv").query("label == 'analysable' and first != 'model'")
    # The later listener left the model's three question marks; the earlier one had heard a word.
    assert agreement["agreement"].tolist() == pytest.approx([2 / 3], abs=0.01)
