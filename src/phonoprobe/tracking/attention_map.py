"""One seed's attention as a small picture. A figure by matplotlib would cost more than training the seed."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

_CELL, _GAP = 20, 20  # pixels


def attention_map(attention: Path, words: Path) -> Image.Image:
    """A panel for each shape of word, with and without a trigger. Darker is more, on one scale."""
    kinds = pd.read_csv(words, usecols=["word", "shape", "trigger"], dtype=str, keep_default_na=False)
    rows = pd.read_csv(attention, dtype={"word": str}, keep_default_na=False)
    titles = kinds["shape"] + kinds["trigger"].map({"0": ", no trigger", "1": ", trigger"})
    rows["title"] = rows["word"].map(dict(zip(kinds["word"], titles, strict=True)))
    means = rows.groupby(["title", "position", "time"])["attention"].mean().unstack("time")
    shades = (255 * (1 - means.to_numpy() / max(means.max(axis=None), 1e-30))).astype(np.uint8)

    size = (_GAP + _CELL * shades.shape[1], _CELL * len(shades) + _GAP * titles.nunique())
    picture = Image.new("L", size, 255)
    pen, font, top = ImageDraw.Draw(picture), ImageFont.load_default_imagefont(), 0
    for (title, position), row in zip(means.index, shades, strict=True):
        if position == 1:
            pen.text((_GAP, top + 6), title, font=font)
            top += _GAP
        pen.text((6, top + 4), str(position), font=font)
        picture.paste(Image.fromarray(np.kron(row, np.ones((_CELL, _CELL), np.uint8))), (_GAP, top))
        top += _CELL
    return picture
