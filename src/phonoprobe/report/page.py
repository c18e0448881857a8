"""One HTML file that needs no server or network."""

import base64
import re
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import jinja2
import matplotlib
import pandas as pd

from phonoprobe import __version__
from phonoprobe.errors import listing
from phonoprobe.files.atomic import atomic
from phonoprobe.report import export, packing, plates, summary
from phonoprobe.report.checkpoints import packed_claims, packed_lassos
from phonoprobe.report.clips import packed_clips, stored_clips
from phonoprobe.report.curves import BAND, packed_curves
from phonoprobe.report.entries import Entry, by_study, sweep_entries, tell_apart
from phonoprobe.report.figure import PALETTE
from phonoprobe.report.headlines import headlines, side_by_side
from phonoprobe.report.run_table import run_table
from phonoprobe.report.words import packed_words
from phonoprobe.runs.sweep import Sweep

MOST_BYTES = 24_000_000
_MOST_WITH_FIGURES = 4  # conditions
_SCRIPTS = (
    "elements",
    "data",
    "plots",
    "runs",
    "curves",
    "claims",
    "words",
    "sound",
    "clips",
    "lassos",
    "main",
)
_STUDY_NAMES = {"gestures": "GestNet", "speech": "WaveGAN"}
_VERDICTS = ("replicated", "consistent", "inconclusive", "not replicated", "differs", "not testable")
_SLOT = re.compile(b"(<!--[a-z]+-->)")  # for megabytes, which would be copied many times as text


def write_report(sweeps: Sequence[Sweep], out: Path, figures: Path | None = None) -> None:
    """Draw analysed sweeps into the page `out`, and as PNG files in the folder `figures`."""
    write_page([entry for sweep in sweeps for entry in sweep_entries(sweep)], out, figures=figures)


def write_page(
    entries: Sequence[Entry], out: Path, *, figures: Path | None = None, exports: Path | None = None
) -> None:
    tell_apart(entries)
    formats = ["png", *(export.FORMATS if exports else ())]
    drawn = entries if figures or exports else entries[:_MOST_WITH_FIGURES]
    drawings = [plates.draw(plates.study_plates(entry), formats) for entry in drawn]
    clips = [stored_clips(entry) for entry in entries]  # before the frame, which warns of missing ones
    libraries = _libraries()
    frame = _SLOT.split(_frame(entries, drawings[:_MOST_WITH_FIGURES]).encode())
    parts = [libraries.get(part, part) for part in frame]
    parts[parts.index(b"<!--details-->")] = _details(entries, clips, MOST_BYTES - sum(map(len, parts)))
    with atomic(out) as draft, draft.open("wb") as file:
        file.writelines(parts)
    if figures:
        for number, own in enumerate(drawings):
            for drawing in own:
                drawing.save(plates.folder_of(number, entries, figures), ["png"])
    if exports:
        export.export(entries, drawings, exports)


def _libraries() -> dict[bytes, bytes]:
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    # Read as a file, because importing plotly takes longer than the rest of the page.
    plotly = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    return {b"<!--font-->": base64.b64encode(font.read_bytes()), b"<!--plotly-->": plotly.read_bytes()}


def _frame(entries: Sequence[Entry], drawings: list[list[plates.Drawing]]) -> str:
    """The page, with its slots empty."""
    studies = {_STUDY_NAMES.get(study, study): group for study, group in by_study(entries).items()}
    names = [(entry.sweep.partition("/")[0], entry.condition.label) for entry in entries]
    experiments = [label if experiment in ("", "probe") else experiment for experiment, label in names]
    data = {
        "palette": PALETTE,
        "band": BAND,
        "entries": [
            {
                "title": entry.title,
                "unit": entry.unit,
                "source": entry.source_note,
                "study": _STUDY_NAMES.get(entry.condition.study, entry.condition.study),
                "curves": curves,
                "claims": packed_claims(entry),
            }
            for entry, curves in zip(entries, packed_curves(entries), strict=True)
        ],
        "studies": [
            {"name": name, "runs": packing.records(run_table(group)), "settings": list(group[0].settings)}
            for name, group in studies.items()
        ],
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("phonoprobe.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["base64"] = packing.encoded
    sources = files("phonoprobe.report") / "templates"
    return templates.get_template("report.html").render(
        version=__version__,
        heading=entries[0].title if len(entries) == 1 else listing(dict.fromkeys(experiments), most=3),
        entries=entries,
        comparisons={name: side_by_side(group) for name, group in studies.items() if len(group) > 1},
        studies=studies,
        n_runs=len({run for entry in entries for run in entry.condition.runs.values()}),
        headlines=[headlines(entry) for entry in entries],
        verdicts=[_verdicts(entry) for entry in entries],
        drawings=drawings,
        data=packing.as_script(data),
        style=(sources / "report.css").read_text(encoding="utf-8"),
        scripts=[(sources / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS],
    )


def _verdicts(entry: Entry) -> dict[str, int]:
    counts = Counter(row["verdict"] for row in summary.replication_rows(entry.tables))
    return {verdict: counts[verdict] for verdict in _VERDICTS if verdict in counts}


def _details(entries: Sequence[Entry], clips: list[pd.DataFrame], room: int) -> bytes:
    """Each entry's words, lassos and audio. They share the room, and audio takes what the others leave."""
    details = {}
    in_turn = sorted(enumerate(entries), key=lambda pair: pair[1].condition.study == "speech")
    for served, (number, entry) in enumerate(in_turn):
        share = room // (len(entries) - served)
        packed = {"words": packed_words(entry, share), "lassos": packed_lassos(entry, share // 4)}
        packed["clips"] = packed_clips(entry, clips[number], share - len(packing.as_script(packed)))
        details[number] = packing.as_script(packed).encode()
        room -= len(details[number])
    return b"[%b]" % b",".join(details[number] for number in range(len(entries)))
