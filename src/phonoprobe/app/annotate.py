"""`phonoprobe annotate`: transcribe and label a folder of audio."""

from pathlib import Path
from typing import Any

from phonoprobe.annotation.labels import Labels
from phonoprobe.app.generate import LANGUAGE_FILE
from phonoprobe.app.labels import save_and_summarise
from phonoprobe.corpora.grammar_slots import read_language
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.errors import UserError


def main(folder: Path, out: Path, corpus: Path | None, lexicon: Path | None, language: Path | None) -> None:
    if bool(corpus) != bool(lexicon):
        raise UserError("--corpus and --lexicon go together")
    Labels.check_replaceable(out)
    if not language and (folder / LANGUAGE_FILE).is_file():
        language = folder / LANGUAGE_FILE
    spoken = read_language(language)

    from phonoprobe.annotation.annotator import Annotator
    from phonoprobe.annotation.outputs import annotate_files, annotation_rate
    from phonoprobe.annotation.voices import BuiltInVoice, RecordedVoice, Voice

    paths = find_audio(folder)
    rate = annotation_rate(paths, built_in=not corpus, harmony=not language)
    if corpus:
        rate = min(rate, annotation_rate(find_audio(corpus)))
    voice: Voice = (
        RecordedVoice(spoken, rate, corpus, lexicon) if corpus and lexicon else BuiltInVoice(spoken, rate)
    )
    annotator = Annotator(spoken, voice, rate)
    print(_introduction(annotator.card))
    save_and_summarise(
        Labels(out, folder, spoken, voice.lexicon, annotator.card, annotate_files(paths, annotator))
    )


def _introduction(card: dict[str, Any]) -> str:
    lines = [f"{card['name']} knows one voice, from {card['voice']}. How often it is right:"]
    for test, counts in card["right"].items():
        if "degraded" not in test:
            lines.append(
                f"  {test}: "
                + ", ".join(f"{name} {right}/{of}" for name, (right, of) in counts.items() if of)
            )
    return "\n".join(lines)
