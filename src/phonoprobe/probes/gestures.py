"""What GestNet produces for each word, and what it attends to meanwhile."""

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from phonoprobe.corpora.lexicon import POINTS_PER_SYLLABLE, Lexicon
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.base import Probe

# The first point is neutral and the second only halfway there.
_V1_HELD = slice(2, 1 + POINTS_PER_SYLLABLE)


class Attention(Probe):
    """`attention`: the softmax weight on a segment times the norm of its encoder state."""

    study = "gestures"

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        lexicon, _, attention = pronounce(snapshot)
        words = _describe(lexicon)
        if not attention.any():  # a model without attention
            return {"words": words}
        inputs = lexicon.inputs()
        segments = np.full(inputs.shape, "", dtype=object)
        segments[inputs >= 0] = [segment for word in lexicon.words for segment in word.segments]
        word, time, position = np.nonzero(np.broadcast_to(inputs[:, None] >= 0, attention.shape))
        table = {
            "word": words["word"].to_numpy()[word],
            "time": time + 1,
            "position": position + 1,
            "segment": segments[word, position],
            "attention": attention[word, time, position],
        }
        return {"attention": pd.DataFrame(table), "words": words}


class Trajectories(Probe):
    """`trajectories`: target and predicted movements. `heights`: the height that V1 comes out nearest."""

    study = "gestures"

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        lexicon, predicted, _ = pronounce(snapshot)
        word, time, articulator = np.indices(predicted.shape).reshape(3, -1)
        words = _describe(lexicon)
        table = {
            "word": words["word"].to_numpy()[word],
            "time": time + 1,
            "articulator": np.array(lexicon.articulators, dtype=object)[articulator],
            "target": lexicon.targets().ravel(),
            "predicted": predicted.ravel(),
        }
        return {"trajectories": pd.DataFrame(table), "heights": _heights(lexicon, words, predicted)}


def pronounce(snapshot: Snapshot) -> tuple[Lexicon, NDArray[np.float32], NDArray[np.float32]]:
    lexicon = Lexicon.from_dict(snapshot.data)
    trajectories, attention = snapshot.model()(torch.from_numpy(lexicon.inputs())[None])
    return lexicon, trajectories[0].numpy(), attention[0].numpy()


def _describe(lexicon: Lexicon) -> pd.DataFrame:
    rows = [(word.underlying, word.surface, word.shape, int(word.trigger)) for word in lexicon.words]
    return pd.DataFrame(rows, columns=["word", "surface", "shape", "trigger"])


def _heights(lexicon: Lexicon, words: pd.DataFrame, predicted: NDArray[np.float32]) -> pd.DataFrame:
    vcv = (words["shape"] == "VCV").to_numpy()
    targets = lexicon.targets()
    held = targets[vcv, _V1_HELD]
    if not held.size:
        return pd.DataFrame(columns=["word", "raised", "target", "produced", "nearest"])
    # Height is the articulator that tells first vowels apart: the tongue body, whatever a file calls it.
    articulator = held[:, -1].var(axis=0).argmax()
    target = held[:, -1, articulator]
    last_vowels = targets[vcv, min(2 * POINTS_PER_SYLLABLE, targets.shape[1] - 1), articulator]
    heights = np.union1d(target, last_vowels)
    produced = predicted[vcv, _V1_HELD, articulator].mean(axis=1)
    table = {
        "word": words["word"][vcv],
        "raised": (words["word"] != words["surface"])[vcv].astype(int),
        "target": target,
        "produced": produced,
        "nearest": heights[np.abs(produced[:, None] - heights).argmin(axis=1)],
    }
    return pd.DataFrame(table)
