"""The figures of the WaveGAN study's models and claims."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import expit

from phonoprobe.report.figure import BLUE, GREY, ORANGE, faint

_COLOURS = {"front": BLUE, "back": ORANGE, "any": BLUE}
_MARKERS = {"front": "o", "back": "s"}
_CURVES = {
    "frontness_gamm": ("(a) GAMM", "Front V2"),
    "frontness_glmer": ("(b) Mixed logistic model", "Front V2"),
    "harmony_gamm": ("(c) GAMM", "Harmonic"),
}
_PUBLISHED_PEOPLE = (0.576, 0.692)  # the interval of the mean
_PUBLISHED_NETWORK = {
    ("V", "back"): 31 / 37,
    ("V", "front"): 47 / 62,
    ("VN", "back"): 31 / 37,
    ("VN", "front"): 53 / 74,
}


def sorted_lassos(lasso: pd.DataFrame) -> Figure:
    """The first seed in colour, with its leading variable named."""
    targets, first = lasso["target"].unique(), lasso["seed"].min()
    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, target in zip(
        figure.subplots(1, len(targets), sharey=True, squeeze=False)[0], targets, strict=True
    ):
        for seed, estimates in lasso[lasso["target"] == target].groupby("seed"):
            sizes = estimates.set_index("variable")["estimate"].abs().sort_values(ascending=False)
            ranks = np.arange(1, len(sizes) + 1)
            if seed != first:
                axes.plot(ranks, sizes, color=GREY, linewidth=0.8, alpha=faint(lasso["seed"].nunique()))
                continue
            axes.plot(ranks, sizes, "o", color=BLUE, markersize=3, zorder=3, clip_on=False)
            if sizes.iloc[0]:
                axes.annotate(
                    sizes.index[0], (1, sizes.iloc[0]), (6, 0), textcoords="offset points", va="center"
                )
        axes.set(title=target.capitalize(), xlabel="Latent variables, sorted")
    figure.axes[0].set(ylabel="Absolute lasso estimate", ylim=(0, None))
    return figure


def interpolation_curves(curves: pd.DataFrame, outputs: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3.1), layout="constrained")
    seed = curves["seed"].min()
    heard = outputs[outputs["seed"] == seed].dropna(subset="harmonic")
    for axes, (model, (title, measure)) in zip(figure.subplots(1, 3), _CURVES.items(), strict=True):
        for (own_seed, kind), curve in curves[curves["model"] == model].groupby(["seed", "frontness"]):
            colour, values = _COLOURS[kind], curve["value"]
            if own_seed != seed:
                axes.plot(values, expit(curve["estimate"]), color=colour, linewidth=0.6, alpha=0.4)
                continue
            axes.plot(
                values,
                expit(curve["estimate"]),
                color=colour,
                label=f"{kind} V2",
                linestyle="--" if kind == "back" else "-",
            )
            axes.fill_between(
                values, expit(curve["low"]), expit(curve["high"]), color=colour, alpha=0.2, linewidth=0
            )
        if measure == "Front V2":
            axes.plot(heard.groupby("value")["trigger"].mean(), "o", color="black", markersize=2.5)
        elif axes.lines:
            axes.axhline(0.5, color=GREY, linewidth=0.6)
            if axes.collections:
                axes.legend(loc="lower center", ncols=2)
        axes.set(title=title, xlabel="Frontness variable, toward back", ylabel=measure, ylim=(-0.03, 1.03))
        if not (curves["model"] == model).any():
            axes.text(0.5, 0.5, "not testable", ha="center", transform=axes.transAxes)
    return figure


def people_and_network(counts: pd.DataFrame, people: pd.DataFrame | None) -> Figure:
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    left.axhspan(*_PUBLISHED_PEOPLE, color=GREY, alpha=0.3, linewidth=0, label="published mean, 95% interval")
    left.set(title="(a) People", ylabel="Harmonic", xticks=[], ylim=(0, 1.03))
    if people is not None:
        people = people[people["seed"] == people["seed"].min()]
        _cells(
            left,
            people.assign(share=people["estimate"])[["share", "low", "high"]]
            .apply(expit)
            .join(people[["prefix", "frontness"]]),
        )
        left.set_title(f"(a) People: {people['source'].iloc[0]}")
    seed = counts["seed"].min()
    places = _cells(right, counts[counts["seed"] == seed])
    published = [(places[cell], share) for cell, share in _PUBLISHED_NETWORK.items() if cell in places]
    if published:
        right.plot(*zip(*published, strict=True), "x", color="black", label="published", zorder=3)
    right.set_title(f"(b) The network, seed {seed}")
    for axes in (left, right):
        axes.axhline(0.5, color=GREY, linewidth=0.6)
        axes.legend(loc="lower center", ncols=3, columnspacing=1)
    return figure


def _cells(axes: Axes, cells: pd.DataFrame) -> dict[tuple[str, str], float]:
    prefixes = sorted(cells["prefix"].unique())
    places: dict[tuple[str, str], float] = {}
    for kind, own in cells.groupby("frontness"):
        x = [prefixes.index(prefix) + (0.1 if kind == "back" else -0.1) for prefix in own["prefix"]]
        errors = [own["share"] - own["low"], own["high"] - own["share"]]
        axes.errorbar(
            x, own["share"], errors, fmt=_MARKERS[kind], color=_COLOURS[kind], capsize=3, label=kind
        )
        places |= {(prefix, kind): place for prefix, place in zip(own["prefix"], x, strict=True)}
    axes.set_xticks(range(len(prefixes)), prefixes)
    axes.set(xlabel="Prefix", xlim=(-0.5, len(prefixes) - 0.5))
    return places


def claims_across_checkpoints(claims: pd.DataFrame) -> Figure:
    names = claims.dropna(subset="low")["claim"].unique()
    rows = -(-len(names) // 4)
    figure = Figure(figsize=(9, 0.4 + 1.6 * rows), layout="constrained")
    grid = figure.subplots(rows, 4, squeeze=False)
    for axes in grid.flat[len(names) :]:
        axes.remove()
    steps = claims["step"]
    for axes, name in zip(grid.flat, names, strict=False):
        curve = claims[claims["claim"] == name]
        axes.vlines(curve["step"], curve["low"], curve["high"], color=BLUE, alpha=0.4, linewidth=2)
        axes.plot(curve["step"], curve["obtained"], "o-", color=BLUE, markersize=3)
        axes.axhline(curve["published"].iloc[0], color=ORANGE, linestyle="--", linewidth=1)
        axes.set_title(name.replace("_", " "), fontsize=8.5)
        axes.set_xlim(0, 1.05 * steps.max())
        axes.xaxis.set_major_locator(MaxNLocator(3, integer=True))
        if name == "local_vs_nonlocal":
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter("")
    figure.supxlabel("Generator updates", fontsize="medium")
    return figure
