import shutil

import numpy as np
import pandas as pd
import pytest

from phonoprobe.app.cli import main
from support import stored_run

CLAIMS = [
    *["mean_loss", "high_v2", "high_v2_random_intercepts", "high_v2_points_2_to_5", "intercept", "time"],
    *["harmony_learned", "harmony_learned_raised"],
]


def replication(sweep):
    return pd.read_csv(sweep / "analysis/replication.csv", index_col="claim")


def test_the_owners_command(train, root, capsys):
    sweep = train("+experiment=nzebi_20seeds", "-m", "epochs=2", "logger=wandb")
    claims = replication(sweep)
    assert list(claims.index) == CLAIMS
    assert (claims["n"] == 20).all()
    assert set(CLAIMS) <= set(capsys.readouterr().out.split())

    runs = [stored_run(root, seed) for seed in range(20)]
    assert claims.loc["mean_loss", "obtained"] == pytest.approx(
        np.mean([run.metrics()[1]["loss"] for run in runs])
    )
    assert len({run.record["wandb_id"] for run in runs}) == 20
    assert all(len(list(run.path.glob("wandb/offline-run-*/*.wandb"))) == 1 for run in runs)

    # The design is balanced, so the mixed model's estimate is a difference of means.
    attention = pd.concat(
        pd.read_csv(path) for path in root.glob("runs/*/*/probes/attention-*/*/attention.csv")
    )
    assert list(attention.columns) == ["seed", "word", "time", "position", "segment", "attention"]
    for claim, first in (("high_v2", 1), ("high_v2_points_2_to_5", 2)):
        v2 = attention[(attention["position"] == 3) & attention["time"].between(first, 5)]
        means = v2.groupby(v2["segment"].isin(["i", "u"]))["attention"].mean()
        assert claims.loc[claim, "obtained"] == pytest.approx(means[True] - means[False], rel=1e-4)
    # Two epochs teach nothing, and the verdicts must be able to say so.
    assert set(claims.loc[CLAIMS[-2:], "verdict"]) == {"not replicated"}
    assert {path.stem for path in sweep.glob("figures/*")} == {
        "attention",
        "effect_by_seed",
        "loss",
        "trajectories",
    }


def test_harmony_is_learned_and_one_seed_says_what_needs_more(train):
    claims = replication(train())
    assert claims.loc["harmony_learned_raised", "obtained"] >= 0.9
    assert set(claims["verdict"]) == {"not testable"}
    assert set(claims["reason"]) == {"needs at least two seeds"}


def test_a_diverging_seed_is_reported_and_spoils_nothing(train, language, root, tmp_path, capsys):
    common = [f"data.path={language}", "epochs=3"]
    sweep = train(*common, "seed=0,1,2", "model._target_=outside.DoomedSeedOne")
    assert "infinite or NaN: seed 1." in capsys.readouterr().out
    assert stored_run(root, 1).status == "diverged"
    assert replication(sweep).loc["mean_loss", "n"] == 2
    train(*common, "seed=0,1,2", f"root={tmp_path / 'healthy'}")
    assert stored_run(root, 2).metrics() == stored_run(tmp_path / "healthy", 2).metrics()
    train(*common, "seed=1", "model._target_=outside.DoomedSeedOne", status=1)
    assert "every seed diverged" in capsys.readouterr().err


def test_conditions_are_analysed_apart_and_keep_their_seeds(train, language, root, tmp_path):
    (tmp_path / "conf/experiment").mkdir(parents=True)
    for name, seeds in (("two", 2), ("three", 3)):
        text = f"# @package _global_\nname: {name}\nseeds: {seeds}\nmodel: {{hidden_size: {seeds}}}\n"
        (tmp_path / f"conf/experiment/{name}.yaml").write_text(text)
    sweep = train(
        "-m",
        "--config-dir",
        str(tmp_path / "conf"),
        "+experiment=two,three",
        "epochs=1",
        f"data.path={language}",
    )
    losses = replication(sweep).loc["mean_loss"]
    assert dict(zip(losses["condition"], losses["n"], strict=True)) == {
        "experiment=two": 2,
        "experiment=three": 3,
    }


def test_a_probe_from_outside_is_redone_when_its_settings_change(train, language, root):
    for order in (1, 2, 2):
        train(
            f"data.path={language}",
            "epochs=1",
            "+probe.norms._target_=outside.WeightNorms",
            f"+probe.norms.order={order}",
        )
    tables = [pd.read_csv(path) for path in root.glob("runs/*/*/probes/norms-*/*/norms.csv")]
    assert len({table["norm"].sum() for table in tables}) == len(tables) == 2


def test_a_moved_root_is_listed_and_analysed_again(train, language, root, tmp_path, capsys):
    sweep = train(f"data.path={language}", "epochs=1", "seed=0,1").relative_to(root)
    before = (root / sweep / "analysis/replication.csv").read_text()
    moved = root.rename(tmp_path / "moved")
    shutil.rmtree(moved / sweep / "analysis")
    assert main(["analyze", str(moved / sweep)]) == main(["ls", "--root", str(moved)]) == 0
    assert (moved / sweep / "analysis/replication.csv").read_text() == before
    assert "2 finished at step 1" in capsys.readouterr().out
    assert main(["report", str(moved), "--out", str(tmp_path / "all.html")]) == 0
    assert "mean_loss" in (tmp_path / "all.html").read_text()
