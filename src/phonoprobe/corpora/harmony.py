"""The 270 words of Beguš's harmony study, in a synthetic voice."""

import pandas as pd

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.espeak import Utterance, speak

_VOWELS = {"i": "i:", "ɛ": "E", "ɑ": "A:", "ɔ": "O:", "u": "u:", "ə": "@"}
_CONSONANTS = {"pʰ": "p", "tʰ": "t", "ɹ": "r"}  # the rest have their IPA names


def harmony_lexicon() -> pd.DataFrame:
    return pd.read_csv(BUILTIN / "harmony_lexicon.tsv", sep="\t", keep_default_na=False)


def pronounce(segments: list[str], prefixed: bool) -> list[str]:
    """eSpeak's names for a word's segments. The stem's first vowel is stressed."""
    names = [(_VOWELS | _CONSONANTS).get(segment, segment) for segment in segments]
    stressed = [place for place, segment in enumerate(segments) if segment in _VOWELS][prefixed]
    names[stressed] = "'" + names[stressed]
    return names


def harmony_corpus() -> dict[str, Utterance]:
    """By `item_id`."""
    items = harmony_lexicon()
    words = [pronounce(item.segments.split(), item.prefix != "none") for item in items.itertuples()]
    return dict(zip(items["item_id"], speak(words), strict=True))
