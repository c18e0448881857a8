"""`phonoprobe labels export` and `labels import`."""

from pathlib import Path
from typing import Any

from phonoprobe.annotation.comparing import compare
from phonoprobe.annotation.labels import Labels
from phonoprobe.errors import UserError
from phonoprobe.files.destinations import check_file
from phonoprobe.files.tables import write_table
from phonoprobe.files.text import normalise


def main(action: str, **options: Any) -> None:
    (_export if action == "export" else _import)(**options)


def save_and_summarise(labels: Labels) -> None:
    table, agreements = labels.save(), compare(labels)
    write_table(labels.path.with_suffix(".agreement.csv"), agreements)
    if agreements["n"].any():
        shown = agreements[agreements["n"] > 0].round(2).astype("string").fillna("")
        print(shown.to_string(index=False))
    by_people = (table["labelled_by"] == "person").sum()
    print(
        f"{labels.path}: {table['analysable'].sum()} of {len(table)} files are analysable; "
        f"{len(table) - by_people} are model-labelled and {by_people} labelled by people."
    )


def _export(
    table: Path, out: Path, form: str, uncertain: int | None, random: int | None, seed: int, blind: bool
) -> None:
    from phonoprobe.annotation.listening.exporting import export

    if any(count is not None and count < 1 for count in (uncertain, random)):
        raise UserError("--uncertain and --random should be at least 1")
    count = export(Labels.load(table), out, form == "spreadsheet", uncertain, random, seed, blind)
    print(f"{count} clips are in {out}; README.txt there is for the listener.")


def _import(
    file: Path, listener: str, into: Path | None, partial: bool, tags: Path | None, audio: Path | None
) -> None:
    from phonoprobe.annotation.listening.importing import read_judgements
    from phonoprobe.annotation.listening.store import add_import
    from phonoprobe.annotation.listening.tags import read_tags

    if not (listener := normalise(listener).strip()):
        raise UserError("--listener should be a name")
    if tags:
        if tags.exists():
            raise UserError(f"{tags} exists, and a person's labels are never overwritten")
        check_file(tags, ".csv")
        table = read_tags(file, listener, audio)
        write_table(tags, table)
        print(
            f"{tags}: {len(table)} rows." + ("" if audio else " Without --audio they are tied to no audio.")
        )
    elif into:
        labels = Labels.load(into)
        Labels.check_replaceable(into)
        judgements = read_judgements(file, labels, partial)
        kept = add_import(labels.folder, labels.path, listener, judgements)
        print(f"{len(judgements)} labels are kept in {kept}.")
        save_and_summarise(labels)
