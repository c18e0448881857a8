import signal

import numpy as np
import pandas as pd
import psutil
import pytest
import soundfile
import torch

from phonoprobe.models.snapshot import Snapshot
from support import kill_once, start_training, stored_run


@pytest.fixture
def gan(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    for number in range(3):
        soundfile.write(corpus / f"{number}.wav", np.sin(np.arange(900) * (number + 1) / 4) / 2, 3000)
    sizes = ["model.width=2", "data.sample_rate=3000", "data.length=2048", "data.batch_size=4"]
    return [
        "+experiment=harmony_smoke",
        "probe=none",
        "trainer.accelerator=cpu",
        f"data.path={corpus}",
        *sizes,
    ]


def test_two_processes_stop_together_resume_and_equal_one(train, gan, root, tmp_path_factory):
    # With a tiny eps, Adam blows up the rounding of gradients near zero, and hides any error of scale.
    gan += ["optimizer.eps=0.01", "trainer.snapshots=[3]", "trainer.checkpoint_every=1000"]
    process = start_training(*gan, f"root={root}", "logger=none", "trainer.devices=2", "steps=100000")

    def told_the_others():
        """As Slurm does, which signals every process of a job."""
        if found := any(root.glob("runs/*/*/resume.ckpt")):
            children = psutil.Process(process.pid).children()
            for child in children:
                child.send_signal(signal.SIGUSR2)
                child.terminate()
            assert psutil.wait_procs(children, 0.1)[0] == []
            assert psutil.STATUS_ZOMBIE not in [child.status() for child in children]
        return found

    assert kill_once(process, told_the_others, signal.SIGTERM) == 1
    shared = stored_run(root)
    stopped = shared.record["step"]
    assert stopped > 3 and len(shared.metrics()) == stopped
    train(*gan, "trainer.devices=2", f"steps={stopped + 2}")
    other = tmp_path_factory.mktemp("alone")
    train(*gan, f"steps={stopped + 2}", f"root={other}")
    alone = stored_run(other)
    assert shared.path.parent.name == alone.path.parent.name
    # Each process measures variety among its own clips.
    losses = [pd.DataFrame(run.metrics()).drop(columns="variety") for run in (shared, alone)]
    pd.testing.assert_frame_equal(*losses, atol=1e-6, rtol=1e-4)
    torch.testing.assert_close(
        *(Snapshot.load(run.snapshot_path(stopped + 2)).weights for run in (shared, alone)), atol=1e-6, rtol=0
    )


def test_two_processes_diverge_together(train, gan, root, capsys):
    train(*gan, "trainer.devices=2", "optimizer.lr=1e30", status=1)
    assert capsys.readouterr().err.count("infinite or NaN at step 1.") == 1
    assert stored_run(root).status == "diverged"


def test_devices_must_suit_the_model_and_its_batch(train, gan, root, capsys):
    train(*gan, "trainer.devices=3", status=1)
    train("trainer.devices=2", status=1)
    assert (
        "multiple of trainer.devices=3" in (errors := capsys.readouterr().err) and "trainer.workers" in errors
    )
    assert not root.exists()
