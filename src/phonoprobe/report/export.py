"""Figures and tables as files for a paper."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from phonoprobe.files.atomic import write_bytes, write_text
from phonoprobe.report import curves, plates
from phonoprobe.report.entries import Entry, by_study
from phonoprobe.report.figure import PALETTE, Plate
from phonoprobe.report.headlines import headlines
from phonoprobe.report.paper_tables import as_csv, as_latex
from phonoprobe.report.run_table import run_table

FORMATS = ("pdf", "svg")
_MOST_TYPESET_ROWS = 300  # a longer table is data, and is exported only as CSV
_MOST_IN_LEGEND = 12
_DASHES = ("-", "--", ":", "-.")


def export(entries: Sequence[Entry], drawings: Sequence[list[plates.Drawing]], folder: Path) -> None:
    """`drawings` are each entry's figures, in `FORMATS`."""
    captions = []
    for number, (entry, drawn) in enumerate(zip(entries, drawings, strict=True)):
        own = plates.folder_of(number, entries, folder)
        files = {name: _files(table, leave_out="condition") for name, table in entry.tables.items()}
        _save(own, files | {headline.name: headline.files for headline in headlines(entry)})
        captions += [
            "",
            f"{entry.title} ({entry.condition.folder.name}). {entry.source_note}".strip(),
            *entry.warnings,
        ]
        captions += _save_drawings(drawn, own, folder)
    for study, group in by_study(entries).items():
        _save(folder, {f"runs_{study}": _files(run_table(group))})
        compared = plates.draw(_compared_curves(study, group), FORMATS)
        captions += ["", *_save_drawings(compared, folder, folder)]
    write_text(folder / "captions.txt", "\n".join(captions).strip() + "\n")


def _files(table: pd.DataFrame, leave_out: str = "") -> dict[str, bytes]:
    files = {"csv": as_csv(table)}
    if len(table) <= _MOST_TYPESET_ROWS:
        files["tex"] = as_latex(table.drop(columns=leave_out, errors="ignore"))
    return files


def _save(folder: Path, tables: dict[str, dict[str, bytes]]) -> None:
    for name, files in tables.items():
        for form, content in files.items():
            write_bytes(folder / f"{name}.{form}", content)


def _save_drawings(drawings: list[plates.Drawing], folder: Path, top: Path) -> list[str]:
    for drawing in drawings:
        drawing.save(folder, FORMATS)
    return [f"{(folder / one.name).relative_to(top).as_posix()}: {one.caption}" for one in drawings]


def _compared_curves(study: str, entries: Sequence[Entry]) -> Iterator[Plate]:
    tables = {
        entry.title: curves.thinned(table) for entry in entries if not (table := curves.losses(entry)).empty
    }
    metrics = dict.fromkeys(metric for table in tables.values() for metric in table.columns.unique(0))
    for number, metric in enumerate(metrics):
        figure = Figure(figsize=(6, 3.2), layout="constrained")
        axes = figure.subplots()
        lines = {}
        for place, (title, table) in enumerate(tables.items()):
            if metric in table:
                colour, dash = PALETTE[place % len(PALETTE)], _DASHES[place // len(PALETTE) % len(_DASHES)]
                low, high = (table[metric].quantile(share, axis=1) for share in curves.BAND)
                axes.fill_between(table.index, low, high, color=colour, alpha=0.2, linewidth=0)
                marker = "o" if len(table) == 1 else ""
                (lines[title],) = axes.plot(
                    table[metric].median(axis=1), color=colour, ls=dash, marker=marker
                )
        axes.set(xlabel=entries[0].unit.capitalize(), ylabel=metric)
        if metric == "loss":
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            low, high = axes.get_ylim()
            axes.yaxis.set_minor_formatter("{x:g}" if high < 10 * low else "")
        if 1 < len(lines) <= _MOST_IN_LEGEND:
            axes.legend(list(lines.values()), list(lines))
        caption = f"The median {metric} across seeds, with a band from the 10th to the 90th percentile."
        yield Plate(f"curves_{study}_{metric if metric.isidentifier() else number}", caption, figure)
