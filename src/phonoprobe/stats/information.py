"""How much an outcome tells of a code whose values are all equally likely, in bits."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from phonoprobe.stats.intervals import Estimate, mean_interval

_PSEUDOCOUNTS = np.geomspace(0.01, 1e5, 36)


def in_bits(codes: ArrayLike, outcomes: ArrayLike, n_codes: int) -> Estimate:
    """A lower bound on mutual information (Barber and Agakov 2003), with the interval of a mean.

    Counted in one sample, mutual information is far too high when many outcomes are rare. So the first half
    of the sample learns to guess the code from the outcome, and the second half scores those guesses.
    A missing outcome is one more outcome.
    """
    cases = pd.DataFrame({"code": codes, "outcome": pd.Series(outcomes).factorize()[0]})
    learning = np.arange(len(cases)) < len(cases) // 2
    seen = cases.assign(seen=learning)
    alike = seen.groupby(["outcome", "code"])["seen"].transform("sum").to_numpy()
    of_outcome = seen.groupby("outcome")["seen"].transform("sum").to_numpy()

    def bits(rows: NDArray[np.bool_], pseudocount: float) -> NDArray[np.float64]:
        itself = learning[rows]  # no case is guessed from its own code
        hits, total = alike[rows] - itself, of_outcome[rows] - itself
        return np.log2((n_codes * hits + pseudocount) / (total + pseudocount))

    best = max(_PSEUDOCOUNTS, key=lambda pseudocount: bits(learning, pseudocount).sum())
    return mean_interval(bits(~learning, best), ceiling=np.log2(n_codes))
