from collections import Counter

import numpy as np
import pytest

from phonoprobe.corpora import espeak
from phonoprobe.corpora.harmony import harmony_corpus, harmony_lexicon

ITEMS = harmony_lexicon()
PREFIXED = ITEMS[ITEMS["prefix"] != "none"]


def test_the_lexicon_has_the_papers_design():
    assert len(ITEMS) == ITEMS["item_id"].nunique() == 270
    assert Counter(PREFIXED["prefix"]) == {"VN": 57, "V": 60}
    pairs = ITEMS[ITEMS["pair_id"] != ""].groupby("pair_id")["prefix"].agg(list)
    assert len(pairs) == 117
    assert all(len(pair) == 2 and pair.count("none") == 1 for pair in pairs)
    assert sorted(Counter(PREFIXED["process"]).values()) == [16, 16, 16, 16, 53]
    assert (ITEMS["pair_id"] == "").sum() == 36


def test_every_prefixed_word_is_harmonic_and_devoiced():
    for item in PREFIXED.itertuples():
        prefix_vowel, *rest = item.segments.split()
        c1, v2 = rest[item.prefix == "VN" :][:2]
        assert prefix_vowel == ("ɛ" if v2 in "iɛ" else "ɔ")
        assert c1 not in "bdvz"


def test_the_corpus_is_the_same_when_made_again(tmp_path, monkeypatch):
    first = harmony_corpus()
    monkeypatch.setenv("PHONOPROBE_CACHE", str(tmp_path))
    assert all(np.array_equal(first[name].audio, again.audio) for name, again in harmony_corpus().items())


def test_segment_times_point_at_the_segments():
    corpus = harmony_corpus()
    for item in ITEMS.itertuples():
        utterance, segments = corpus[item.item_id], item.segments.split()
        assert len(utterance.boundaries) == len(segments) + 1
        assert min(np.diff(utterance.boundaries)) > 0.01
        assert utterance.boundaries[-1] == pytest.approx(len(utterance.audio) / espeak.SAMPLE_RATE)
        edges = [round(time * espeak.SAMPLE_RATE) for time in utterance.boundaries[1:-1]]
        crossings = [np.mean(np.diff(np.sign(piece)) != 0) for piece in np.split(utterance.audio, edges)]
        if "s" in segments:  # the noisiest segment
            assert segments[np.argmax(crossings)] == "s"
