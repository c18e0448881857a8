"""How well each word is said, whether or not it was trained on."""

import numpy as np
import pandas as pd

from phonoprobe.corpora.listener import Listener
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.base import Probe
from phonoprobe.probes.gestures import pronounce


class WordAccuracy(Probe):
    """`accuracy`: each word's loss and whether its vowels are right. The baseline says the mean word."""

    study = "gestures"

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        lexicon, predicted, _ = pronounce(snapshot)
        targets = lexicon.targets()
        held_out = np.isin(np.arange(len(targets)), snapshot.data.get("held_out", []))
        has_syllables = all(word.is_timed_by_syllable for word in lexicon.words)
        table = {
            "word": [word.underlying for word in lexicon.words],
            "changed": [int(word.surface != word.underlying) for word in lexicon.words],
            "held_out": held_out.astype(int),
            "loss": np.square(predicted - targets).sum(axis=(1, 2)),
            "baseline_loss": np.square(targets[~held_out].mean(axis=0) - targets).sum(axis=(1, 2)),
            "right": Listener(lexicon).words_right(predicted).astype(int) if has_syllables else np.nan,
        }
        return {"accuracy": pd.DataFrame(table)}
