"""GestNet (Smith, O'Hara, Rosen and Smolensky 2021): a recurrent encoder and decoder with attention."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from phonoprobe.models.base import LayerSize, TrajectoryModel, checked
from phonoprobe.models.cells import CELLS, State

_INITIAL_RANGE = 0.08


class GestNet(TrajectoryModel):
    """Weights are (seed, input, output). One that the paper applies to a concatenation is kept in parts.

    Without `attention`, the decoder knows the word only from the encoder's last state.
    """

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
        cell: Literal["rnn", "gru", "lstm"] = "rnn",
        attention: bool = True,
    ) -> None:
        super().__init__()
        self.n_points, self.cell, self.attends = n_points, CELLS[cell], attention
        gated_size = self.cell.gates * hidden_size
        generators = [np.random.default_rng(seed) for seed in seeds]

        def parameter(*shape: int) -> nn.Parameter:
            drawn = [generator.uniform(-_INITIAL_RANGE, _INITIAL_RANGE, shape) for generator in generators]
            return nn.Parameter(torch.from_numpy(np.stack(drawn)).float())

        self.embedding = parameter(n_units, embedding_size)
        self.encoder_input = parameter(embedding_size, gated_size)
        self.encoder_recurrent = parameter(hidden_size, gated_size)
        self.encoder_biases = parameter(2, gated_size)  # as in nn.RNN: Adam moves their sum twice as fast
        if attention:
            self.attention_query = parameter(hidden_size, attention_size)
            self.attention_key = parameter(hidden_size, attention_size)
            self.attention_bias = parameter(1, attention_size)
        self.decoder_start = parameter(1, n_articulators)
        self.decoder_feedback = parameter(n_articulators, gated_size)
        if attention:
            self.decoder_context = parameter(hidden_size, gated_size)
        self.decoder_recurrent = parameter(hidden_size, gated_size)
        self.decoder_biases = parameter(2, gated_size)
        self.output_weight = parameter(n_articulators, hidden_size)  # transposed: the long axis goes last
        self.output_bias = parameter(1, n_articulators)

    def forward(self, units: Tensor, blocked: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Attention goes elsewhere wherever `blocked` (seed, word, time, position) is true."""
        states, state = self.encode(units)
        cell = self.cell(self.decoder_recurrent, self.decoder_biases)
        # What depends on the encoder alone is computed once, not at every time point.
        if self.attends:
            keys = 2 * _affine(states, self.attention_key, self.attention_bias)
            contexts = _affine(states, self.decoder_context, cell.input_bias())
            past_end = torch.where(units < 0, -torch.inf, 0.0)
        else:
            context, weight = cell.input_bias(), states.new_zeros(units.shape)
        output_weight = self.output_weight.mT

        output = self.decoder_start.expand(-1, units.shape[1], -1)
        outputs, weights = [], []
        for point in range(self.n_points):
            if self.attends:
                query = torch.bmm(state[0], self.attention_query).unsqueeze(2)
                # tanh(x) is 2 sigmoid(2x) - 1, which is faster, and softmax ignores the constant.
                scores = torch.sigmoid(keys.add(query, alpha=2)).sum(-1)
                barred = (
                    past_end if blocked is None else past_end.masked_fill(blocked[:, :, point], -torch.inf)
                )
                weight = torch.softmax(barred.add(scores, alpha=2), -1)
                context = (weight.unsqueeze(-1) * contexts).sum(2)
            state = cell(torch.baddbmm(context, output, self.decoder_feedback), state)
            output = torch.baddbmm(self.output_bias, state[0], output_weight)
            outputs.append(output)
            weights.append(weight)
        # The paper's attention map discounts a weight that falls on a small state.
        return torch.stack(outputs, 2), torch.stack(weights, 2) * states.norm(dim=-1).unsqueeze(2)

    def encode(self, units: Tensor) -> tuple[Tensor, State]:
        """Every hidden vector (seed, word, position, hidden), and each word's last state."""
        cell = self.cell(self.encoder_recurrent, self.encoder_biases)
        one_hot = units.unsqueeze(-1) == torch.arange(self.embedding.shape[1], device=units.device)
        embedded = torch.bmm(one_hot.flatten(1, 2).to(self.embedding.dtype), self.embedding)
        drives = torch.baddbmm(cell.input_bias(), embedded, self.encoder_input)
        first, *rest = drives.unflatten(1, units.shape[1:]).unbind(2)
        states = [cell(first, None)]
        for drive, unit in zip(rest, units.unbind(2)[1:], strict=True):
            parts = zip(states[-1], cell(drive, states[-1]), strict=True)
            states.append(tuple(torch.where(unit.unsqueeze(-1) < 0, old, new) for old, new in parts))
        return torch.stack([state[0] for state in states], 2), states[-1]


def _affine(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.baddbmm(bias, states.flatten(1, 2), weight).unflatten(1, states.shape[1:3])
