"""Does the norm of a vowel's encoder state follow the strength of its gesture?"""

import math

import pandas as pd
import torch

from phonoprobe.corpora.gestural_harmony import Derivation, strength_of
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.models.gestnet import GestNet
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.scored import ScoreProbe, Unmeasurable, untrained


class StateNorms(ScoreProbe):
    """`state_norms`: the mean norm of each morpheme's vowel that a trigger overlaps in some word.

    `displacement`, the distance of its target from rest, is what else a norm might follow.
    """

    measure = "norm_strength_correlation"

    def tables(
        self, snapshot: Snapshot, lexicon: Lexicon, words: list[Derivation]
    ) -> dict[str, pd.DataFrame]:
        model, units = snapshot.model(), torch.from_numpy(lexicon.inputs())[None]
        if not isinstance(model, GestNet):
            raise Unmeasurable("needs GestNet's encoder")
        trained, initial = (
            one.encode(units)[0][0].norm(dim=-1).numpy() for one in (model, untrained(model, snapshot))
        )
        language = words[0].language
        rows = [
            {
                "unit": unit,
                "position": place + 1,
                "segment": segment,
                "overlapped": any(place in vowels for vowels in derivation.overlaps.values()),
                "norm": trained[number, place],
                "untrained_norm": initial[number, place],
            }
            for number, (word, derivation) in enumerate(zip(lexicon.words, words, strict=True))
            for place, (unit, segment) in enumerate(zip(word.units, word.segments, strict=True))
        ]
        table = pd.DataFrame(rows).groupby(["unit", "position", "segment"], as_index=False, sort=False).mean()
        table = table[table.pop("overlapped") > 0]
        table = table.assign(
            strength=[strength_of(language, segment) for segment in table["segment"]],
            displacement=[
                math.dist(language.posture(language.vowels[segment]), language.posture({}))
                for segment in table["segment"]
            ],
        ).dropna()
        if not (table.groupby("position")["strength"].nunique() > 1).any():
            raise Unmeasurable("needs overlapped vowels of different strengths in one position")
        return {"state_norms": table}
