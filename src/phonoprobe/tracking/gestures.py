"""One GestNet seed at a glance. Its probes store a row for each word, which W&B cannot draw as a curve."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

_CELL, _GAP = 20, 20  # pixels
_V2, _FIRST_SYLLABLE = 3, slice(1, 5)  # a position, and time points
_MEANS = {  # of a table's rows
    "heights": ("harmony_learned", "nearest == target"),
    "accuracy": ("all_words_right", "right"),
    "score_match": ("attention_score_match", "match"),
}


def headlines(result: Path) -> dict[str, float]:
    found = {
        name: pd.read_csv(path).eval(column).mean()
        for table, (name, column) in _MEANS.items()
        if (path := result / f"{table}.csv").exists()
    }
    if (means := mean_attention(result)) is not None:
        to_v2 = means.loc[:, _FIRST_SYLLABLE].mean(axis=1)
        found["high_v2"] = to_v2.get(("VCV, trigger", _V2), np.nan) - to_v2.get(
            ("VCV, no trigger", _V2), np.nan
        )
    return {name: float(value) for name, value in found.items() if pd.notna(value)}


def mean_attention(result: Path) -> pd.DataFrame | None:
    """A row for each kind of word and position, and a column for each time point."""
    if not all((result / name).exists() for name in ("attention.csv", "words.csv")):
        return None
    words = pd.read_csv(result / "words.csv", dtype=str, keep_default_na=False)
    rows = pd.read_csv(result / "attention.csv", dtype={"word": str}, keep_default_na=False)
    kinds = words["shape"] + words["trigger"].map({"0": ", no trigger", "1": ", trigger"})
    rows["kind"] = rows["word"].map(dict(zip(words["word"], kinds, strict=True)))
    return rows.groupby(["kind", "position", "time"])["attention"].mean().unstack("time")


def attention_map(means: pd.DataFrame) -> Image.Image:
    """Darker is more, on one scale. A figure by matplotlib would take about as long as training the seed."""
    shades = (255 * (1 - means.to_numpy() / max(means.max(axis=None), 1e-30))).astype(np.uint8)
    size = (_GAP + _CELL * shades.shape[1], _CELL * len(shades) + _GAP * len(means.index.unique("kind")))
    picture = Image.new("L", size, 255)
    pen, font, top = ImageDraw.Draw(picture), ImageFont.load_default_imagefont(), 0
    for (kind, position), row in zip(means.index, shades, strict=True):
        if position == 1:
            pen.text((_GAP, top + 6), kind, font=font)
            top += _GAP
        pen.text((6, top + 4), str(position), font=font)
        picture.paste(Image.fromarray(np.kron(row, np.ones((_CELL, _CELL), np.uint8))), (_GAP, top))
        top += _CELL
    return picture
