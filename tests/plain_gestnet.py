import torch
from torch import nn


class PlainGestNet(nn.Module):
    """Equations 2 to 6 of the paper for one word, from torch's own layers, with one seed's weights."""

    def __init__(self, stacked, place):
        super().__init__()
        _, n_units, embedding = stacked.embedding.shape
        _, hidden, attention = stacked.attention_query.shape
        self.embedding = nn.Embedding(n_units, embedding)
        self.encoder = nn.RNN(embedding, hidden)
        self.attention = nn.Linear(2 * hidden, attention)
        self.decoder = nn.RNN(2 + hidden, hidden)
        self.output = nn.Linear(hidden, 2)
        self.start = nn.Parameter(torch.empty(1, 2))
        self.to(stacked.embedding.dtype)
        pairs = self.pairs({name: value[place] for name, value in stacked.state_dict().items()})
        assert len(pairs) == len(list(self.parameters()))
        for parameter, value in pairs:
            parameter.data.copy_(value)

    def pairs(self, ours):
        return [
            (self.embedding.weight, ours["embedding"]),
            (self.encoder.weight_ih_l0, ours["encoder_input"].T),
            (self.encoder.weight_hh_l0, ours["encoder_recurrent"].T),
            (self.encoder.bias_ih_l0, ours["encoder_biases"][0]),
            (self.encoder.bias_hh_l0, ours["encoder_biases"][1]),
            (self.attention.weight, torch.cat([ours["attention_query"], ours["attention_key"]]).T),
            (self.attention.bias, ours["attention_bias"][0]),
            (self.decoder.weight_ih_l0, torch.cat([ours["decoder_feedback"], ours["decoder_context"]]).T),
            (self.decoder.weight_hh_l0, ours["decoder_recurrent"].T),
            (self.decoder.bias_ih_l0, ours["decoder_biases"][0]),
            (self.decoder.bias_hh_l0, ours["decoder_biases"][1]),
            (self.output.weight, ours["output_weight"]),
            (self.output.bias, ours["output_bias"][0]),
            (self.start, ours["decoder_start"]),
        ]

    def forward(self, word):
        states, state = self.encoder(self.embedding(word))
        outputs, maps = [self.start], []
        for _ in range(10):
            paired = torch.cat([state.expand_as(states), states], 1)
            weights = self.attention(paired).tanh().sum(1).softmax(0)
            _, state = self.decoder(torch.cat([outputs[-1], weights[None] @ states], 1), state)
            outputs.append(self.output(state))
            maps.append(weights * states.norm(dim=1))
        return torch.cat(outputs[1:]), torch.stack(maps)
