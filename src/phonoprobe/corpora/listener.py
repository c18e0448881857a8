"""Whether a predicted trajectory has the right vowels."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from phonoprobe.corpora.lexicon import POINTS_PER_SYLLABLE, Lexicon

_SAME_VOWEL = 0.1  # of the distance between the two most different vowels


class Listener:
    """Hears a vowel at its syllable's last point, as the nearest of the lexicon's surface vowels."""

    def __init__(self, lexicon: Lexicon) -> None:
        if untimed := [word.underlying for word in lexicon.words if not word.is_timed_by_syllable]:
            raise ValueError(f"/{untimed[0]}/ does not have V and CV syllables of four time points each")
        counts = np.array([word.shape.count("V") for word in lexicon.words])
        self._word, syllable = np.nonzero(np.arange(counts.max()) < counts[:, None])
        self._time = POINTS_PER_SYLLABLE * (syllable + 1)
        self._first_syllables = np.flatnonzero(syllable == 0)
        targets = lexicon.targets()[self._word, self._time]
        self._vowels, meant = np.unique(targets, axis=0, return_inverse=True)
        self._meant = meant.ravel()
        apart = cdist(self._vowels, self._vowels)
        # Blending gives targets too close together to count as different vowels.
        self._same = apart <= _SAME_VOWEL * apart.max()

    def words_right(self, predicted: NDArray[np.float32]) -> NDArray[np.bool_]:
        """From (word, time, articulator), whether all of each word's vowels are heard as meant."""
        heard = cdist(predicted[self._word, self._time], self._vowels).argmin(axis=1)
        return np.logical_and.reduceat(self._same[self._meant, heard], self._first_syllables)
