"""A lexicon from a table in the format of GestNet's authors."""

from dataclasses import replace
from pathlib import Path

from phonoprobe.corpora.lexicon import MAX_WORDS, Lexicon, Word
from phonoprobe.errors import UserError
from phonoprobe.files.tables import read_table

_ARTICULATORS = {"lip_output": "lip", "tb_output": "tongue_body"}
_MAX_LENGTH = 100


def read_lexicon_table(path: Path) -> Lexicon:
    table = read_table(path, ["underlying", "surface", "word_indices", *_ARTICULATORS])
    if len(table) > MAX_WORDS:
        raise UserError(f"{path}: {len(table):,} words are more than the limit of {MAX_WORDS:,}")
    words: dict[str, Word] = {}
    for line, row in table.to_dict("index").items():
        try:
            word = _word(row)
            first = next(iter(words.values()), word)
            if len({len(degrees) for degrees in word.trajectory + first.trajectory}) > 1:
                raise ValueError(f"every trajectory should have {len(first.trajectory[0])} points")
            if words.setdefault(word.underlying, word) is not word:
                raise ValueError(f"'{word.underlying}' is listed twice")
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}") from None

    # The table has no inventory or rule. Words end in a vowel, and a trigger is one that changes some root.
    vowels = {word.segments[-1] for word in words.values()}
    triggers = {word.segments[-1] for word in words.values() if word.surface != word.underlying}
    described = [
        replace(word, shape=_shape(word.segments, vowels), trigger=word.segments[-1] in triggers)
        for word in words.values()
    ]
    return Lexicon(list(_ARTICULATORS.values()), described)


def _word(row: dict[str, str]) -> Word:
    for column, cell in row.items():
        if not cell:
            raise ValueError(f"{column} is empty")
        if cell.count(",") >= _MAX_LENGTH:
            raise ValueError(f"{column} is longer than the limit of {_MAX_LENGTH} values")
    units = [unit.strip() for unit in row["word_indices"].split(",")]
    if not all(units):
        raise ValueError("word_indices has an empty entry")
    segments = [unit.partition("_")[0] for unit in units]
    trajectory = [_degrees(column, row[column]) for column in _ARTICULATORS]
    return Word(row["underlying"], row["surface"], segments, units, "", False, trajectory)


def _degrees(column: str, cell: str) -> list[float]:
    try:
        degrees = [float(value.replace("−", "-")) for value in cell.split(",")]
        if all(abs(degree) <= 1000 for degree in degrees):
            return degrees
    except ValueError:
        pass
    raise ValueError(f"{column} should be numbers within ±1000 with commas between, not '{cell:.60}'")


def _shape(segments: list[str], vowels: set[str]) -> str:
    # A root's vowel need not occur in any suffix, but only a vowel can stand before a final CV.
    return "".join(
        "V" if segment in vowels or (place == len(segments) - 3 and segments[-2] not in vowels) else "C"
        for place, segment in enumerate(segments)
    )
