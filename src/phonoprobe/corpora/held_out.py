"""Words kept out of training."""

from collections import Counter, defaultdict

import numpy as np

from phonoprobe.corpora.lexicon import Lexicon


def count_held_out(lexicon: Lexicon, share: float) -> int:
    """How many words `share` is. Refuses a number that some seed's draw could fall short of."""
    users = defaultdict(set)
    for number, word in enumerate(lexicon.words):
        for unit in word.units:
            users[unit].add(number)
    # A word must stay only if it is the last with one of its morphemes.
    morphemes = len({frozenset(words) for words in users.values()})
    wanted, possible = max(1, round(share * len(lexicon.words))), max(0, len(lexicon.words) - morphemes)
    if wanted > possible:
        raise ValueError(
            f"every morpheme must be trained on, so at most {possible} of these "
            f"{len(lexicon.words)} words can be held out, not {wanted}"
        )
    return wanted


def held_out_words(lexicon: Lexicon, count: int, seed: int) -> list[int]:
    """The seed's own random choice of words, by number, each of whose morphemes is in some trained word."""
    uses = Counter(unit for word in lexicon.words for unit in set(word.units))
    chosen: list[int] = []
    for number in np.random.default_rng([seed, 0, 1]).permutation(len(lexicon.words)).tolist():
        units = set(lexicon.words[number].units)
        if len(chosen) < count and all(uses[unit] > 1 for unit in units):
            uses.subtract(units)
            chosen.append(number)
    return sorted(chosen)
