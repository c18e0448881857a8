"""GestNet (Smith, O'Hara, Rosen and Smolensky 2021): a recurrent encoder and decoder with attention."""

import numpy as np
import torch
from torch import Tensor, nn

from phonoprobe.models.base import LayerSize, TrajectoryModel, checked

_INITIAL_RANGE = 0.08


class GestNet(TrajectoryModel):
    """Weights are (seed, input, output). One that the paper applies to a concatenation is kept in parts."""

    @checked
    def __init__(
        self,
        *,
        seeds: list[int],
        n_units: int,
        n_points: int,
        n_articulators: int,
        embedding_size: LayerSize = 32,
        hidden_size: LayerSize = 32,
        attention_size: LayerSize = 32,
    ) -> None:
        super().__init__()
        self.n_points = n_points
        generators = [np.random.default_rng(seed) for seed in seeds]

        def parameter(*shape: int) -> nn.Parameter:
            drawn = [generator.uniform(-_INITIAL_RANGE, _INITIAL_RANGE, shape) for generator in generators]
            return nn.Parameter(torch.from_numpy(np.stack(drawn)).float())

        self.embedding = parameter(n_units, embedding_size)
        self.encoder_input = parameter(embedding_size, hidden_size)
        self.encoder_recurrent = parameter(hidden_size, hidden_size)
        self.encoder_biases = parameter(
            2, hidden_size
        )  # two, as in nn.RNN: Adam moves their sum twice as fast
        self.attention_query = parameter(hidden_size, attention_size)
        self.attention_key = parameter(hidden_size, attention_size)
        self.attention_bias = parameter(1, attention_size)
        self.decoder_start = parameter(1, n_articulators)
        self.decoder_feedback = parameter(n_articulators, hidden_size)
        self.decoder_context = parameter(hidden_size, hidden_size)
        self.decoder_recurrent = parameter(hidden_size, hidden_size)
        self.decoder_biases = parameter(2, hidden_size)
        self.output_weight = parameter(
            n_articulators, hidden_size
        )  # (output, input): the long axis goes last
        self.output_bias = parameter(1, n_articulators)

    def forward(self, units: Tensor) -> tuple[Tensor, Tensor]:
        states, state = self.encode(units)
        # What depends on the encoder alone is computed once, not at every time point.
        keys = 2 * _affine(states, self.attention_key, self.attention_bias)
        contexts = _affine(states, self.decoder_context, self.decoder_biases.sum(1, keepdim=True))
        past_end = torch.where(units < 0, -torch.inf, 0.0)
        output_weight = self.output_weight.mT

        output = self.decoder_start.expand(-1, units.shape[1], -1)
        outputs, weights = [], []
        for _ in range(self.n_points):
            query = torch.bmm(state, self.attention_query).unsqueeze(2)
            # tanh(x) is 2 sigmoid(2x) - 1, which is faster, and softmax ignores the constant.
            scores = torch.sigmoid(keys.add(query, alpha=2)).sum(-1)
            weight = torch.softmax(past_end.add(scores, alpha=2), -1)
            drive = (weight.unsqueeze(-1) * contexts).sum(2)
            drive = torch.baddbmm(drive, output, self.decoder_feedback)
            state = torch.tanh(torch.baddbmm(drive, state, self.decoder_recurrent))
            output = torch.baddbmm(self.output_bias, state, output_weight)
            outputs.append(output)
            weights.append(weight)
        # The paper's attention map discounts a weight that falls on a small state.
        return torch.stack(outputs, 2), torch.stack(weights, 2) * states.norm(dim=-1).unsqueeze(2)

    def encode(self, units: Tensor) -> tuple[Tensor, Tensor]:
        """Every state (seed, word, position, hidden), and each word's last (seed, word, hidden)."""
        one_hot = units.unsqueeze(-1) == torch.arange(self.embedding.shape[1], device=units.device)
        embedded = torch.bmm(one_hot.flatten(1, 2).to(self.embedding.dtype), self.embedding)
        drives = torch.baddbmm(self.encoder_biases.sum(1, keepdim=True), embedded, self.encoder_input)
        first, *rest = drives.unflatten(1, units.shape[1:]).unbind(2)
        states = [torch.tanh(first)]
        for drive, unit in zip(rest, units.unbind(2)[1:], strict=True):
            state = torch.tanh(torch.baddbmm(drive, states[-1], self.encoder_recurrent))
            states.append(torch.where(unit.unsqueeze(-1) < 0, states[-1], state))
        return torch.stack(states, 2), states[-1]


def _affine(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.baddbmm(bias, states.flatten(1, 2), weight).unflatten(1, states.shape[1:3])
