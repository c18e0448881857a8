"""The 270 words of Beguš's harmony study, in a synthetic voice."""

import pandas as pd

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.espeak import Utterance, speak

_VOWELS = {"i": "i:", "ɛ": "E", "ɑ": "A:", "ɔ": "O:", "u": "u:", "ə": "@"}
_CONSONANTS = {"pʰ": "p", "tʰ": "t", "ɹ": "r"}  # the rest have their IPA names
_FINAL = {"r": "r-", "l": "l/"}  # at a word's end, eSpeak drops its plain r and gives its l no time


def harmony_lexicon() -> pd.DataFrame:
    return pd.read_csv(BUILTIN / "harmony_lexicon.tsv", sep="\t", keep_default_na=False)


def pronounce(segments: list[str], prefixed: bool) -> list[str]:
    """eSpeak's names for a word's segments. The stem's first vowel is stressed."""
    names = [(_VOWELS | _CONSONANTS).get(segment, segment) for segment in segments]
    stressed = [place for place, segment in enumerate(segments) if segment in _VOWELS][prefixed]
    names[stressed] = "'" + names[stressed]
    if segments[-1] in _VOWELS and stressed < len(segments) - 1:
        names[-1] = "," + names[-1]  # with no stress at all it would last as little as 30 ms
    names[-1] = _FINAL.get(names[-1], names[-1])
    return names


def harmony_corpus() -> dict[str, Utterance]:
    """By `item_id`."""
    items = harmony_lexicon()
    words = [pronounce(item.segments.split(), item.prefix != "none") for item in items.itertuples()]
    return dict(zip(items["item_id"], speak(words), strict=True))
