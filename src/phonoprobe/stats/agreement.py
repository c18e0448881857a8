"""How well two labellers agree."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import nan


def agreement(pairs: Iterable[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """`n`, `agreement` and Cohen's `kappa`, over the pairs with both values."""
    both = [pair for pair in pairs if None not in pair]
    if not both:
        return {"n": 0, "agreement": nan, "kappa": nan}
    first, second = (Counter(side) for side in zip(*both, strict=True))
    observed = sum(one == other for one, other in both) / len(both)
    by_chance = sum(count * second[value] for value, count in first.items()) / len(both) ** 2
    kappa = (observed - by_chance) / (1 - by_chance) if by_chance < 1 else nan
    return {"n": len(both), "agreement": observed, "kappa": kappa}
