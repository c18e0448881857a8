import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

from phonoprobe.app.cli import main
from phonoprobe.runs.sweep import Sweep, stored_sweeps
from support import CHECKOUT, kill_once, same_weights, start_training
from waiting import wait_until


@pytest.fixture
def grid(language, monkeypatch):
    """Two conditions, of which the first can be made to fail."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(CHECKOUT / "tests"), str(CHECKOUT / "src")]))
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    probe = ["+probe.fragile._target_=failing.Fragile", "+probe.fragile.victim=${optimizer.weight_decay}"]
    return [
        f"data.path={language}",
        "epochs=2",
        "trainer.backend=eager",
        "optimizer.weight_decay=0.1,0",
        *probe,
    ]


def runs_of(sweep):
    return [run for condition in Sweep.load(sweep).conditions for run in condition.runs.values()]


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_a_killed_job_spoils_no_other_and_the_end_is_as_in_process(
    train, grid, root, tmp_path, monkeypatch, capsys, launcher
):
    grid += ["seed=0,1,2"]
    monkeypatch.setenv("FAIL", "die")
    monkeypatch.delenv("OMP_NUM_THREADS")
    sweep = train(*grid, f"hydra/launcher={launcher}", status=1)
    error = capsys.readouterr().err
    assert (
        "job 0 (optimizer.weight_decay=0.1, 3 seeds from 0) is interrupted" in error and "job 1" not in error
    )
    seeds = pd.read_csv(sweep / "analysis/seeds.csv")
    assert list(seeds["outcome"]) == 3 * ["unfinished"] + 3 * ["finished"]
    used = pd.concat(pd.read_csv(path) for path in root.glob("runs/*/*/probes/fragile-*/*/process.csv"))
    assert set(used["threads"]) == {1} and os.getpid() not in set(used["pid"])

    monkeypatch.delenv("FAIL")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    sweep = train(*grid)
    train(*grid, f"root={tmp_path / 'in_process'}")
    (in_process,) = tmp_path.glob("in_process/sweeps/*/*")
    assert all(same_weights(*pair, 2) for pair in zip(runs_of(sweep), runs_of(in_process), strict=True))
    assert len({(path / "analysis/replication.csv").read_text() for path in (sweep, in_process)}) == 1


def test_a_failed_job_is_named_with_its_log_and_alone_repeated(train, grid, root, monkeypatch, capsys):
    monkeypatch.setenv("FAIL", "raise")
    sweep = train(*grid, status=1)
    printed = capsys.readouterr()
    assert "This analysis is partial" in printed.out
    assert "job 0 (optimizer.weight_decay=0.1, seed 0) failed: the probe broke" in printed.err
    assert printed.err.endswith(f"log: {sweep / 'jobs/000.log'}\n")
    assert 'raise RuntimeError("the probe broke")' in (sweep / "jobs/000.log").read_text()
    assert main(["ls", "--root", str(root)]) == 0
    assert "partly analysed (jobs: 1 failed, 1 finished)" in capsys.readouterr().out

    monkeypatch.delenv("FAIL")
    (job,) = Sweep.load(train(*grid)).jobs
    assert (job.record["label"], job.status) == ("optimizer.weight_decay=0.1, seed 0", "finished")


def test_a_large_stack_is_split_among_the_workers_and_no_further(train, language, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 4)
    monkeypatch.setattr("phonoprobe.app.launching.Launcher._launch", lambda *_: [])

    def stacks(*overrides):
        sweep = train(f"data.path={language}", "hydra/launcher=joblib", "probe=none", *overrides, status=1)
        return [len(job.record["request"]["settings"]["seed"]) for job in Sweep.load(sweep).jobs]

    assert stacks("seed=range(0,40)") == [10] * 4
    assert stacks("seed=range(0,40)", "optimizer=adam,sgd") == [20] * 4
    assert stacks("seed=range(0,250)", "hydra.launcher.n_jobs=1") == [100, 100, 50]


def test_a_job_whose_data_changed_while_it_waited_stores_nothing(train, language, root, monkeypatch, capsys):
    from phonoprobe.app.plan import forget_data

    save = Sweep.save

    def save_and_edit(sweep):
        save(sweep)
        language.write_text(language.read_text().replace("16", "15"))
        forget_data()

    monkeypatch.setattr(Sweep, "save", save_and_edit)
    train(f"data.path={language}", "epochs=1", status=1)
    assert "changed since this job was submitted" in capsys.readouterr().err
    assert not (root / "runs").exists()


def test_being_told_to_stop_ends_the_sweep_and_not_only_its_job(language, root):
    overrides = ["epochs=100000", "trainer.checkpoint_every=5", "trainer.backend=eager", "logger=none"]
    process = start_training(f"root={root}", f"data.path={language}", "optimizer=adam,sgd", *overrides)
    assert kill_once(process, lambda: any(root.glob("runs/*/*/resume.ckpt")), signal.SIGTERM) == 1
    (sweep,) = map(Sweep.load, root.glob("sweeps/*/*"))
    assert sweep.job_states(None) == ["interrupted", "waiting"]
    run = sweep.conditions[0].runs[0]
    assert (run.status, len(run.metrics())) == ("interrupted", run.record["step"])


def test_workers_take_turns_at_one_run_and_die_with_their_command(language, root):
    overrides = ["epochs=100000,200000", "trainer.checkpoint_every=5", "trainer.backend=eager", "logger=none"]
    workers = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    process = start_training(f"root={root}", f"data.path={language}", *overrides, *workers)

    def states():
        return [state for sweep in stored_sweeps(root) for state in sweep.job_states(None)]

    wait_until(lambda: any(root.glob("runs/*/*/resume.ckpt")) and "waiting" not in states())
    time.sleep(2.5)  # longer than a job waits for another command's run
    assert states() == ["running", "running"]
    process.kill()
    process.wait()
    wait_until(lambda: states() == ["interrupted", "interrupted"], 10)


def test_a_gans_grid_may_change_its_optimizer(train):
    corpus = CHECKOUT / "tests/format_1/tones"
    sizes = ["model.width=1", "data.sample_rate=3000", "data.length=1024", "model.kernel_size=9", "steps=1"]
    sweep = train(
        "+experiment=harmony_smoke", "probe=none", f"data.path={corpus}", *sizes, "optimizer=adam,sgd"
    )
    assert ["betas" in run.config["optimizer"] for run in runs_of(sweep)] == [True, False]


def test_many_jobs_build_one_cache_entry_once(tmp_path):
    script = """
import os, time
from phonoprobe.files.cache import cached
def build(path):
    print("built")
    with path.open("w") as file:
        file.write("first half, "), file.flush(), time.sleep(0.3), file.write("second half")
print(cached("entry", build).read_text())
"""
    environment = os.environ | {"PHONOPROBE_CACHE": str(tmp_path / "new" / "cache")}
    jobs = [
        subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(6)
    ]
    lines = [line for job in jobs for line in job.communicate()[0].splitlines()]
    assert sorted(lines) == ["built"] + 6 * ["first half, second half"]
