"""What the probes that set GestNet beside the Gestural Harmony Model share."""

from typing import ClassVar

import pandas as pd

from phonoprobe.corpora.gestural_harmony import Derivation
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.corpora.recovered_language import NoScore, derivations_of
from phonoprobe.models.base import Model
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.base import Probe


class Unmeasurable(Exception):
    """Says why this model or language does not allow the measure."""


class ScoreProbe(Probe):
    """Where it has nothing to measure, its one table is `unmeasured`, with the reason."""

    study = "gestures"
    measure: ClassVar[str]

    def __call__(self, snapshot: Snapshot) -> dict[str, pd.DataFrame]:
        lexicon = Lexicon.from_dict(snapshot.data)
        try:
            return self.tables(snapshot, lexicon, derivations_of(lexicon))
        except NoScore as error:
            reason = f"the words have no gestural score: {error}"
        except Unmeasurable as error:
            reason = str(error)
        return {"unmeasured": pd.DataFrame({"measure": [self.measure], "reason": [reason]})}

    def tables(
        self, snapshot: Snapshot, lexicon: Lexicon, words: list[Derivation]
    ) -> dict[str, pd.DataFrame]:
        raise NotImplementedError


def untrained[M: Model](model: M, snapshot: Snapshot) -> M:
    """The same seed before its first update."""
    return type(model)(**snapshot.arguments).eval().requires_grad_(False)
