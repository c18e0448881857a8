"""Reading a stranger's folders. A page is mailed on, so no stored path or link may pull in another file."""

from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.files.tables import Tables, read_stored_tables
from phonoprobe.runs.run import Run
from phonoprobe.runs.sweep import Condition, Sweep


def confined(path: Path, folder: Path) -> Path:
    if not _is_inside(path, folder):
        raise UserError(f"{path} leads out of {folder}, so the report does not read it")
    return path


def analysis_tables(sweep: Sweep) -> Tables:
    paths = sweep.table_paths
    tables = {path.stem: read_stored_tables([confined(path, sweep.path)]) for path in paths}
    for path in paths:
        if "condition" not in tables[path.stem]:
            raise UserError(
                f"{path} is not as phonoprobe wrote it: move it away, and analyze the sweep again"
            )
    return tables


def probe_table_path(condition: Condition, run: Run, name: str) -> Path | None:
    paths = (run.probe_path(result, condition.step) / f"{name}.csv" for result in condition.probes.values())
    return next((confined(path, run.path) for path in paths if path.exists()), None)


def holds(run: Run, file: str) -> bool:
    return _is_inside(run.path / file, run.path) and (run.path / file).is_file()


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
