import copy
from functools import partial

import numpy as np
import pytest
import torch

import plain_wavegan as plain
from phonoprobe.models.infowavegan import CiwGAN, FiwGAN
from phonoprobe.models.wavegan import WaveGAN
from phonoprobe.training.adversarial import WassersteinGP
from phonoprobe.training.informative import InformativeGP
from phonoprobe.training.previews import vital_signs
from phonoprobe.training.recipe import Ingredients
from phonoprobe.training.speech import Speech


@pytest.fixture(scope="module")
def speech():
    return Speech(sample_rate=3000, length=2048, batch_size=4)


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
@pytest.mark.parametrize("kind", [WaveGAN, CiwGAN, FiwGAN])
def test_steps_equal_a_plain_loop(speech, device, kind):
    adam = partial(torch.optim.Adam, lr=1e-3, betas=(0.5, 0.9))
    ingredients = Ingredients(partial(kind, length=2048, width=2), adam, speech, 2)
    make = WassersteinGP if kind is WaveGAN else partial(InformativeGP, code_lr=2e-4)
    recipe = make(ingredients, [3], halve_lr_every=1).double()
    model = copy.deepcopy(recipe.model)
    recipe.to(device).configure_optimizers()
    # A graph's learning rate and count of steps are float32.
    loss_error, weight_error = (1e-6, 1e-7) if device == "cpu" else (1e-4, 1e-6)
    critic, generator = model.critic, model.generator
    critic_adam, generator_adam = adam(critic.parameters()), adam(generator.parameters())
    if model.code:
        informed = [*generator.parameters(), *model.q_network.parameters()]
        rmsprop = torch.optim.RMSprop(informed, alpha=0.9, eps=1e-5)

    def descend(*updates):
        groups = [optimizer.param_groups[0] for optimizer, _, _ in updates]
        slopes = [
            torch.autograd.grad(loss, group["params"], retain_graph=True, materialize_grads=True)
            for group, (_, loss, _) in zip(groups, updates, strict=True)
        ]
        for group, gradients, (optimizer, _, rate) in zip(groups, slopes, updates, strict=True):
            group["lr"] = rate
            for weight, gradient in zip(group["params"], gradients, strict=True):
                weight.grad = gradient
            optimizer.step()

    def draw(random):
        latents = random.uniform(-1, 1, (4, 100)).astype(np.float32)
        if kind is CiwGAN:
            latents[:, :10] = np.eye(10)[latents[:, :10].argmax(1)]
        elif kind is FiwGAN:
            latents[:, :3] = latents[:, :3] > 0
        return torch.tensor(latents).double()

    def code_loss(logits, latents):
        if kind is CiwGAN:
            return torch.nn.functional.cross_entropy(logits, latents[:, :10].argmax(1))
        return -torch.where(latents[:, :3] == 1, logits, -logits).sigmoid().log().mean()

    for step, rate in ((1, 1e-3), (2, 5e-4), (3, 2.5e-4), (4, 1.25e-4)):  # a GPU replays the last two
        random = np.random.default_rng([3, step])
        fakes = [plain.generate(generator, draw(random)).detach() for _ in range(5)]
        for numbers, made in zip(speech.clip_numbers(3, 5 * (step - 1), 5), fakes, strict=True):
            mix = torch.tensor(random.random(4, np.float32)).double()
            shifts = [critic.draw_shifts(random) for _ in range(3)]
            distance, penalty = plain.critic_losses(critic, speech.clips[numbers].double(), made, mix, shifts)
            descend((critic_adam, 10 * penalty - distance, rate))
        fake = plain.generate(generator, latents := draw(random))
        loss = -plain.score(critic, fake, critic.draw_shifts(random)).mean()
        updates = [(generator_adam, loss, rate)]
        if model.code:
            logits = plain.logits(model.q_network, fake, critic.draw_shifts(random))
            updates.append((rmsprop, code_loss(logits, latents), rate / 5))
        descend(*updates)
        assert recipe.training_step(step)["generator_loss"].item() == pytest.approx(loss.item(), loss_error)
    torch.testing.assert_close(
        recipe.model.cpu().state_dict(), model.state_dict(), atol=weight_error, rtol=1e-5
    )


def test_batches_run_on_across_the_ends_of_epochs(speech):
    stream = torch.cat([speech.clip_numbers(0, first, 5) for first in range(0, 135, 5)]).view(2, 270)
    assert all(sorted(epoch) == list(range(270)) for epoch in stream.tolist())
    assert not torch.equal(*stream)


def test_variety_tells_collapse_from_health(speech):
    assert vital_signs(speech.clips[:1].repeat(8, 1))["variety"] < 1e-6
    assert vital_signs(speech.clips[::30])["variety"] > 0.8


def test_snapshots_and_previews_have_the_moving_average_across_a_resume(speech):
    ingredients = Ingredients(
        partial(WaveGAN, length=2048, width=1), partial(torch.optim.Adam, lr=0.01), speech, 4
    )
    plain_run, first, resumed = (
        WassersteinGP(ingredients, [3], critic_updates=1, average_over=steps) for steps in (None, 3, 3)
    )
    for recipe in (plain_run, first, resumed):
        recipe.configure_optimizers()
    weights = []
    for step, recipe in enumerate((first, first, resumed, resumed), 1):
        if step == 3:
            resumed.restore([first.state_of(0)])
        recipe.training_step(step)
        plain_run.training_step(step)
        weights.append(plain_run.model.generator.dense.weight.detach().clone())
    assert torch.equal(resumed.model.generator.dense.weight, weights[3])
    expected = 2 / 3 * sum(weights[:3]) / 3 + weights[3] / 3
    torch.testing.assert_close(
        resumed.snapshot(resumed.state_of(0), 3, 4).weights["generator.dense.weight"], expected
    )
    (previews,) = resumed.watchers([None], range(1, 5), frozenset())
    torch.testing.assert_close(previews._model.generator.dense.weight, expected)


@pytest.mark.parametrize(("kind", "recipe"), [(CiwGAN, WassersteinGP), (WaveGAN, InformativeGP)])
def test_a_code_is_never_left_untaught(speech, kind, recipe):
    ingredients = Ingredients(
        partial(kind, length=2048, width=1), partial(torch.optim.Adam, lr=0.01), speech, 1
    )
    with pytest.raises(ValueError, match="go together"):
        recipe(ingredients, [0])


def test_a_resumed_code_is_learned_bit_for_bit(speech):
    ingredients = Ingredients(
        partial(FiwGAN, length=2048, width=1), partial(torch.optim.Adam, lr=0.01), speech, 2
    )
    whole, resumed = (InformativeGP(ingredients, [3], critic_updates=1) for _ in range(2))
    for recipe in (whole, resumed):
        recipe.configure_optimizers()
    whole.training_step(1)
    resumed.restore([copy.deepcopy(whole.state_of(0))])
    for recipe in (whole, resumed):
        recipe.training_step(2)
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), atol=0, rtol=0)
