"""A chained TextGrid whose intervals are named after files, with tags appended: `output_12_p`."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd
import soundfile

from phonoprobe.annotation.labels import audio_code
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.corpora.textgrids import read_tiers
from phonoprobe.errors import UserError, listing
from phonoprobe.files.text import normalise

MAX_TAGS = 500
_TOLERANCE_SECONDS = 0.002


def read_tags(path: Path, listener: str, audio: Path | None) -> pd.DataFrame:
    """A row for each named interval of the first tier, with a yes/no column for each tag.

    With `audio`, names are those of its files. Without, a name ends with its last part that ends in a digit.
    """
    intervals = [one for _, tier in read_tiers(path)[:1] for one in tier if one.label]
    if not intervals:
        raise UserError(f"{path} has no named interval")
    files = {normalise(file.stem): file for file in find_audio(audio).values()} if audio else {}
    rows, tags = [], []
    for start, end, label in intervals:
        parts = re.sub(r"\s+", "_", label).split("_")
        names = ["_".join(parts[:count]) for count in range(len(parts), 0, -1)]
        name = next((name for name in names if (name in files if audio else name[-1:].isdigit())), None)
        if name is None:
            lacks = f"names no file in {audio}" if audio else "has no number to end its name: give --audio"
            raise UserError(f"{path}, at {start:.3f} s: '{label:.60}' {lacks}")
        row = {"file": name, "start": start, "end": end, "labelled_by": "person", "labeller": listener}
        if audio:
            if abs(soundfile.info(files[name]).duration - (end - start)) > _TOLERANCE_SECONDS:
                raise UserError(f"{path}, at {start:.3f} s: a boundary was moved, or {name} is other audio")
            row |= {"file": files[name].name, "audio": audio_code(files[name])}
        rows.append(row)
        tags.append({tag for tag in parts[name.count("_") + 1 :] if tag})

    if repeated := [name for name, count in Counter(row["file"] for row in rows).items() if count > 1]:
        raise UserError(f"{path} has more than one interval for {listing(repeated)}")
    every = sorted(set().union(*tags))
    if len(every) > MAX_TAGS:
        raise UserError(f"{path} has more than the limit of {MAX_TAGS} different tags")
    # A tag is the user's text, and must neither replace a column nor need an apostrophe.
    columns = {tag if tag[0].isalnum() and tag not in rows[0] else f"tag_{tag}": tag for tag in every}
    flags = [{column: int(tag in own) for column, tag in columns.items()} for own in tags]
    return pd.DataFrame([row | own for row, own in zip(rows, flags, strict=True)])
