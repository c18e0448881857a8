"""How well attention matches the gestural score."""

from collections import defaultdict

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from phonoprobe.corpora.gestural_harmony import Derivation, score_table
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.scored import ScoreProbe, Unmeasurable, untrained

Maps = NDArray[np.floating]  # word, time, position


class ScoreMatch(ScoreProbe):
    """`score_match`: for each word, the correlation of its attention map with where its gestures are active,
    over its segments and the points at which it is spoken. `scores`: those gestures."""

    measure = "attention_score_match"

    def tables(
        self, snapshot: Snapshot, lexicon: Lexicon, words: list[Derivation]
    ) -> dict[str, pd.DataFrame]:
        model, units = snapshot.model(), torch.from_numpy(lexicon.inputs())[None]
        trained, initial = (one(units)[1][0].double().numpy() for one in (model, untrained(model, snapshot)))
        if not trained.any():
            raise Unmeasurable("the model has no attention")
        by_shape = defaultdict(list)
        for number, word in enumerate(words):
            by_shape[word.shape].append(number)
        by_shape.pop("V", None)  # one gesture, active throughout: nothing to correlate
        if not by_shape:
            raise Unmeasurable("needs words of two segments or more")

        parts = []
        for shape, numbers in by_shape.items():
            spoken = (numbers, slice(1, words[numbers[0]].periods[-1].stop), slice(len(shape)))
            active = np.stack([_activation(words[number]) for number in numbers])
            described = {
                "word": [words[number].underlying for number in numbers],
                "syllables": shape.count("V"),
            }
            parts.append(pd.DataFrame(described | correlations(trained[spoken], initial[spoken], active)))
        # Words read off a table have made-up names for their changed vowels.
        scores = score_table(words)
        scores["surface"] = scores["word"].map({word.underlying: word.surface for word in lexicon.words})
        return {"score_match": pd.concat(parts, ignore_index=True), "scores": scores}


def correlations(trained: Maps, initial: Maps, active: Maps) -> dict[str, NDArray[np.floating]]:
    """Shuffling changes no map's mean or spread, so the mean over every shuffle needs no sampling."""
    attention, score = _standardised(trained), _standardised(active)
    maps = {
        "match": attention,
        "untrained": _standardised(initial),
        "shuffled_segments": attention.mean(axis=2, keepdims=True),
        "shuffled_times": attention.mean(axis=1, keepdims=True),
        "shuffled_words": attention.mean(axis=0),  # of one shape, whose scores differ in harmony alone
    }
    return {name: (one * score).mean(axis=(1, 2)) for name, one in maps.items()}


def _standardised(maps: Maps) -> Maps:
    """A flat map becomes zeros, and so matches nothing."""
    spread = maps.std(axis=(1, 2), keepdims=True)
    return (maps - maps.mean(axis=(1, 2), keepdims=True)) / np.where(spread > 0, spread, np.inf)


def _activation(word: Derivation) -> Maps:
    active = np.zeros((word.periods[-1].stop, len(word.segments)))
    for gesture in word.score():
        active[gesture.active, gesture.position] = 1
    return active[1:]
