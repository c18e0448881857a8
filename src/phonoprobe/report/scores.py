"""Gestural scores, drawn as boxes on one tier for each articulator."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from phonoprobe.report.figure import BLUE, GREY, ORANGE

_ROW_INCHES = 0.27


def draw_scores(scores: pd.DataFrame, trajectories: pd.DataFrame | None = None) -> Figure:
    """A column for each word of a `score_table`, above its target trajectories if they are given."""
    words = dict(list(scores.groupby("word", sort=False)))
    lanes = {word: _lanes(gestures) for word, gestures in words.items()}
    depths = (
        scores.assign(lane=pd.concat(lanes.values())).groupby("articulator", sort=False)["lane"].max() + 1
    )
    moved = [] if trajectories is None else list(trajectories["articulator"].unique())
    heights = [0.2 + _ROW_INCHES * (depths.sum() + 0.4 * len(depths))] + [1.0] * len(moved)
    width = max(9, min(30, 1.4 + 0.16 * len(words) * scores["end"].max()))
    figure = Figure(figsize=(width, 1.1 + sum(heights)), layout="constrained")
    grid = figure.subplots(
        len(heights), len(words), sharex=True, sharey="row", squeeze=False, height_ratios=heights
    )
    tops = (depths + 0.4).cumsum() - depths - 0.4
    for (word, gestures), (axes, *below) in zip(words.items(), grid.T, strict=True):
        for gesture, lane in zip(gestures.itertuples(), lanes[word], strict=True):
            _box(axes, gesture, tops[gesture.articulator] + lane)
        axes.set_title(f"/{word}/ → [{gestures['surface'].iloc[0]}]")
        for panel, articulator in zip(below, moved, strict=True):
            assert trajectories is not None
            points = trajectories[
                (trajectories["word"] == word) & (trajectories["articulator"] == articulator)
            ]
            panel.plot(points["time"], points["target"], "o-", color=BLUE, markersize=3)
        [axes, *below][-1].set_xlabel("Time point")
    grid[0, 0].set_yticks(tops + (depths - 1) / 2, map(_label, depths.index))
    grid[0, 0].set(xlim=(0.5, scores["end"].max() + 1.5), ylim=(tops.iloc[-1] + depths.iloc[-1] - 0.3, -0.7))
    grid[0, 0].xaxis.set_major_locator(MaxNLocator(integer=True))
    for panel, articulator in zip(grid[1:, 0], moved, strict=True):
        panel.set_ylabel(f"{_label(articulator)}\n(mm)")
        panel.invert_yaxis()
    keys = [Patch(color=GREY, alpha=0.3), Patch(color=ORANGE, alpha=0.3)]
    labels = ["segment, target in mm, strength α", "a trigger's early or late activation"]
    figure.legend(keys, labels, loc="outside upper center", ncols=2)
    return figure


def _lanes(gestures: pd.DataFrame) -> pd.Series:
    """Within its tier, the first row in which each gesture overlaps none before it."""
    ends: dict[tuple[str, int], int] = {}
    lanes = []
    for gesture in gestures.itertuples():
        lane = 0
        while ends.get((gesture.articulator, lane), 0) >= gesture.start:
            lane += 1
        ends[gesture.articulator, lane] = gesture.end
        lanes.append(lane)
    return pd.Series(lanes, gestures.index)


def _box(axes: Axes, gesture: pd.Series, row: float) -> None:
    def bar(start: int, end: int, **style: object) -> None:
        axes.barh(row, end - start + 1, 0.84, start - 0.5, **style)  # type: ignore[arg-type]

    bar(gesture.start, gesture.scheduled_start - 1, color=ORANGE, alpha=0.3, linewidth=0)
    bar(gesture.scheduled_end + 1, gesture.end, color=ORANGE, alpha=0.3, linewidth=0)
    bar(gesture.scheduled_start, gesture.scheduled_end, color=GREY, alpha=0.3, linewidth=0)
    bar(gesture.start, gesture.end, fill=False, linewidth=0.8)
    strength = "" if math.isnan(gesture.strength) else f", α {gesture.strength:.3g}".replace("inf", "∞")
    middle = (gesture.scheduled_start + gesture.scheduled_end) / 2
    axes.text(
        middle, row, f"{gesture.segment} {gesture.target:g}{strength}", ha="center", va="center", size=8
    )


def _label(articulator: str) -> str:
    return articulator.replace("_", " ").capitalize()
