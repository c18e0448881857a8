"""The 270 words of Beguš's harmony study, in a synthetic voice."""

import pandas as pd

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.espeak import Utterance, speak
from phonoprobe.corpora.spoken_language import SpokenLanguage


def harmony_lexicon() -> pd.DataFrame:
    return pd.read_csv(BUILTIN / "harmony_lexicon.tsv", sep="\t", keep_default_na=False)


def harmony_corpus() -> dict[str, Utterance]:
    """By `item_id`."""
    items, language = harmony_lexicon(), SpokenLanguage.read()
    words = [language.pronounce(segments.split()) for segments in items["segments"]]
    return dict(zip(items["item_id"], speak(words), strict=True))
