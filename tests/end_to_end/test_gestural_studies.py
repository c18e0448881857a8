import numpy as np
import pandas as pd
import pytest
from scipy import stats

from phonoprobe.app.cli import main
from phonoprobe.runs.sweep import Sweep

QUICK = ["epochs=2", "seed=0,1,2", "trainer.workers=1"]


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def measures(sweep):
    return pd.read_csv(sweep / "analysis/measures.csv", index_col="measure")


def probed(root, name):
    return pd.concat(map(pd.read_csv, root.glob(f"runs/*/*/probes/*/*/{name}.csv")))


def assert_mean_interval(row, values):
    expected = [np.mean(values), *stats.ttest_1samp(values, 0).confidence_interval()]
    assert row[["estimate", "low", "high", "n"]].tolist() == pytest.approx([*expected, len(values)], rel=1e-4)


def test_held_out_words(train, root):
    sweep = train("+experiment=nzebi_heldout", "-m", *QUICK)
    losses = probed(root, "accuracy").pivot_table("loss", "seed", "held_out")
    assert_mean_interval(measures(sweep).loc["heldout_loss"], losses[1])
    assert_mean_interval(measures(sweep).loc["mean_loss"], losses[0])
    assert not (sweep / "analysis/replication.csv").exists()
    assert (sweep / "figures/heldout.png").exists()


def test_saltation_is_compared_seed_for_seed(train):
    sweep = train("+experiment=saltation", "-m", *QUICK, "epochs=1")
    chain, saltation = Sweep.load(sweep).conditions
    assert set(pd.read_csv(sweep / "analysis/replication.csv")["condition"]) == {chain.label}
    assert 0.5 < chain.runs[0].metrics()[0]["wrong_words"] <= 1
    # One epoch teaches neither language, so give the seeds known learning curves.
    for condition, wrong in ((chain, [0.1, 0.5, 0.2]), (saltation, [0.3, 0.6, 0.6])):
        for run, share in zip(condition.runs.values(), wrong, strict=True):
            run.rewind_metrics(0)
            run.append_metrics([{"step": 1, "loss": 1.0, "wrong_words": share}])
    assert main(["analyze", str(sweep)]) == 0
    assert_mean_interval(measures(sweep).loc["saltation_cost"], [0.2, 0.1, 0.4])

    alone = train("+experiment=saltation", "epochs=1", "data.language=saltation")
    assert "data.language=nzebi" in measures(alone).loc["saltation_cost", "reason"]


def test_long_words(train, root):
    sweep = train("+experiment=long_words", "-m", *QUICK)
    found, matches = measures(sweep), probed(root, "score_match")
    assert set(matches["syllables"]) == {3, 4}
    assert_mean_interval(found.loc["attention_score_match"], matches.groupby("seed")["match"].mean())

    blocked = probed(root, "blocked_trigger").groupby("seed").sum(numeric_only=True)
    undone = (blocked["blocked"] - blocked["intact"]) / blocked["distance"]
    assert found.loc["raising_undone", "estimate"] == pytest.approx(undone.mean())
    assert {"scores", "score_match", "blocked_trigger"} <= {path.stem for path in sweep.glob("figures/*")}
    assert not (sweep / "analysis/replication.csv").exists()


def test_another_model_gets_figures_and_reasons_but_no_verdicts(train, root, language):
    language.write_text(language.read_text().replace("[b, eb, ag]", "[ib, eb, eg, ab, ag]"))
    settings = ["model.cell=gru", "model.attention=false", "probe=gestural_harmony"]
    sweep = train(f"data.path={language}", *settings, *QUICK)
    found = measures(sweep)
    assert found.loc["attention_score_match", "reason"] == "the model has no attention"
    assert found.loc[["mean_loss", "harmony_learned"], "n"].tolist() == [3, 3]
    correlations = [
        stats.spearmanr(own["norm"], own["strength"]).statistic
        for _, own in probed(root, "state_norms").groupby("seed")
    ]
    assert found.loc["norm_strength_correlation", "estimate"] == pytest.approx(np.mean(correlations))
    assert not (sweep / "analysis/replication.csv").exists()


def test_an_unknown_language_is_refused_at_once(train, root, capsys):
    train("data.language=saltatoin", status=1)
    assert "Did you mean 'saltation'?" in capsys.readouterr().err
    assert not (root / "runs").exists()


def test_each_of_several_experiments_keeps_its_own_sweep(train):
    sweep = train("+experiment=nzebi_20seeds,saltation", "seed=0", "epochs=1", "probe=none")
    assert [condition.label for condition in Sweep.load(sweep).conditions] == [
        "experiment=nzebi_20seeds",
        "data.language=nzebi experiment=saltation",
        "data.language=saltation experiment=saltation",
    ]
