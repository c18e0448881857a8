"""The sizes of a folder's tables, by which a copy that was cut short is told from a whole one."""

from pathlib import Path


def table_sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in sorted(folder.glob("*.csv"))}


def is_whole(folder: Path, sizes: dict[str, int]) -> bool:
    return sizes.items() <= table_sizes(folder).items()
