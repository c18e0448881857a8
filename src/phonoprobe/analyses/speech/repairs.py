"""Which violations of the training data are repaired from one checkpoint to the next."""

import itertools

import pandas as pd

_COLUMNS = ["seed", "from_step", "step", "violation", "before", "repaired", "kept", "unanalysable", "new"]


def count_repairs(progression: pd.DataFrame) -> pd.DataFrame:
    """Of the outputs with a violation `before`, how many lose it, keep it, or stop being words.

    `new` counts words that gain it. Without them, repairs cannot be told from churn.
    """
    rows = []
    for seed, outputs in progression.groupby("seed"):
        is_word = outputs.pivot(index="number", columns="step", values="transcription").notna()
        flags = outputs["violations"].fillna("").str.get_dummies(" ")
        for violation in flags:
            has = (
                outputs.assign(has=flags[violation]).pivot(index="number", columns="step", values="has") == 1
            )
            for earlier, later in itertools.pairwise(has.columns):
                before, after = has[earlier], has[later]
                outcomes = [
                    before,
                    before & is_word[later] & ~after,
                    before & after,
                    before & ~is_word[later],
                    is_word[earlier] & ~before & after,
                ]
                rows.append((seed, earlier, later, violation, *(int(outcome.sum()) for outcome in outcomes)))
    return pd.DataFrame(rows, columns=_COLUMNS)
