"""WaveGAN and its losses from torch's own functions, channels first, on a model's weights."""

import torch
from torch.nn import functional


def generate(generator, latents):
    dense = latents @ generator.dense.weight + generator.dense.bias
    x = dense.view(len(latents), -1, generator.layers[0].weight.shape[0]).mT
    for layer in generator.layers:
        left = (layer.weight.shape[1] - 4) // 2
        full = functional.conv_transpose1d(x.relu(), layer.weight.mT, layer.bias, stride=4)
        x = full[:, :, left : left + 4 * x.shape[2]]
    return x[:, 0].tanh()


def score(critic, audio, shifts):
    return logits(critic, audio, shifts)[:, 0]


def logits(critic, audio, shifts):
    x = audio[:, None]
    for layer, shift in zip(critic.layers, [*shifts, 0], strict=True):
        padding = layer.weight.shape[1] - 4
        padded = functional.pad(x, (padding // 2, padding - padding // 2))
        x = functional.leaky_relu(functional.conv1d(padded, layer.weight.mT, layer.bias, stride=4), 0.2)
        left, right = max(shift, 0), max(-shift, 0)
        x = functional.pad(x, (left, right), mode="reflect")[:, :, right : right + x.shape[2]]
    return x.mT.flatten(1) @ critic.dense.weight + critic.dense.bias


def critic_losses(critic, real, fake, mix, shifts):
    between = (real + mix[:, None] * (fake - real)).requires_grad_()
    (slope,) = torch.autograd.grad(score(critic, between, shifts[2]).sum(), between, create_graph=True)
    distance = score(critic, real, shifts[0]).mean() - score(critic, fake, shifts[1]).mean()
    return distance, ((slope.square().sum(1).sqrt() - 1) ** 2).mean()
