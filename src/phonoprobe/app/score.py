"""`phonoprobe score`: derive a language's words, and draw their gestural scores."""

from pathlib import Path

import pandas as pd

from phonoprobe.corpora.gestural_harmony import Derivation, derive, score_table
from phonoprobe.corpora.language import BUILTIN_LANGUAGES, Language
from phonoprobe.corpora.trajectories import generate_lexicon
from phonoprobe.errors import UserError, blamed_on, suggestion
from phonoprobe.files.atomic import write_bytes
from phonoprobe.files.destinations import check_file
from phonoprobe.files.text import normalise
from phonoprobe.report.figure import rendered, styled
from phonoprobe.report.scores import draw_scores

_MOST_DRAWN = 6


def main(language: str, words: list[str], out: Path | None) -> None:
    if out:
        check_file(out, ".png", ".pdf", ".svg")
    if out and not 1 <= len(words) <= _MOST_DRAWN:
        raise UserError(f"name from 1 to {_MOST_DRAWN} words to draw")
    is_name = language in BUILTIN_LANGUAGES or not (Path(language).suffix or Path(language).exists())
    described = Language.builtin(language) if is_name else Language.read(Path(language))
    with blamed_on(language):
        lexicon = generate_lexicon(described)
    derivations = derive(described)
    wanted = list(dict.fromkeys(normalise(word).strip("/") for word in words)) or list(derivations)
    for word in wanted:
        if word not in derivations:
            raise UserError(f"{language} has no word '{word}'. {suggestion(word, derivations)}")
    for word in wanted:
        print(_explained(derivations[word]))
    if out:
        points = [
            (word.underlying, articulator, time, degree)
            for word in lexicon.words
            if word.underlying in wanted
            for articulator, degrees in zip(lexicon.articulators, word.trajectory, strict=True)
            for time, degree in enumerate(degrees, 1)
        ]
        trajectories = pd.DataFrame(points, columns=["word", "articulator", "time", "target"])
        with styled():
            figure = draw_scores(score_table([derivations[word] for word in wanted]), trajectories)
            write_bytes(out, rendered(figure, out.suffix[1:].lower()))


def _explained(word: Derivation) -> str:
    language = word.language
    changes = [
        f"{segment}: {articulator} {own:.3g} → {reached:.3g}"
        for segment, targets in zip(word.segments, word.targets, strict=True)
        for articulator, own, reached in zip(
            language.articulators,
            language.posture(language.targets_of(segment)),
            language.posture(targets),
            strict=True,
        )
        if abs(own - reached) > 1e-9
    ]
    return f"/{word.underlying}/ → [{word.surface}]  {'; '.join(changes)}".rstrip()
