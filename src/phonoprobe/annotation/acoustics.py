"""A check through Praat that shares only segment times and the word's shape with the recogniser."""

from collections import defaultdict
from collections.abc import Iterable
from math import isnan, nan

import numpy as np
import parselmouth

from phonoprobe.corpora.audio import Audio
from phonoprobe.corpora.spoken_language import Parse, SpokenLanguage, Value

_WINDOW_SECONDS = 0.052  # one frame of either analysis
_FORMANT_CEILING = 5500
Cuts = dict[
    str, list[float]
]  # for each measure, its cut and whether the feature lies above (1) or below (-1)


class AcousticCheck:
    """Measures each cue in the slots where a label asks for its feature, as columns such as `v2_f2`."""

    def __init__(self, language: SpokenLanguage, rate: int) -> None:
        self._language, self._rate = language, rate
        self.labels = {
            name: label for name, label in language.labels.items() if language.cues.keys() & label.features
        }
        self.measures = {
            f"{slot}_{language.cues[feature]}": (slot, feature)
            for label in self.labels.values()
            for slot in (label.slot, label.same_as)
            for feature in label.features
            if slot and feature in language.cues
        }

    def measure(self, audio: Audio, parse: Parse, boundaries: list[float]) -> dict[str, float]:
        measured = {}
        for name, (slot, feature) in self.measures.items():
            if slot in parse:
                place = list(parse).index(slot)
                sound = self._excerpt(audio, (boundaries[place] + boundaries[place + 1]) / 2)
                cue = self._language.cues[feature]
                measured[name] = _voicing(sound) if cue == "voicing" else _formant(sound, int(cue[1]))
        return measured

    def find_cuts(self, examples: Iterable[tuple[Parse, dict[str, float]]]) -> Cuts:
        """For each measure, the cut that best parts known words with its feature from those without."""
        values: dict[str, list[tuple[float, bool]]] = defaultdict(list)
        for parse, measured in examples:
            for name, value in measured.items():
                slot, feature = self.measures[name]
                if not isnan(value):
                    values[name].append((value, feature in self._language.segments[parse[slot]]))
        return {
            name: _best_cut(pairs) for name, pairs in values.items() if len({has for _, has in pairs}) == 2
        }

    def label(self, parse: Parse, measured: dict[str, float], cuts: Cuts) -> dict[str, Value]:
        """The labels again, with Praat deciding every feature that has a cue."""

        def has_feature(slot: str, feature: str) -> bool:
            if feature not in self._language.cues:
                return feature in self._language.segments[parse[slot]]
            name = f"{slot}_{self._language.cues[feature]}"
            if name not in cuts or isnan(measured[name]):
                raise _Unmeasured
            cut, side = cuts[name]
            return side * (measured[name] - cut) > 0

        values: dict[str, Value] = {}
        for name, label in self.labels.items():
            try:
                values[name] = label.value(parse, has_feature)
            except _Unmeasured:
                values[name] = None
        return values

    def _excerpt(self, audio: Audio, middle: float) -> parselmouth.Sound:
        size = round(_WINDOW_SECONDS * self._rate)
        start = min(max(round(middle * self._rate) - size // 2, 0), max(len(audio) - size, 0))
        samples = np.zeros(size)
        samples[: len(audio) - start] = audio[start : start + size]
        return parselmouth.Sound(samples, self._rate)


class _Unmeasured(Exception):
    pass


def _formant(sound: parselmouth.Sound, number: int) -> float:
    if not sound.values.any():
        return nan
    ceiling = min(_FORMANT_CEILING, sound.sampling_frequency / 2)
    formants = sound.to_formant_burg(0.1, ceiling // 1000, ceiling)
    return round(formants.get_value_at_time(number, sound.duration / 2), 0)


def _voicing(sound: parselmouth.Sound) -> float:
    """The strength of periodicity, from 0 to 1."""
    pitch = sound.to_pitch_ac(time_step=0.1, pitch_floor=65, voicing_threshold=0.1, pitch_ceiling=400)
    return round(float(pitch.selected_array["strength"].mean()), 3)


def _best_cut(pairs: list[tuple[float, bool]]) -> list[float]:
    values, has = map(np.array, zip(*sorted(pairs), strict=True))
    gap = (np.cumsum(~has) / (~has).sum() - np.cumsum(has) / has.sum())[:-1] * (np.diff(values) > 0)
    best = np.abs(gap).argmax()
    return [float(values[best : best + 2].mean()), float(np.sign(gap[best]))]
