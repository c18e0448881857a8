import importlib.util
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from phonoprobe.app import convert
from phonoprobe.app.notebook import load_run
from phonoprobe.errors import UserError
from phonoprobe.models.sampling import latents_of
from phonoprobe.models.tensorflow_wavegan import is_needed, to_snapshot

FOLDER = Path(__file__).parent / "tensorflow"
LAST = "G/upconv_4/conv2d_transpose/kernel"


@pytest.fixture
def variables():
    return {name: value for name, value in np.load(FOLDER / "reference.npz").items() if is_needed(name)}


def assert_same_audio(model, folder):
    reference = np.load(folder / "reference.npz")
    assert 0.1 < reference["audio"].std() < 0.9
    np.testing.assert_allclose(
        model.generator(torch.tensor(reference["latents"])), reference["audio"], atol=2e-5
    )


def test_the_audio_is_tensorflows(variables):
    assert_same_audio(to_snapshot(variables, None, {}).model(), FOLDER)


@pytest.mark.skipif(not importlib.util.find_spec("tensorflow"), reason="needs the tensorflow extra")
def test_a_checkpoint_that_tensorflow_writes(tmp_path, root):
    subprocess.run([sys.executable, FOLDER / "write.py", tmp_path, "4"], check=True, capture_output=True)
    convert.main(tmp_path / "model.ckpt-700.meta", root, None, "theirs", None)
    assert_same_audio(load_run("theirs", root).model(step=700), tmp_path)

    (data,) = tmp_path.glob("*.data-*")
    data.write_bytes(data.read_bytes()[:1000])
    with pytest.raises(UserError, match="cut short"):
        convert.main(tmp_path, root, None, None, None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"G/z_project/batch_normalization/gamma": np.ones(16)}, "batch normalisation"),
        ({"G/pp_filt/conv1d/kernel": np.ones((512, 1, 1))}, "post-processing filter"),
        ({"G/upconv_0/conv1d/kernel": np.ones((25, 16, 8))}, "upsampling by interpolation"),
        ({"G/upconv_5/conv2d_transpose/bias": np.ones(1)}, "sixth layer"),
        ({"G/embedding": np.ones(1)}, "G/embedding"),
        ({"Q/Qoutput/dense/bias": np.ones(2)}, "--code categorical"),
        ({LAST: np.ones((1, 25, 2, 1))}, "2 channels"),
        ({LAST: np.ones((5, 5, 1, 1))}, "SpecGAN"),
        ({LAST: np.ones((1, 25, 1, 3))}, "halve in width"),
        ({LAST: np.full((1, 25, 1, 1), np.nan)}, "diverged"),
    ],
)
def test_variants_are_refused_by_name(variables, change, cause):
    with pytest.raises(UserError, match=cause):
        to_snapshot(variables | change, None, {})


def test_a_q_network_gives_a_code(variables):
    model = to_snapshot(variables | {"Q/Qoutput/dense/bias": np.ones(3)}, "categorical", {}).model()
    assert latents_of(model, 0, range(9))[:, :3].sort().values.tolist() == [[0, 0, 1]] * 9
    assert_same_audio(model, FOLDER)


def test_a_run_gains_steps_and_never_loses_one(variables, tmp_path, root, monkeypatch):
    def store(**changes):
        monkeypatch.setattr(convert, "read_variables", lambda _: variables | changes)
        convert.main(tmp_path / "model.ckpt", root, None, "theirs", None)

    (tmp_path / "model.ckpt.index").touch()
    (tmp_path / "args.txt").write_text("data_pad_end,False\ndata_sample_rate,22050\n")
    store()
    store()
    store(global_step=np.array(900))
    with pytest.raises(UserError, match="step 700 is of another model"):
        store(**{LAST: 2 * variables[LAST]})
    run = load_run("theirs", root)
    assert run.steps == [700, 900]
    assert run.snapshot().data["sample_rate"] == 22050
    assert_same_audio(run.model(step=700), FOLDER)
