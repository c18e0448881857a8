import pytest
import torch

from support import stored_run

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.mark.parametrize(
    ("overrides", "length", "metric"),
    [([], "epochs", "loss"), (["+experiment=harmony_smoke", "probe=none"], "steps", "penalty")],
)
def test_a_resumed_run_on_the_gpu_follows_one_on_the_cpu(train, tmp_path, overrides, length, metric):
    for device, stops in (("cpu", [5]), ("gpu", [1, 5])):
        for stop in stops:
            train(
                *overrides, f"{length}={stop}", f"trainer.accelerator={device}", f"root={tmp_path / device}"
            )
    cpu, gpu = ([row[metric] for row in stored_run(tmp_path / device).metrics()] for device in ("cpu", "gpu"))
    assert gpu == pytest.approx(cpu, rel=1e-2)
    train(*overrides, f"{length}=6", "trainer.accelerator=cpu", f"root={tmp_path / 'gpu'}")
    assert len(stored_run(tmp_path / "gpu").metrics()) == 6
