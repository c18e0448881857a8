"""Does blocking attention to the trigger undo the harmony?"""

import inspect
from collections import defaultdict

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from phonoprobe.corpora.gestural_harmony import Derivation
from phonoprobe.corpora.lexicon import Lexicon
from phonoprobe.models.snapshot import Snapshot
from phonoprobe.probes.scored import ScoreProbe, Unmeasurable


class BlockedTrigger(ScoreProbe):
    """`blocked_trigger`: where each changed vowel comes out, `intact` and with the trigger `blocked`.

    Places are in mm along the line from its changed target, at 0, to its own, at `distance`. The control is
    the same block on a word that has a morpheme with no trigger in place of the trigger's.
    """

    measure = "raising_undone"

    def tables(
        self, snapshot: Snapshot, lexicon: Lexicon, words: list[Derivation]
    ) -> dict[str, pd.DataFrame]:
        model, inputs, targets = snapshot.model(), lexicon.inputs(), lexicon.targets()
        if "blocked" not in inspect.signature(model.forward).parameters:
            raise Unmeasurable("the model's forward takes no `blocked` mask")
        intact, attention = (part[0].numpy() for part in model(torch.from_numpy(inputs)[None]))
        if not attention.any():
            raise Unmeasurable("the model has no attention")
        changes = {number: change for number, word in enumerate(words) if (change := _changes(word))}
        if not changes:
            raise Unmeasurable("harmony changes no vowel")

        controls = _controls(words, list(changes), snapshot.seed)
        masks = torch.from_numpy(np.stack([_mask(words[number], attention.shape[1:]) for number in changes]))
        blocked, control_blocked = (
            model(torch.from_numpy(inputs[numbers])[None], blocked=masks[None])[0][0].numpy()
            for numbers in (list(changes), [controls.get(number, number) for number in changes])
        )
        rows = []
        for trial, (number, change) in enumerate(changes.items()):
            word, control = words[number], controls.get(number)
            outputs = {"intact": intact[number], "blocked": blocked[trial]}
            if control is not None:
                outputs |= {"control_intact": intact[control], "control_blocked": control_blocked[trial]}
            for place, back in change.items():
                distance, period = np.linalg.norm(back), word.periods[place]
                target = targets[number, period[-1]]
                held = [time for time in period if np.isclose((targets[number, time] - target) @ back, 0)]
                row = {"word": word.underlying, "position": place + 1, "segment": word.segments[place]}
                places = {
                    name: (one[held].mean(0) - target) @ back / distance for name, one in outputs.items()
                }
                rows.append(row | {"distance": distance} | places)
        columns = [*row, "distance", "intact", "blocked", "control_intact", "control_blocked"]
        return {"blocked_trigger": pd.DataFrame(rows, columns=columns)}


def _changes(word: Derivation) -> dict[int, NDArray[np.float64]]:
    """For each changed vowel, the way back to its own targets."""
    posture, own = word.language.posture, word.language.targets_of
    ways = [
        np.subtract(posture(own(one)), posture(to))
        for one, to in zip(word.segments, word.targets, strict=True)
    ]
    return {place: way for place, way in enumerate(ways) if not np.allclose(way, 0)}


def _mask(word: Derivation, size: tuple[int, ...]) -> NDArray[np.bool_]:
    """(time, position): a trigger may be attended to only as any other segment would be active."""
    mask = np.zeros(size, bool)
    for gesture in word.score():
        mask[: gesture.scheduled.start, gesture.position] |= gesture.anticipatory
        mask[gesture.scheduled.stop :, gesture.position] |= gesture.persistent
    return mask


def _controls(words: list[Derivation], changed: list[int], seed: int) -> dict[int, int]:
    """For each changed word that has any, a random one of its controls."""

    def frame(word: Derivation, open_slots: set[str]) -> tuple[object, ...]:
        forms = word.morphemes.items()
        return tuple(
            word.language.shape_of(form) if kind in open_slots else tuple(form) for kind, form in forms
        )

    plain = defaultdict(list)
    for number, word in enumerate(words):
        for kind in word.morphemes if not word.overlaps else ():
            plain[frame(word, {kind})].append(number)
    generator, controls = np.random.default_rng(seed), {}
    for number in changed:
        word = words[number]
        kinds = [kind for kind, form in word.morphemes.items() for _ in form]
        open_slots: set[str] = {kinds[trigger] for trigger in word.overlaps}
        elsewhere = all(kinds[place] not in open_slots for place in _changes(word))
        if elsewhere and (candidates := plain.get(frame(word, open_slots))):
            controls[number] = int(generator.choice(candidates))
    return controls
