import copy
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import plain_wavegan as plain
from phonoprobe.models.convolution.padding import pad, shifted
from phonoprobe.models.convolution.spectral import SpectralKernel
from phonoprobe.models.sampling import draw_latents
from phonoprobe.models.wavegan import METHODS, WaveGAN
from phonoprobe.models.wgan_gp import generator_loss, gradient_penalty, wasserstein_distance

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]
SHIFTS = [[2, -1, 0, -2], [-2, 1, 2, 1], [1, -2, -1, 2]]


def errors_against_plain_torch(method, dtype, device="cpu", **sizes):
    """Relative errors of outputs, losses and each gradient. The reference runs in float64."""
    model = WaveGAN(seeds=[0], **sizes)
    random = torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        parameter.data = (
            2 * parameter.data if "weight" in name else 0.1 * torch.randn(parameter.shape, generator=random)
        )
    reference = copy.deepcopy(model).double()
    model.to(device, torch.float64 if dtype == torch.float64 else torch.float32)
    for network in (model.generator, model.critic):
        network.method, network.compute_dtype = method, dtype
    inputs = [torch.rand(3, size, generator=random).double() * 2 - 1 for size in (100, sizes["length"], 1)]

    def results(model, make_fake, critic_losses, loss_of_fake):
        latents, real, mix = (tensor.to(model.critic.dense.weight) for tensor in inputs)
        fake = make_fake(latents)
        distance, penalty = critic_losses(real, fake.detach(), mix[:, 0].abs())
        loss = loss_of_fake(fake)
        weights = [value for name, value in model.critic.named_parameters() if "weight" in name]
        gradients = [
            *torch.autograd.grad(distance, list(model.critic.parameters())[:-1]),  # the last bias cancels
            *torch.autograd.grad(penalty, weights),
            *torch.autograd.grad(loss, list(model.generator.parameters())),
        ]
        return [value.detach().cpu().double() for value in (fake, distance, penalty, loss, *gradients)]

    shifts = torch.tensor(SHIFTS, device=device)

    def fast_losses(real, fake, mix):
        critic = model.critic
        return wasserstein_distance(critic, real, fake, shifts[:2]), gradient_penalty(
            critic, real, fake, mix, shifts[2]
        )

    ours = results(
        model, model.generator, fast_losses, lambda fake: generator_loss(model.critic, fake, shifts[0])
    )
    expected = results(
        reference,
        lambda latents: plain.generate(reference.generator, latents),
        lambda *batch: plain.critic_losses(reference.critic, *batch, SHIFTS),
        lambda fake: -plain.score(reference.critic, fake, SHIFTS[0]).mean(),
    )
    return [
        ((one - other).norm() / (other.norm() + 1e-12)).item()
        for one, other in zip(ours, expected, strict=True)
    ]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("length", "kernel_size"), [(16384, 25), (5120, 25), (1024, 4), (2048, 10), (2048, 65)]
)
def test_outputs_losses_and_gradients_equal_plain_torch(device, method, length, kernel_size):
    sizes = {"length": length, "kernel_size": kernel_size, "width": 2}
    assert max(errors_against_plain_torch(method, torch.float64, device, **sizes)) < 1e-9


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("dtype", "outputs", "gradients"), [(torch.float32, 1e-4, 2e-2), (torch.bfloat16, 0.05, 0.5)]
)
def test_the_default_path_is_accurate_in_lower_precision(device, dtype, outputs, gradients):
    # Gradients are looser: rounding flips the ReLU of a unit that is almost zero.
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        errors = errors_against_plain_torch("auto", dtype, device, length=16384, width=16)
    assert errors[0] < outputs
    assert max(errors[4:]) < gradients


@pytest.mark.parametrize("kind", METHODS.values())
@given(
    shifts=st.lists(st.integers(-3, 3), min_size=1, max_size=5),
    frames=st.integers(1, 40),
    size=st.integers(4, 30),
)
def test_working_in_pieces_changes_nothing(kind, shifts, frames, size):
    torch.manual_seed(0)
    weight = torch.randn(5, size, 3, dtype=torch.float64, requires_grad=True)
    clips = torch.randn(len(shifts), 4 * frames, 3, dtype=torch.float64, requires_grad=True)

    def results():
        output = kind(weight, torch.float64).down(clips, None, shifts)
        return output, *torch.autograd.grad(output.square().sum(), [clips, weight])

    whole = results()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("phonoprobe.models.convolution.kernel._PIECE_BYTES", 1)
        patch.setattr("phonoprobe.models.convolution.spectral._BLOCK_VALUES", 500)
        patch.setattr(SpectralKernel, "least_frames", 1)
        torch.testing.assert_close(results(), whole)


@given(shifts=st.lists(st.integers(-3, 3), min_size=1, max_size=5), frames=st.integers(4, 20))
def test_shifting_by_a_tensor_equals_shifting_while_padding(shifts, frames):
    clips = torch.arange(len(shifts) * frames * 2.0).view(len(shifts), frames, 2)
    assert torch.equal(shifted(clips, torch.tensor(shifts)), pad(clips, shifts, 0, frames))


def test_it_has_donahues_size_and_initialisation():
    model = WaveGAN(seeds=[0], length=16384)
    assert sum(parameter.numel() for parameter in model.generator.parameters()) == 19_065_345
    assert sum(parameter.numel() for parameter in model.critic.parameters()) == 17_427_969
    for layer, fans in ((model.critic.layers[1], 25 * (64 + 128)), (model.generator.dense, 100 + 16384)):
        assert layer.weight.abs().max().item() == pytest.approx(math.sqrt(6 / fans), rel=1e-3)
        assert not layer.bias.any()


def test_phase_shuffle_draws_every_shift_for_four_layers():
    critic, random = WaveGAN(seeds=[0], length=1024, width=1).critic, np.random.default_rng(0)
    drawn = np.array([critic.draw_shifts(random) for _ in range(100)])
    assert [set(layer) for layer in drawn.T] == [{-2, -1, 0, 1, 2}] * 4


def test_a_latent_vector_depends_only_on_its_seed_and_number():
    assert torch.equal(draw_latents(3, range(70, 75), 100), draw_latents(3, range(80), 100)[70:75])
