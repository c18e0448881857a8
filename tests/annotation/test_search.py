import itertools

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from phonoprobe.annotation.aligning import align_words
from phonoprobe.annotation.decoding import Decoder
from phonoprobe.annotation.inventing import Inventor, synthesise
from phonoprobe.corpora.espeak import VOICE
from phonoprobe.corpora.harmony import harmony_lexicon
from phonoprobe.corpora.spoken_language import SpokenLanguage

TOY = SpokenLanguage(
    segments={"a": ["vowel"], "t": ["consonant"], "s": ["consonant"]},
    slots={"onset": ["consonant"], "vowel": ["vowel"], "coda": ["consonant"], "appendix": ["s"]},
    shapes=["(onset) vowel (coda (appendix))"],
)
TOY_WORDS = [
    word for size in range(1, 5) for word in itertools.product("ats", repeat=size) if TOY.parse(list(word))
]
LEXICON = [segments.split() for segments in harmony_lexicon()["segments"]]


@given(seed=st.integers(0, 10_000), frames=st.integers(1, 6))
def test_the_decoder_finds_what_trying_every_path_finds(seed, frames):
    scores = 2 * np.random.default_rng(seed).normal(size=(6, 4))
    candidates = []
    for path in itertools.product(range(4), repeat=frames):
        word = [number for number, _ in itertools.groupby(path) if number]
        if tuple(" ats"[number] for number in word) in TOY_WORDS:
            candidates.append((scores[range(frames), path].sum(), word))
    decoder = Decoder(TOY, list(map(list, TOY_WORDS)))
    assert decoder(torch.tensor(scores).float()[None], torch.tensor([frames])) == [max(candidates)[1]]


def test_the_aligner_finds_the_synthesisers_own_times(harmony):
    words = synthesise(harmony, LEXICON, VOICE, 8000)
    padded = [np.pad(word.audio, (40 * (number % 30), 300)) for number, word in enumerate(words)]
    aligned = align_words(padded, LEXICON, 8000)
    errors = np.concatenate(
        [
            ours.boundaries - 40 * (number % 30) - true.boundaries
            for number, (ours, true) in enumerate(zip(aligned, words, strict=True))
        ]
    )
    assert np.median(np.abs(errors)) / 8000 < 0.02


def test_splices_of_legal_words_break_the_rules(harmony):
    spliced = Inventor(harmony, LEXICON, 0).splices(synthesise(harmony, LEXICON, VOICE, 8000), 1000, 8000)
    labels = [harmony.label(word.segments) for word in spliced]
    prefixed = [label for label in labels if label["prefixed"]]
    assert 0.3 < np.mean([label["harmonic"] for label in prefixed]) < 0.7
    assert np.mean([label["voiced_after_prefix"] for label in prefixed]) > 0.1
    assert all(word.boundaries[-1] <= len(word.audio) and np.isfinite(word.audio).all() for word in spliced)
