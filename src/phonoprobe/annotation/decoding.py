"""From CTC scores to the best word of any of a language's shapes.

A shape, or a filler of a slot, that the lexicon never has needs clearer evidence. No combination of fillers
is favoured, so disharmony and voicing after a prefix cost nothing.
"""

import itertools

import torch
from torch import Tensor

from phonoprobe.annotation.viterbi import Graph, best_paths
from phonoprobe.corpora.spoken_language import Shape, SpokenLanguage

BLANK = 0
_UNATTESTED = -2.5  # log odds


def class_numbers(language: SpokenLanguage) -> dict[str, int]:
    return {segment: number for number, segment in enumerate(language.segments, BLANK + 1)}


class Decoder:
    """A state is the start of a shape, with the segment in its last slot or the blank that follows it."""

    def __init__(self, language: SpokenLanguage, lexicon: list[list[str]]) -> None:
        numbers = class_numbers(language)
        shapes, fillers = language.attested(lexicon)
        usual = {(slot, numbers[segment]) for slot, segment in fillers}
        endings = dict.fromkeys(language.shapes, _UNATTESTED) | dict.fromkeys(shapes, 0.0)
        beginnings: dict[Shape, list[int]] = {(): [BLANK]}
        for shape in language.shapes:
            for end, slot in enumerate(shape, 1):
                beginnings[shape[:end]] = [BLANK, *(numbers[segment] for segment in language.fillers[slot])]
        states = [(beginning, number) for beginning, classes in beginnings.items() for number in classes]
        places = {state: place for place, state in enumerate(states)}

        predecessors = []
        for beginning, number in states:
            before = beginning if number == BLANK else beginning[:-1]
            others = [places[before, other] for other in beginnings[before] if other != number]
            predecessors.append(others or [places[beginning, number]])
        most = max(map(len, predecessors))
        self._classes = torch.tensor([number for _, number in states])
        self._graph = Graph(
            torch.tensor([choices + choices[:1] * (most - len(choices)) for choices in predecessors]),
            starts=torch.tensor([len(beginning) == (number != BLANK) for beginning, number in states]),
            entering=torch.tensor(
                [
                    _UNATTESTED * (number != BLANK and (start[-1], number) not in usual)
                    for start, number in states
                ]
            ),
            ending=torch.tensor([endings.get(beginning, -torch.inf) for beginning, _ in states]),
        )

    def __call__(self, scores: Tensor, lengths: Tensor) -> list[list[int]]:
        """From log probabilities (clip, frame, class) to each clip's classes."""
        paths = self._classes[best_paths(scores[:, :, self._classes], lengths, self._graph)]
        return [
            [number for number, _ in itertools.groupby(path) if number != BLANK] for path in paths.tolist()
        ]
