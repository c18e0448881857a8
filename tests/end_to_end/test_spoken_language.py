import pandas as pd

from manual import blocks
from phonoprobe.annotation import learning, measuring, voices
from phonoprobe.app.cli import main
from phonoprobe.app.notebook import load_analysis
from support import stored_run


def test_a_snapshot_carries_its_language(train, root, tmp_path, monkeypatch, capsys):
    # An annotator that barely learns.
    monkeypatch.setattr(learning, "STEPS", 10)
    monkeypatch.setattr(measuring, "_CALIBRATION_CLIPS", 20)
    synthesise = voices.synthesise
    monkeypatch.setattr(
        voices, "synthesise", lambda language, words, *rest: synthesise(language, words[:100], *rest)
    )
    file, outputs = tmp_path / "own.yaml", tmp_path / "outputs"
    file.write_text(*blocks("spoken-languages.md", "yaml"), encoding="utf-8")
    train("+experiment=suffix_harmony", f"data.path={file}", "steps=1", "model.width=1", "probe=none")
    assert "12 clips of an artificial language in synthetic speech" in capsys.readouterr().out
    file.unlink()

    run = stored_run(root).path
    sizes = ["probe.harmony.samples=20", "probe.innovation.samples=20"]
    assert (
        main(["probe", f"run={run}", f"root={root}", "probe=innovation,harmony", "logger=none", *sizes]) == 0
    )
    tables = load_analysis("probe", root)
    assert "replication" not in tables
    assert {"analysable", "harmony_rate", "local_errors"} <= set(tables["measures"]["measure"])
    assert "suffixed" in pd.read_csv(run / "outputs/step-000001/random.csv")

    assert main(["generate", str(run), "--n", "2", "--out", str(outputs)]) == 0
    annotate = ["annotate", str(outputs), "--out", str(tmp_path / "labels.csv")]
    assert main(annotate) == 0
    assert {"suffixed", "root_front", "local_error"} <= set(pd.read_csv(tmp_path / "labels.csv"))
    (outputs / "language.yaml").unlink()
    assert main(annotate) == 1
    assert "give --language" in capsys.readouterr().err
