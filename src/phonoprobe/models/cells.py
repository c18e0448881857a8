"""Recurrent cells for a stack of seeds, with the gates of nn.RNN, nn.GRU and nn.LSTM in torch's order.

A cell's `drive` (seed, word, gates × hidden) is its input times the input weights, plus `input_bias`. Its
state is a tuple that starts with the hidden vector, or None for zeros.
"""

from typing import ClassVar

import torch
from torch import Tensor

State = tuple[Tensor, ...]


class Cell:
    gates: ClassVar[int]

    def __init__(self, recurrent: Tensor, biases: Tensor) -> None:
        self.recurrent, self.biases = recurrent, biases

    def input_bias(self) -> Tensor:
        return self.biases.sum(1, keepdim=True)

    def __call__(self, drive: Tensor, state: State | None) -> State:
        raise NotImplementedError

    def _with_recurrence(self, drive: Tensor, state: State | None) -> Tensor:
        return torch.baddbmm(drive, state[0], self.recurrent) if state else drive


class Elman(Cell):
    gates = 1

    def __call__(self, drive: Tensor, state: State | None) -> State:
        return (torch.tanh(self._with_recurrence(drive, state)),)


class GRU(Cell):
    gates = 3

    def input_bias(self) -> Tensor:
        return self.biases[:, :1]  # the reset gate scales the other

    def __call__(self, drive: Tensor, state: State | None) -> State:
        reset, update, new = drive.chunk(3, -1)
        past_reset, past_update, past_new = self._with_recurrence(self.biases[:, 1:], state).chunk(3, -1)
        new = torch.tanh(new + torch.sigmoid(reset + past_reset) * past_new)
        kept = torch.sigmoid(update + past_update)
        return (new + kept * (state[0] - new if state else -new),)


class LSTM(Cell):
    gates = 4

    def __call__(self, drive: Tensor, state: State | None) -> State:
        admit, keep, new, emit = self._with_recurrence(drive, state).chunk(4, -1)
        memory = torch.sigmoid(admit) * torch.tanh(new)
        if state:
            memory = memory + torch.sigmoid(keep) * state[1]
        return torch.sigmoid(emit) * torch.tanh(memory), memory


CELLS: dict[str, type[Cell]] = {"rnn": Elman, "gru": GRU, "lstm": LSTM}
