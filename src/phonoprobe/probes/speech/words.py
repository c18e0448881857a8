"""Labels under the names of their parts in the study, whatever the language calls them."""

from dataclasses import replace

import pandas as pd

from phonoprobe.annotation.labels import Labels
from phonoprobe.corpora.spoken_language import SpokenLanguage

DISHARMONIC, NEW_WORD, SHAPE = "disharmonic", "new_word", "shape"
_BINARY = ["affixed", "trigger", "harmonic", "local_error"]


def described(labels: Labels, count: int) -> pd.DataFrame:
    """The first `count` outputs. Yes and no are 1 and 0, and NaN where the question does not arise.

    `violations` names what sets a word apart from the training data, with spaces between.
    """
    language, study = labels.language, labels.language.study
    table = replace(labels, rows=labels.rows[:count]).table()
    shapes = set(language.attested(labels.lexicon)[0])
    words = table[["file", "transcription", "labelled_by"]].assign(number=range(count))
    columns = {"analysable": "analysable", "in_lexicon": "in_lexicon"}
    columns |= {part: getattr(study, part) for part in _BINARY}
    columns |= {f"praat_{part}": f"praat_{getattr(study, part)}" for part in _BINARY}
    for name, label in columns.items():
        words[name] = pd.to_numeric(table[label]) if label in table else float("nan")
    words["affix"] = table.get(study.affix)

    judged = {
        text: _judged(language, shapes, text.split()) for text in table["transcription"].dropna().unique()
    }
    found = pd.DataFrame(judged.values(), list(judged), ["legal", "local_context", "violations"])
    words = words.join(found.astype({"legal": float, "local_context": float}), on="transcription")
    is_new = words["in_lexicon"] == 0
    words.loc[is_new, "violations"] = [f"{own} {NEW_WORD}".strip() for own in words.loc[is_new, "violations"]]
    return words


def _judged(language: SpokenLanguage, shapes: set, segments: list[str]) -> tuple[bool, bool, str]:
    study, parse, values = language.study, language.parse(segments), language.label(segments)
    if parse is None:  # a listener may hear any shape
        return False, False, SHAPE
    local_error = values.get(study.local_error)
    illegal = [SHAPE] * (tuple(parse) not in shapes) + language.broken_bans(parse)
    illegal += [study.local_error] * (local_error == 1)
    applies = language.value(study.local_context, parse) == 1 if study.local_context else True
    violations = [DISHARMONIC] * (values.get(study.harmonic) == 0) + illegal
    return not illegal, applies and local_error is not None, " ".join(violations)


def frontness(words: pd.DataFrame) -> pd.Series:
    return words["trigger"].map({1: "front", 0: "back"})
