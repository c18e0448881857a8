"""Figures of GestNet's measures that have no published figure."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phonoprobe.files.tables import Tables
from phonoprobe.report.figure import BLUE, GREY, ORANGE, Plate

# Each plate's caption, its axis, and the measures on it.
_COMPARISONS = {
    "score_match": (
        "How well attention matches the gestural score, beside its controls.",
        "Correlation with the score",
        ["attention_score_match", "match_untrained"]
        + [f"match_shuffled_{what}" for what in ("segments", "times", "words")],
    ),
    "heldout": (
        "Words with every vowel right, trained and held out.",
        "Share of words",
        ["heldout_words_right", "words_right", "heldout_changed_words_right", "changed_words_right"],
    ),
    "blocked_trigger": (
        "What blocking attention to the trigger does. 1 is all the way back to the vowel's own target.",
        "Share of the change",
        ["raising_undone", "raising_undone_control", "raising_undone_over_control", "raising_present"],
    ),
    "state_norms": (
        "Whether the norm of a vowel's encoder state follows its strength, or its distance from rest.",
        "Rank correlation",
        ["norm_strength_correlation", "norm_strength_untrained", "norm_displacement_correlation"],
    ),
    "saltation_cost": (
        "For how many more epochs the average word is wrong under saltation than under the chain shift.",
        "Epochs",
        ["saltation_cost"],
    ),
}


def plates(tables: Tables) -> Iterator[Plate]:
    if "saltation_curves" in tables:
        caption = "Words with a wrong vowel after each epoch, averaged over the same seeds in both languages."
        yield Plate("saltation", caption, _learning(tables["saltation_curves"]))
    if "measures_by_seed" not in tables:
        return
    by_seed = dict(list(tables["measures_by_seed"].groupby("measure")["value"]))
    for name, (caption, axis, measures) in _COMPARISONS.items():
        if measures[0] in by_seed:
            shown = {measure: by_seed[measure] for measure in measures if measure in by_seed}
            figure = _strips(shown, tables["measures"].set_index("measure"), axis)
            yield Plate(name, f"{caption} Dots are seeds; bars are 95% intervals of the mean.", figure)


def _strips(by_seed: dict[str, pd.Series], means: pd.DataFrame, axis: str) -> Figure:
    height = 0.7 + 0.5 * len(by_seed)
    figure = Figure(figsize=(9, height))
    axes = figure.subplots(gridspec_kw={"left": 0.24, "right": 0.98, "bottom": 0.5 / height, "top": 0.98})
    for row, (name, values) in enumerate(by_seed.items()):
        mean = means.loc[name]
        axes.plot(
            values, row + np.linspace(-0.25, 0.25, len(values)), "o", color=GREY, markersize=3, alpha=0.6
        )
        axes.plot([mean["low"], mean["high"]], [row, row], color=BLUE, linewidth=2.5)
        axes.plot(mean["estimate"], row, "|", color=BLUE, markersize=14, markeredgewidth=2)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set_yticks(range(len(by_seed)), by_seed)
    axes.set(xlabel=axis, ylim=(len(by_seed) - 0.5, -0.5))
    return figure


def _learning(curves: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3))
    axes = figure.subplots(gridspec_kw={"left": 0.08, "right": 0.99, "bottom": 0.16, "top": 0.96})
    for (language, curve), colour in zip(curves.groupby("language"), (BLUE, ORANGE), strict=False):
        axes.plot(
            curve["step"], curve["wrong_words"], "o" if len(curve) == 1 else "-", color=colour, label=language
        )
    axes.set(xlabel="Epoch", ylabel="Share of words", ylim=(0, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(loc="upper right")
    return figure
