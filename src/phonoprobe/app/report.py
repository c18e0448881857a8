"""`phonoprobe report`: runs, sweeps and whole roots on one page."""

from pathlib import Path

from phonoprobe.app.report_sources import find_entries
from phonoprobe.errors import UserError
from phonoprobe.report.page import write_page


def main(paths: list[Path], out: Path, export: Path | None = None, root: Path = Path("multirun")) -> None:
    if out.is_dir():
        raise UserError(f"--out names a file, and '{out}' is a folder")
    if export and export.exists() and not export.is_dir():
        raise UserError(f"--export names a folder, and '{export}' is a file")
    entries = find_entries(paths, root)
    write_page(entries, out, exports=export)
    for entry in entries:
        for warning in entry.warnings:
            print(f"{entry.title}: {warning}")
    print(f"Report: {out} ({out.stat().st_size / 1e6:.1f} MB)")
    if export:
        print(f"Figures and tables: {export}")
