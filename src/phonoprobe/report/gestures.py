"""The figures of the GestNet study."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phonoprobe.files.tables import Tables
from phonoprobe.report import gesture_measures
from phonoprobe.report.figure import BLUE, GREY, ORANGE, Plate, faint
from phonoprobe.report.scores import draw_scores


def plates(tables: Tables) -> Iterator[Plate]:
    yield from gesture_measures.plates(tables)
    if "effect_by_seed" in tables:
        yield Plate(
            "effect_by_seed",
            "How much more attention V2 gets when it is a trigger, seed by seed and point by point.",
            _effect(tables["effect_by_seed"], tables["effect_by_time"]),
        )
    if "example_trajectories" in tables:
        yield Plate(
            "trajectories",
            "Targets and predictions (as in the paper's Figures 7, 9 and 10). Up is more constricted.",
            _trajectories(tables["example_trajectories"]),
        )
    if "example_scores" in tables:
        yield Plate(
            "scores",
            "The Gestural Harmony Model's scores, which attention is compared with.",
            draw_scores(tables["example_scores"]),
        )
    if "example_attention" in tables:
        yield Plate(
            "attention",
            "Attention to each segment (as in the paper's Figures 11 and 12). Lighter is more.",
            _attention(tables["example_attention"]),
        )
    if "losses" in tables:
        yield Plate("loss", "Loss per word, measured after each epoch.", _loss(tables["losses"]))


def _effect(by_seed: pd.DataFrame, by_time: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3.2))
    margins = {"left": 0.08, "right": 0.99, "bottom": 0.15, "top": 0.96, "wspace": 0.06}
    seeds, times = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2], gridspec_kw=margins)
    seeds.plot(by_seed["seed"], by_seed["points_1_to_5"], "o", color=BLUE, markersize=4, label="points 1–5")
    seeds.plot(by_seed["seed"], by_seed["points_2_to_5"], "x", color=ORANGE, markersize=4, label="points 2–5")
    seeds.set(xlabel="Seed", ylabel="Attention to V2: trigger − other")
    curves = by_time.pivot(index="time", columns="seed", values="effect")
    times.plot(curves, color=GREY, alpha=faint(len(by_seed)), linewidth=0.8)
    times.plot(curves.mean(axis=1), color=BLUE, linewidth=2, label="mean")
    times.set(xlabel="Time point")
    for axes in (seeds, times):
        axes.axhline(0, color="black", linewidth=0.6)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.legend(loc="upper right", ncols=2)
    return figure


def _trajectories(table: pd.DataFrame) -> Figure:
    words, articulators = table["word"].unique(), table["articulator"].unique()
    height = 0.9 + 1.7 * len(articulators)
    figure = Figure(figsize=(9, height))
    margins = {"left": 0.08, "right": 0.99, "bottom": 0.45 / height, "top": 1 - 0.55 / height, "wspace": 0.06}
    grid = figure.subplots(
        len(articulators), len(words), sharex=True, sharey="row", squeeze=False, gridspec_kw=margins
    )
    for row, articulator in zip(grid, articulators, strict=True):
        for axes, word in zip(row, words, strict=True):
            points = table[(table["word"] == word) & (table["articulator"] == articulator)]
            curves = points.pivot(index="time", columns="seed", values="predicted")
            predicted = axes.plot(curves, color=ORANGE, alpha=faint(curves.shape[1]), linewidth=1)
            target = axes.plot(points.groupby("time")["target"].first(), "o--", color=BLUE, markersize=3)
        row[0].invert_yaxis()
        row[0].set_ylabel(f"{articulator.replace('_', ' ').capitalize()} (mm)")
    for top, bottom, word in zip(grid[0], grid[-1], words, strict=True):
        top.set_title(f"/{word}/")
        bottom.set_xlabel("Time point")
    figure.legend([target[0], predicted[0]], ["target", "predicted, each seed"], loc="upper center", ncols=2)
    return figure


def _attention(table: pd.DataFrame) -> Figure:
    words, first = table["word"].unique(), table["seed"].min()
    views = {f"seed {first}": table[table["seed"] == first]}
    if (n_seeds := table["seed"].nunique()) > 1:
        views[f"mean of {n_seeds} seeds"] = table
    height = 0.4 + 1.5 * len(views)
    figure = Figure(figsize=(9, height))
    margins = {"left": 0.04, "right": 0.9, "bottom": 0.45 / height, "top": 1 - 0.3 / height, "hspace": 0.35}
    grid = figure.subplots(len(views), len(words), sharex=True, squeeze=False, gridspec_kw=margins)
    most = max(
        view.groupby(["word", "time", "position"])["attention"].mean().max() for view in views.values()
    )
    for row, (label, view) in zip(grid, views.items(), strict=True):
        for axes, word in zip(row, words, strict=True):
            cells = view[view["word"] == word].pivot_table("attention", ["position", "segment"], "time")
            extent = (0.5, cells.shape[1] + 0.5, len(cells) - 0.5, -0.5)
            image = axes.imshow(cells, cmap="gray", vmin=0, vmax=most, aspect="auto", extent=extent)
            axes.set_yticks(range(len(cells)), cells.index.get_level_values("segment"))
            axes.set_title(f"/{word}/, {label}")
    for axes in grid[-1]:
        axes.set_xlabel("Time point")
    scale = figure.add_axes((0.92, margins["bottom"], 0.015, margins["top"] - margins["bottom"]))
    figure.colorbar(image, cax=scale, label="Attention")
    return figure


def _loss(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3))
    axes = figure.subplots(gridspec_kw={"left": 0.08, "right": 0.99, "bottom": 0.16, "top": 0.96})
    curves = table.pivot(index="step", columns="seed", values="loss")
    axes.plot(curves, color=GREY, alpha=faint(curves.shape[1]), linewidth=0.7)
    marker = "o" if len(curves) == 1 else ""
    axes.plot(curves.median(axis=1), color=BLUE, linewidth=2, marker=marker, label="median of the seeds")
    if "heldout_loss" in table:
        held_out = table.groupby("step")["heldout_loss"].median()
        axes.plot(held_out, color=ORANGE, linewidth=2, marker=marker, label="median on held-out words")
    axes.set(xlabel="Epoch", ylabel="Squared error per word", yscale="log")
    # The default labels of a log axis are written as mathematics, which is switched off.
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("{x:g}" if curves.max().max() < 10 * curves.min().min() else "")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(loc="upper right")
    return figure
