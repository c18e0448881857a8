"""One HTML file that needs no server or network."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import jinja2
import matplotlib

from phonoprobe.files.atomic import atomic, write_text
from phonoprobe.files.tables import read_stored_tables
from phonoprobe.report import gestures, speech, summary
from phonoprobe.report.figure import STYLE, Plate, Tables
from phonoprobe.runs.sweep import Condition, Sweep

_MOST_PREVIEWS = 5
STUDIES: dict[str, Callable[[Tables], Iterator[Plate]]] = {
    "gestures": gestures.plates,
    "speech": speech.plates,
}


def write_report(sweeps: Sequence[Sweep], out: Path, figures: Path | None = None) -> None:
    """Draw analysed sweeps into the page `out`, and as files in the folder `figures`."""
    sections = []
    for sweep in sweeps:
        stored = {path.stem: read_stored_tables([path]) for path in (sweep.path / "analysis").glob("*.csv")}
        for number, condition in enumerate(sweep.conditions, 1):
            tables = summary.of_condition(stored, condition.label)
            images = {}
            with matplotlib.rc_context(STYLE):
                for plate in STUDIES[condition.study](tables):
                    png = io.BytesIO()
                    plate.figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
                    images[plate.caption] = _encoded(png.getvalue())
                    if figures:
                        folder = figures / f"condition-{number}" if len(sweep.conditions) > 1 else figures
                        with atomic(folder / f"{plate.name}.png") as draft:
                            draft.write_bytes(png.getvalue())
            sections.append(
                {
                    "sweep": sweep,
                    "condition": condition,
                    "warnings": summary.warnings(tables),
                    "rows": summary.replication_rows(tables),
                    "images": images,
                    "previews": _previews(condition),
                }
            )
    templates = jinja2.Environment(loader=jinja2.PackageLoader("phonoprobe.report"), autoescape=True)
    write_text(out, templates.get_template("report.html").render(sections=sections))


def _previews(condition: Condition) -> list[dict[str, object]]:
    """The audio and spectrograms that training stored at the last step, for the first few seeds."""
    folders = {seed: run.samples_path(condition.step) for seed, run in condition.runs.items()}
    stored = [(seed, folder) for seed, folder in folders.items() if folder.exists()]
    return [
        {
            "seed": seed,
            "png": _encoded((folder / "spectrograms.png").read_bytes()),
            "clips": [_encoded(wav.read_bytes()) for wav in sorted(folder.glob("*.wav"))],
        }
        for seed, folder in stored[:_MOST_PREVIEWS]
    ]


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
