"""The best path through a graph of states, for many clips at once."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Graph:
    predecessors: Tensor  # (state, choice). A path may also stay where it is
    starts: Tensor  # (state), true where a path may start
    entering: Tensor  # (state), the log score of moving there
    ending: Tensor  # (state) or (clip, state), the log score of stopping there


def best_paths(scores: Tensor, lengths: Tensor, graph: Graph) -> Tensor:
    """From log scores (clip, frame, state) to states (clip, frame). Frames past a length repeat the last."""
    by_frame = scores.permute(1, 2, 0).contiguous()  # with clips last, choosing states copies whole rows
    totals = [(by_frame[0] + graph.entering[:, None]).masked_fill(~graph.starts[:, None], -torch.inf)]
    for frame in by_frame[1:]:
        moved = totals[-1][graph.predecessors].amax(1) + graph.entering[:, None]
        totals.append(torch.maximum(totals[-1], moved) + frame)

    clips = torch.arange(len(scores))
    last = torch.stack(totals)[lengths - 1, :, clips]
    path = [(last + graph.ending).argmax(1)]
    for frame in range(len(totals) - 1, 0, -1):
        choices = graph.predecessors[path[-1]]
        best, choice = totals[frame - 1][choices, clips[:, None]].max(1)
        moved = best + graph.entering[path[-1]] > totals[frame - 1][path[-1], clips]
        path.append(torch.where(moved & (frame < lengths), choices[clips, choice], path[-1]))
    return torch.stack(path[::-1], 1)


def align(scores: Tensor, lengths: Tensor, sequences: list[list[int]]) -> Tensor:
    """Each frame's place (clip, frame) in its clip's sequence of classes, all of which are passed in order.

    `scores` is (clip, frame, class).
    """
    classes = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(sequence) for sequence in sequences], batch_first=True
    )
    places = torch.arange(classes.shape[1])
    ends = places == torch.tensor([len(sequence) - 1 for sequence in sequences])[:, None]
    graph = Graph(
        (places[:, None] - 1).clamp(min=0), places == 0, torch.zeros(len(places)), ends.float().log()
    )
    return best_paths(scores.gather(2, classes[:, None].expand(-1, scores.shape[1], -1)), lengths, graph)
