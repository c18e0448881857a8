"""Waveforms and spectrograms."""

from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import signal

from phonoprobe.corpora.audio import Audio
from phonoprobe.report.figure import styled
from phonoprobe.runs.run import Run

_WINDOW_SECONDS = 0.006  # wide-band, to show formants
_RANGE_DB = 55


def draw_spectrogram(axes: Axes, clip: Audio, rate: int) -> None:
    window = round(_WINDOW_SECONDS * rate)
    *_, power = signal.spectrogram(clip, rate, "hann", window, window * 2 // 3, 4 * window, detrend=False)
    decibels, extent = 10 * np.log10(power + 1e-20), (0, len(clip) / rate, 0, rate / 2000)
    axes.imshow(
        decibels, "gray_r", vmin=decibels.max() - _RANGE_DB, origin="lower", aspect="auto", extent=extent
    )


def save_spectrograms(path: Path, clips: Audio, rate: int, title: str) -> None:
    with styled():
        figure = Figure(figsize=(9, 4))
        margins = {"left": 0.06, "right": 0.99, "bottom": 0.11, "top": 0.91, "wspace": 0.08, "hspace": 0.1}
        grid = figure.subplots(2, len(clips) // 2, sharex=True, sharey=True, gridspec_kw=margins)
        for axes, clip in zip(grid.flat, clips, strict=True):
            draw_spectrogram(axes, clip, rate)
        figure.suptitle(title, fontsize="medium")
        figure.supxlabel("Time (s)", fontsize="medium")
        figure.supylabel("Frequency (kHz)", fontsize="medium")
        figure.savefig(path, format="png")


def example_grid(examples: pd.DataFrame, folder: Path) -> Figure:
    """Each output's waveform over its spectrogram, in the rows that the table gives."""
    clips = {
        row.Index: soundfile.read(Run.of_seed(folder, row.seed).path / row.file)
        for row in examples.itertuples()
    }
    # The silence that pads a clip would take up to half of each panel.
    end = max(
        np.flatnonzero(np.abs(clip) >= 0.02 * np.abs(clip).max())[-1] / rate for clip, rate in clips.values()
    )
    rows = [row for _, row in examples.groupby("row")]
    figure = Figure(figsize=(9, 0.3 + 2.2 * len(rows)), layout="constrained")
    grid = figure.add_gridspec(2 * len(rows), max(map(len, rows)), height_ratios=[1, 3] * len(rows))
    for down, row in enumerate(rows):
        for across, example in enumerate(row.itertuples()):
            clip, rate = clips[example.Index]
            wave, spectrum = (figure.add_subplot(grid[2 * down + part, across]) for part in (0, 1))
            wave.plot(np.arange(len(clip)) / rate, clip, color="black", linewidth=0.4)
            wave.set(
                title=f"[{example.transcription.replace(' ', '')}], {example.title}", xlim=(0, end + 0.03)
            )
            wave.set_axis_off()
            draw_spectrogram(spectrum, clip, rate)
            spectrum.set(xlim=(0, end + 0.03), ylabel="" if across else "Frequency (kHz)")
    figure.supxlabel("Time (s)", fontsize="medium")
    return figure
