import numpy as np
import pytest
import torch
from torch.nn import functional

from phonoprobe.models.codes import Binary
from phonoprobe.models.infowavegan import CiwGAN, FiwGAN
from phonoprobe.models.sampling import latents_of
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.models.wavegan import WaveGAN
from phonoprobe.probes.speech.codes import Codes
from phonoprobe.probes.speech.layers import Layers
from phonoprobe.runs.classes import class_name
from planted import Planted, planted_snapshot


class PlantedCode(Planted):
    """z0 is the prefix and z1 the frontness. z2 is not heard."""

    code = Binary(3)

    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.generator.choices = lambda latents: [
            (bool(row[0]), bool(row[1]), False, False, False, int(row[50] > 0)) for row in latents
        ]


def test_the_probe_finds_what_each_bit_carries():
    snapshot = Snapshot(**vars(planted_snapshot()) | {"model_class": class_name(PlantedCode)})
    tables = Codes(samples=300, amplified=None)(snapshot)
    found = tables["estimates"].set_index("claim")
    assert found.loc["code_word_information", "value"] == pytest.approx(2, abs=0.15)
    assert found.loc["code_word_information_shuffled", "low"] <= 0
    bits = tables["code_information"].set_index(["part", "outcome"])["bits"]
    carried = bits.unstack().loc[["z0", "z1", "z2"], ["label_prefixed", "label_v2_front"]]
    np.testing.assert_allclose(carried, [[1, 0], [0, 1], [0, 0]], atol=0.06)
    assert tables["code_words"].groupby("code")["word"].nunique().tolist() == [2] * 8


@pytest.mark.parametrize(("kind", "count"), [(CiwGAN, 10), (FiwGAN, 8)])
def test_all_codes_are_valid_and_equally_likely(kind, count):
    model = kind(seeds=[0], length=1024, width=1)
    latents = latents_of(model, 0, range(4000))
    codes, counts = latents[:, : model.code.size].unique(dim=0, return_counts=True)
    assert len(codes) == count == model.code.count
    assert set(codes.flatten().tolist()) == {0, 1}
    np.testing.assert_allclose(counts, 4000 / count, rtol=0.15)
    assert latents[:, model.code.size].min() < -0.99


def test_layers_are_plain_torchs_and_the_loudest_variable_is_found():
    arguments = {"seeds": [0], "length": 2048, "width": 2, "latent_size": 6, "with_critic": False}
    model = WaveGAN(**arguments).requires_grad_(False)
    generator = model.generator
    generator.dense.weight[4] = 5 * generator.dense.weight[4].abs()
    snapshot = Snapshot(class_name(WaveGAN), arguments, model.state_dict(), 0, 1, {"sample_rate": 8000})
    table = Layers(points=3, sets=2)(snapshot)["layers"]
    assert set(table["variable"]) == {"z4"}

    latent = latents_of(model, 3, range(1)).index_fill(1, torch.tensor(4), 5)
    maps = (latent @ generator.dense.weight + generator.dense.bias).view(1, 2, -1).mT.relu()
    for name, layer in zip(("dense", "conv1", "conv2"), generator.layers, strict=False):
        ours = table.loc[(table["layer"] == name) & (table["value"] == 5), "activation"]
        np.testing.assert_allclose(ours, maps.mean(1)[0], atol=1e-6)
        full = functional.conv_transpose1d(maps, layer.weight.mT, layer.bias, stride=4)
        maps = full[:, :, 10 : 10 + 4 * maps.shape[2]].relu()
