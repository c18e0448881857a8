"""`phonoprobe report`: runs, sweeps and whole roots on one page."""

from pathlib import Path

from phonoprobe.app.report_sources import find_entries
from phonoprobe.files.destinations import check_file, check_folder
from phonoprobe.report.page import write_page


def main(paths: list[Path], out: Path, export: Path | None = None, root: Path = Path("multirun")) -> None:
    check_file(out, ".html", ".htm")
    if export:
        check_folder(export)
    entries = find_entries(paths, root)
    write_page(entries, out, exports=export)
    for entry in entries:
        for warning in entry.warnings:
            print(f"{entry.title}: {warning}")
    print(f"Report: {out} ({out.stat().st_size / 1e6:.1f} MB)")
    if export:
        print(f"Figures and tables: {export}")
