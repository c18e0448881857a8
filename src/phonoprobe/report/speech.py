"""The figures of the WaveGAN study."""

from collections.abc import Iterator
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from scipy import signal

from phonoprobe.corpora.audio import Audio
from phonoprobe.report.figure import BLUE, STYLE, Plate, Tables, faint

_CURVES = {
    "wasserstein": "Wasserstein distance",
    "penalty": "Gradient penalty",
    "peak": "Peak of the outputs",
    "variety": "Variety of the outputs",
}
_MOST_POINTS = 500
_WINDOW_SECONDS = 0.006  # wide-band, to show formants
_RANGE_DB = 55


def plates(tables: Tables, folder: Path | None = None) -> Iterator[Plate]:
    if "losses" not in tables:
        return
    losses = tables["losses"]
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    width = -(-losses["step"].max() // _MOST_POINTS)
    binned = losses.groupby(["seed", (losses["step"] - 1) // width]).mean(numeric_only=True).droplevel(1)
    for axes, (name, title) in zip(figure.subplots(2, 2, sharex=True).flat, _CURVES.items(), strict=True):
        if name in binned:
            for _, curve in binned.groupby(level="seed"):
                marker = "o" if len(curve) == 1 else ""
                alpha = faint(losses["seed"].nunique())
                axes.plot(curve["step"], curve[name], color=BLUE, alpha=alpha, linewidth=1, marker=marker)
        axes.set_title(title)
    figure.supxlabel("Generator updates", fontsize="medium")
    yield Plate("loss", "Training, one line for each seed.", figure)


def save_spectrograms(path: Path, clips: Audio, rate: int, title: str) -> None:
    window = round(_WINDOW_SECONDS * rate)
    *_, power = signal.spectrogram(clips, rate, "hann", window, window * 2 // 3, 4 * window, detrend=False)
    decibels = 10 * np.log10(power + 1e-20)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, 4))
        margins = {"left": 0.06, "right": 0.99, "bottom": 0.11, "top": 0.91, "wspace": 0.08, "hspace": 0.1}
        grid = figure.subplots(2, len(clips) // 2, sharex=True, sharey=True, gridspec_kw=margins)
        for axes, image in zip(grid.flat, decibels, strict=True):
            extent = (0, clips.shape[1] / rate, 0, rate / 2000)
            axes.imshow(
                image, "gray_r", vmin=image.max() - _RANGE_DB, origin="lower", aspect="auto", extent=extent
            )
        figure.suptitle(title, fontsize="medium")
        figure.supxlabel("Time (s)", fontsize="medium")
        figure.supylabel("Frequency (kHz)", fontsize="medium")
        figure.savefig(path, format="png")
