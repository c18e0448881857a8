import json
import shutil

import pandas as pd
import pytest

from phonoprobe.app.cli import main
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Sweep
from support import stored_run

ECHO = [
    "+probe.echo._target_=echoing.Echo",
    "+probe.echo.annotator=${annotator}",
    "+probe.echo.stats=${stats.engine}",
]


@pytest.fixture
def trained(train, language, root):
    """Three seeds with snapshots of epochs 1 and 2, never probed, whose data are gone."""
    train(f"data.path={language}", "epochs=2", "seed=0,1,2", "trainer.snapshots=[1]", "probe=none")
    language.unlink()
    return stored_run(root).path.parent


@pytest.fixture
def probe(root):
    def run(*overrides, status=0):
        assert main(["probe", f"root={root}", "logger=none", *overrides]) == status
        return None if status else Sweep.load(max(root.glob("sweeps/probe/*")))

    return run


def probed(folder):
    return {
        (path.parents[2].name, path.parent.name.partition("-")[0], int(path.name[5:]))
        for path in folder.glob("*/probes/*/step-??????")
    }


def echoes(folder):
    return [json.loads(pd.read_csv(path)["heard"][0]) for path in folder.glob("*/probes/echo-*/*/echo.csv")]


def test_probing_afterwards_gives_the_analysis_that_training_would(train, probe, language, root, tmp_path):
    common = [f"data.path={language}", "epochs=2", "seed=0,1,2"]
    train(*common, f"root={tmp_path / 'at_once'}")
    train(*common, "probe=none")
    language.unlink()
    sweep = probe(f"run={stored_run(root).path.parent.name}")
    (expected,) = tmp_path.glob("at_once/sweeps/*/*/analysis/replication.csv")
    tables = [pd.read_csv(path) for path in (expected, sweep.path / "analysis/replication.csv")]
    pd.testing.assert_frame_equal(*(table.drop(columns="condition") for table in tables))
    assert (sweep.path / "report.html").exists()


def test_lists_of_steps_and_probes_make_one_analysis_and_are_not_redone(trained, probe):
    sweep = probe(f"run={trained}", "step=2,1", "probe=attention,trajectories", "seed=0,2", "-m")
    (condition,) = sweep.conditions
    assert (condition.seeds, condition.steps, list(condition.probes)) == (
        [0, 2],
        [1, 2],
        ["attention", "trajectories"],
    )
    assert probed(trained) == {
        (seed, name, step) for seed in ("seed-00", "seed-02") for name in condition.probes for step in (1, 2)
    }
    assert probe(f"run={trained}/seed-00,{trained}/seed-02", "step=all", "probe=attention").jobs == []


def test_runs_and_probe_settings_are_analysed_apart(trained, probe, tmp_path):
    imported = shutil.copytree(trained, tmp_path / "from elsewhere" / "gestnet-ɑ")
    norms = ["+probe.norms._target_=outside.WeightNorms", "+probe.norms.order=1,2"]
    sweep = probe(f"run={trained.name},{imported}", "probe=none", *norms)
    assert [condition.label for condition in sweep.conditions] == [
        f"{name} probe.norms.order={order}" for order in (1, 2) for name in (trained.name, imported.name)
    ]
    assert len(list(imported.glob("*/probes/norms-*/step-000002/norms.csv"))) == 6


def test_a_run_is_probed_while_it_trains_at_the_last_step_that_its_seeds_share(trained, probe, capsys):
    behind = Run.of_seed(trained, 1)
    behind.snapshot_path(2).unlink()
    behind.update(status="training", step=1)
    with behind.locked():
        assert probe(f"run={trained}", "probe=attention").conditions[0].steps == [1]
        assert probe(f"run={trained}", "probe=attention", "step=2").conditions[0].seeds == [0, 2]
    assert "lack of a snapshot of step 2: seed 1." in capsys.readouterr().err


def test_probes_get_the_runs_annotator_unless_another_is_named(train, probe, language, root, tmp_path):
    train(f"data.path={language}", "epochs=1", "probe=none", "annotator.lexicon=words.tsv", *ECHO)
    folder = stored_run(root).path.parent
    (stored,) = echoes(folder)
    assert stored["corpus"] == str(language) and stored["lexicon"].endswith("/words.tsv")
    assert probe(f"run={folder}", "probe=none", *ECHO).jobs == []
    probe(f"run={folder}", "probe=none", *ECHO, f"data.path={tmp_path}")
    assert stored | {"corpus": str(tmp_path)} in echoes(folder)
    train(f"resume={folder}", f"annotator.language={tmp_path}")
    assert stored | {"language": str(tmp_path)} in echoes(folder)


def test_a_result_that_labels_outdate_is_redone_before_any_analysis(trained, probe):
    sweep = probe(f"run={trained}", "probe=attention")
    imported = Run.of_seed(trained, 1).outputs_path(2) / "clips/labels/import-0001.json"
    imported.parent.mkdir(parents=True)
    imported.write_text("{}")
    assert [result.is_outdated for result in sweep.conditions[0].results] == [False, True, False]
    assert main(["analyze", str(sweep.path)]) == 0
    assert all(result.is_current for result in sweep.conditions[0].results)


def test_mistakes_get_one_line_and_store_nothing(trained, probe, root, capsys):
    run = f"run={trained}"
    mistakes = {
        (): "run=RUN",
        ("run=gestnet-0",): "no run at 'gestnet-0'",
        ("run=",): "no run at",
        (run, "step=3"): "no snapshot of step 3, only of 1, 2",
        (run, "step=first"): "or last, or all",
        (run, "seed=7"): "has no seed 7",
        (run, "probe=atention"): "Did you mean 'attention'?",
        (run, "probe=none"): "nothing to do",
        (run, "epochs=3"): "no setting named 'epochs'",
        (run, "step=["): "cannot read",
        (run, "wait=false"): "for a cluster",
    }
    capsys.readouterr()
    for overrides, cause in mistakes.items():
        probe(*overrides, status=1)
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert not (root / "sweeps/probe").exists()
