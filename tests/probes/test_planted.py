"""The whole study on a generator whose answers are known."""

import numpy as np
import pandas as pd
import pytest

import planted
from phonoprobe.annotation.labels import Labels
from phonoprobe.app.cli import main
from phonoprobe.files.tables import read_stored_tables
from phonoprobe.models.sampling import draw_latents
from phonoprobe.probes.speech.forcing import Forcing
from phonoprobe.probes.speech.harmony import Harmony
from phonoprobe.probes.speech.latents import Latents


def probe(run, *overrides):
    root = run.path.parents[2]
    assert main(["probe", f"run={run.path}", f"root={root}", "logger=none", *overrides, "-m"]) == 0
    return max(root.glob("sweeps/*/*"), key=lambda path: path.name)


def table(sweep, name):
    return read_stored_tables([sweep / "analysis" / f"{name}.csv"])


def true_choices(snapshot, count):
    choices = snapshot.model().generator.choices(draw_latents(0, range(count), 100))
    return pd.DataFrame(choices, columns=["prefixed", "front", "disharmonic", "voiced", "nasal", "stem"])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return planted.planted_run(tmp_path_factory.mktemp("planted"), {1: 0.4, 2: planted.DISHARMONY})


@pytest.fixture(scope="module")
def sweep(run):
    probe(run, "step=1", "probe=progression")
    return probe(run, "step=all", "probe.interpolation.sets=30")


@pytest.fixture(scope="module")
def claims(sweep):
    return table(sweep, "replication").set_index("claim")


def test_the_planted_variables_and_their_signs_are_found(sweep, claims):
    found = table(sweep, "variables").query("step == 2")[["variable", "sign"]]
    assert found.to_numpy().tolist() == [[f"z{planted.PREFIX}", -1], [f"z{planted.FRONTNESS}", 1]]
    assert set(claims.loc[["prefix_variable", "frontness_variable"], "verdict"]) == {"replicated"}


def test_the_planted_rates_are_heard(claims):
    prefixed = true_choices(planted.planted_snapshot(), 500).query("prefixed")
    harmony, voicing = claims.loc["harmony_rate"], claims.loc["devoicing_errors"]
    assert harmony["obtained"] == pytest.approx(1 - prefixed["disharmonic"].mean(), abs=0.01)
    assert harmony["low"] < 1 - planted.DISHARMONY < harmony["high"]
    assert voicing["obtained"] == pytest.approx(prefixed["voiced"].mean(), abs=0.01)
    assert claims.loc["local_vs_nonlocal", "verdict"] == "replicated"
    assert "labels export" in claims.loc["prefix_forced_on", "reason"]
    assert "labels export" not in harmony["reason"]


def test_forcing_moves_the_prefix_and_the_control_does_not(sweep, claims):
    assert list(claims.loc[["prefix_forced_on", "prefix_forced_off"], "obtained"]) == [1, 0]
    assert table(sweep, "forcing").query("role == 'control'")["prefixed"].between(30, 70).all()


def test_interpolation_recovers_the_slope_and_the_harmony(sweep, claims):
    assert set(table(sweep, "interpolation")["variable"]) == {f"−z{planted.FRONTNESS}"}
    slope, harmony = claims.loc["frontness_slope"], claims.loc["harmony_under_interpolation"]
    assert slope["low"] < -1.5 < slope["high"] < 0
    assert harmony["low"] < np.log((1 - planted.DISHARMONY) / planted.DISHARMONY) < harmony["high"]


def test_repairs_are_counted_between_checkpoints(sweep):
    early, late = (true_choices(planted.planted_snapshot(disharmony=share), 200) for share in (0.4, 0.2))
    repairs = table(sweep, "repairs").set_index("violation").loc["disharmonic"]
    assert repairs["repaired"] == (early["prefixed"] & early["disharmonic"] & ~late["disharmonic"]).sum()
    assert repairs["new"] == 0


def test_innovation_names_the_nearest_training_word(sweep):
    words = table(sweep, "innovation").drop_duplicates("transcription").set_index("transcription")
    assert words.loc["s ɛ n ə", ["edits", "legal", "novel"]].tolist() == [1, 1, 1]
    assert words.loc["ɔ s i l ɔ", ["legal", "novel"]].tolist() == [1, 0]
    assert (words.loc[words.index.str.match(r". (n )?z"), "legal"] == 0).all()


def test_every_figure_of_the_paper_is_drawn(sweep):
    drawn = {path.stem for path in (sweep / "figures").glob("*.png")}
    assert drawn >= {"progression", "repair", "lasso_prefix", "local_errors", "lasso_frontness", "claims"}
    assert drawn >= {"interpolation", "interpolated", "people_and_network", "nearest"}


def test_no_variable_is_found_when_none_is_planted():
    estimates = Latents()(planted.planted_snapshot(planted=False))["estimates"]
    assert (estimates["low"] < 1).all()  # so neither claim is replicated


def test_a_generator_without_errors_makes_the_models_not_testable():
    estimates = Harmony(samples=200)(planted.planted_snapshot(disharmony=0))["estimates"].set_index("claim")
    assert estimates.loc["harmony_rate", "value"] == 1
    assert estimates.loc[["harmony_logit", "local_vs_nonlocal"], ["value", "low"]].isna().all(axis=None)
    assert "one class only" in estimates.loc["harmony_logit", "reason"]
    assert "separation" in estimates.loc["local_vs_nonlocal", "reason"]


def test_too_few_outputs_are_a_reason():
    assert (
        Forcing(lasso_samples=12)(planted.planted_snapshot())["estimates"]["reason"]
        .str.contains("too few")
        .all()
    )


def test_another_voice_is_not_given_to_the_built_in_annotator():
    snapshot = planted.planted_snapshot()
    snapshot.data["source"] = "20 clips of your recordings"
    assert Harmony()(snapshot)["estimates"]["reason"].str.contains("annotator.lexicon").all()


def test_a_listeners_labels_update_the_analysis_and_outlast_more_samples(tmp_path):
    run = planted.planted_run(tmp_path, {1: 0.2})
    sweep = probe(run, "probe=innovation", "probe.innovation.samples=40")
    labels = run.outputs_path(1) / "random.csv"
    first_clip = (labels.with_suffix("") / "000000.wav").stat().st_mtime_ns
    assert table(sweep, "replication").loc[0, "obtained"] == 1

    assert (
        main(["labels", "export", str(labels), "--out", str(tmp_path / "out"), "--format", "spreadsheet"])
        == 0
    )
    sheet = pd.read_excel(tmp_path / "out" / "listen.xlsx", engine="calamine").assign(transcription="?")
    sheet.to_csv(tmp_path / "heard.csv", index=False)
    assert (
        main(["labels", "import", str(tmp_path / "heard.csv"), "--into", str(labels), "--listener", "test"])
        == 0
    )
    assert main(["analyze", str(sweep)]) == 0
    assert table(sweep, "replication").loc[0, ["obtained", "annotator_error"]].tolist() == [0, 0]

    more = table(probe(run, "probe=innovation", "probe.innovation.samples=60"), "innovation")
    assert (more["labelled_by"][:40] == "person").all()
    assert len(Labels.load(labels).rows) == 60
    assert (labels.with_suffix("") / "000000.wav").stat().st_mtime_ns == first_clip
