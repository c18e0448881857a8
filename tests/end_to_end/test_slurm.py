import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from phonoprobe.app.cli import main
from phonoprobe.runs.sweep import Sweep
from slurm import ask, cluster
from support import CHECKOUT, same_weights, stored_run
from waiting import wait_until

GAN = [
    "recipe._target_=dawdling.Dawdling",
    *["+experiment=harmony_smoke", "probe=none", f"data.path={CHECKOUT / 'tests/format_1/tones'}"],
    *[
        "model.width=1",
        "model.kernel_size=9",
        "data.sample_rate=3000",
        "data.length=1024",
        "data.batch_size=2",
    ],
    *[
        "trainer.accelerator=cpu",
        "trainer.threads=1",
        "trainer.snapshots=[]",
        "trainer.checkpoint_every=1000",
    ],
]


@pytest.fixture
def slurm(monkeypatch):
    if not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        (pytest.fail if os.environ.get("CI_FULL") == "1" else pytest.skip)("run .ci/install-slurm")
    # Not pytest's folder: a socket's path must be short, and munge wants to be able to reach it.
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        monkeypatch.setenv("SLURM_CONF", f"{name}/slurm.conf")
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(CHECKOUT / "tests"), str(CHECKOUT / "src")]))
        with cluster(Path(name)):
            yield


def listed(root, capsys):
    capsys.readouterr()
    assert main(["ls", "--root", str(root)]) == 0
    return capsys.readouterr().out


def test_a_run_outlasts_its_time_limit_and_a_preemption(slurm, train, root, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ATTEMPTS", str(tmp_path))
    sweep = train(*GAN, "steps=30", "hydra/launcher=slurm", "hydra.launcher.partition=short", "wait=false")
    (job,) = Sweep.load(sweep).slurm_ids
    assert "gpu:1" in ask("squeue", "--noheader", "--format=%b", "--jobs", job)
    assert main(["analyze", str(sweep)]) == 1
    assert "Analyse again when its jobs have ended" in capsys.readouterr().err

    def interrupt(once, *command):
        wait_until(once)
        assert "1 running" in listed(root, capsys)
        ask(*command, job)
        wait_until(lambda: ask("squeue", "--noheader", "--format=%T", "--jobs", job) == "PENDING")
        assert "1 queued" in listed(root, capsys)
        return stored_run(root).record["step"]

    def started(attempt):
        """Slurm would wait two minutes. Hurried, it may hold the job, so keep asking."""
        if ask("squeue", "--noheader", "--format=%T", "--jobs", job) == "PENDING":
            time.sleep(2)
            ask("scontrol", "release", job)
            ask("scontrol", "update", f"JobId={job}", "StartTime=now")
        return (tmp_path / attempt).exists()

    # Slurm's notice of the time limit; then what it does to a job that it preempts.
    first = interrupt((tmp_path / "0").exists, "scancel", "--signal=USR2")
    second = interrupt(lambda: started("1"), "scontrol", "requeue")
    assert 0 < first < second < 30
    wait_until(lambda: started("2") or not ask("squeue", "--noheader"))
    wait_until(lambda: not ask("squeue", "--noheader"))
    assert (sweep / "jobs/000.log").read_text().count("Started") == 3
    assert main(["analyze", str(sweep)]) == 0

    train(*GAN, "steps=30", f"root={tmp_path / 'in_process'}")
    whole = stored_run(tmp_path / "in_process")
    run = stored_run(root)
    assert same_weights(run, whole, 30) and run.metrics() == whole.metrics()


def test_a_sweep_waits_for_every_job_and_names_the_one_that_died(
    slurm, train, language, root, monkeypatch, capsys
):
    train(f"data.path={language}", "epochs=1", "seed=0,1", "probe=none")
    fragile = ["+probe.fragile._target_=failing.Fragile", "+probe.fragile.victim=1,0"]
    probe = ["probe", f"root={root}", f"run={stored_run(root).path.parent}", "logger=none", *fragile]
    assert main([*probe, "hydra/launcher=slurm_cpu", "hydra.launcher.partition=long"]) == 1
    assert "Slurm refused the jobs: sbatch: error: invalid partition" in capsys.readouterr().err
    monkeypatch.setenv("FAIL", "die")
    assert main([*probe, "hydra/launcher=slurm_cpu"]) == 1
    error = capsys.readouterr().err
    assert "victim=1, 2 seeds from 0, step 1) is interrupted" in error
    assert "Killed" in Path(error.rpartition("log: ")[2].strip()).read_text()
    assert "partly analysed (jobs: 1 interrupted, 1 finished)" in listed(root, capsys)
