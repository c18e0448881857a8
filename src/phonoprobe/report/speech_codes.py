"""The figures of ciwGAN's and fiwGAN's codes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from phonoprobe.files.tables import Tables
from phonoprobe.report.figure import BLUE, GREY, Plate

_MOST_WORDS, _MOST_CODES, _MOST_ROWS = 20, 32, 40
_REST, _NO_WORD = "other words", "unanalysable"


def plates(tables: Tables) -> Iterator[Plate]:
    if "code_words" not in tables:
        return
    seed = tables["code_words"]["seed"].min()
    words, bits = (tables[name][tables[name]["seed"] == seed] for name in ("code_words", "code_information"))
    caption = f"The share of each code's outputs that is heard as each word, in seed {seed}. Model-labelled."
    yield Plate("code_words", caption, _words(words))
    caption = (
        f"What the word and each label tell of the code in seed {seed}: lower bounds, with 95% intervals. "
        "Grey marks are for shuffled codes."
    )
    yield Plate("code_information", caption, _information(bits[bits["strength"] == 1].head(_MOST_ROWS)))


def _words(counts: pd.DataFrame) -> Figure:
    common = counts.groupby("word")["count"].sum().nlargest(_MOST_WORDS).index
    codes = counts.groupby("code")["count"].sum().nlargest(_MOST_CODES).index
    codes = sorted(codes, key=lambda code: (len(code), code))
    names = counts["word"].where(counts["word"].isin(common), _REST).where(counts["word"].notna(), _NO_WORD)
    shares = counts.assign(word=names).pivot_table("count", ["strength", "code"], "word", "sum", fill_value=0)
    shares = shares.div(shares.sum(axis=1), axis=0)
    strengths = shares.index.unique("strength")
    # Words stand in the order of the codes that favour them, so that a lexicon shows as a diagonal.
    favourite = shares.loc[strengths[0]].reindex(codes)[common].idxmax().map(codes.index)
    order = [*favourite.sort_values(kind="stable").index, _REST, _NO_WORD]

    figure = Figure(figsize=(9, 1.6 + 0.2 * len(order)), layout="constrained")
    grid = figure.subplots(1, len(strengths), sharey=True, squeeze=False)[0]
    for axes, strength in zip(grid, strengths, strict=True):
        cells = shares.loc[strength].reindex(codes, columns=order, fill_value=0)
        image = axes.imshow(cells.T, "Blues", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(codes)), codes, rotation=90)
        axes.set_yticks(range(len(order)), order)
        axes.set(title=f"Code at {strength:g}", xlabel="Variables that are on")
    figure.colorbar(image, ax=grid, label="Share of the code's outputs")
    return figure


def _information(bits: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 0.8 + 0.22 * len(bits)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(bits))
    axes.hlines(rows, bits["low"], bits["high"], color=BLUE, linewidth=2)
    axes.plot(bits["shuffled"], rows, "|", color=GREY, markersize=9, markeredgewidth=2)
    axes.plot(bits["bits"], rows, "o", color=BLUE, markersize=4)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set_yticks(rows, bits["part"] + ": " + bits["outcome"].str.removeprefix("label_"))
    axes.set(xlabel="Bits", ylim=(len(bits) - 0.5, -0.5))
    return figure
