import torch
from torch import nn

LAYERS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


class PlainGestNet(nn.Module):
    """Equations 2 to 6 of the paper for one word, from torch's own layers, with one seed's weights."""

    def __init__(self, stacked, place, cell="rnn", attention=True):
        super().__init__()
        _, n_units, embedding = stacked.embedding.shape
        hidden, self.n_points = stacked.output_weight.shape[-1], stacked.n_points
        self.embedding = nn.Embedding(n_units, embedding)
        self.encoder = LAYERS[cell](embedding, hidden)
        self.attention = nn.Linear(2 * hidden, stacked.attention_bias.shape[-1]) if attention else None
        self.decoder = LAYERS[cell](2 + hidden * attention, hidden)
        self.output = nn.Linear(hidden, 2)
        self.start = nn.Parameter(torch.empty(1, 2))
        self.to(stacked.embedding.dtype)
        pairs = self.pairs({name: value[place] for name, value in stacked.state_dict().items()})
        assert len(pairs) == len(list(self.parameters()))
        for parameter, value in pairs:
            parameter.data.copy_(value)

    def pairs(self, ours):
        decoder_input, attention = ours["decoder_feedback"], []
        if self.attention:
            decoder_input = torch.cat([decoder_input, ours["decoder_context"]])
            attention = [
                (self.attention.weight, torch.cat([ours["attention_query"], ours["attention_key"]]).T),
                (self.attention.bias, ours["attention_bias"][0]),
            ]
        return [
            (self.embedding.weight, ours["embedding"]),
            (self.encoder.weight_ih_l0, ours["encoder_input"].T),
            (self.encoder.weight_hh_l0, ours["encoder_recurrent"].T),
            (self.encoder.bias_ih_l0, ours["encoder_biases"][0]),
            (self.encoder.bias_hh_l0, ours["encoder_biases"][1]),
            *attention,
            (self.decoder.weight_ih_l0, decoder_input.T),
            (self.decoder.weight_hh_l0, ours["decoder_recurrent"].T),
            (self.decoder.bias_ih_l0, ours["decoder_biases"][0]),
            (self.decoder.bias_hh_l0, ours["decoder_biases"][1]),
            (self.output.weight, ours["output_weight"]),
            (self.output.bias, ours["output_bias"][0]),
            (self.start, ours["decoder_start"]),
        ]

    def forward(self, word, blocked=None):
        states, state = self.encoder(self.embedding(word))
        hidden, outputs, maps = states[-1:], [self.start], []
        for point in range(self.n_points):
            fed, weights = outputs[-1], torch.zeros(len(word))
            if self.attention:
                scores = self.attention(torch.cat([hidden.expand_as(states), states], 1)).tanh().sum(1)
                weights = scores.softmax(0)
                if blocked is not None:
                    weights = weights * ~blocked[point] / weights[~blocked[point]].sum()
                fed = torch.cat([fed, weights[None] @ states], 1)
            hidden, state = self.decoder(fed, state)
            outputs.append(self.output(hidden))
            maps.append(weights * states.norm(dim=1))
        return torch.cat(outputs[1:]), torch.stack(maps)
