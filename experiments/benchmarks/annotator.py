"""Measures the annotator on new stems: python experiments/benchmarks/annotator.py [VOICE.onnx]

With no argument it measures the built-in voice. A Piper voice (pip install piper-tts; models from
huggingface.co/rhasspy/piper-voices) is learned from its 270 legal words alone. Both are synthetic speech, and
the truth is what the synthesiser was asked to say.
"""

import argparse
import json
import random
import time
from pathlib import Path

import numpy as np
import soundfile

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.inventing import synthesise
from phonoprobe.annotation.voices import BuiltInVoice, RecordedVoice, is_held_out
from phonoprobe.app.process import prepare_process
from phonoprobe.corpora import BUILTIN, espeak
from phonoprobe.corpora.audio import resample, write_wav
from phonoprobe.corpora.harmony import harmony_lexicon
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.files.cache import cached
from phonoprobe.stats.agreement import agreement

LANGUAGE = SpokenLanguage.read()
PIPER_IPA = {"pʰ": "p", "tʰ": "t", "i": "iː", "u": "uː", "ɑ": "ɑː", "ɔ": "ɔː"}


def new_words(count: int) -> list[list[str]]:
    """New stems. Three in four are prefixed, half of those disharmonic, and C1 is voiced as often as not."""
    draws = random.Random(1)
    known = [LANGUAGE.parse(segments.split()) for segments in harmony_lexicon()["segments"]]
    stems = {tuple(parse.get(slot) for slot in ("c1", "v2", "c3", "v4")) for parse in known}
    words = []
    while len(words) < count:
        c1 = draws.choice(["pʰ", "tʰ", "f", "s", "b", "d", "v", "z", "l", "ɹ", "j"])
        stem = (c1, draws.choice("iɛɑɔu"), draws.choice("mnlɹs"), draws.choice([*"iɛɔuə", None]))
        nasal = ["m" if c1 in ("pʰ", "b", "f", "v") else "n"] * draws.randrange(2)
        word = [draws.choice("ɛɔ"), *nasal] * (draws.random() < 0.75) + [
            segment for segment in stem if segment
        ]
        if stem not in stems and is_held_out(LANGUAGE, word):
            words.append(word)
    return words


def piper_speech(model: Path, words: dict[str, list[str]], out: Path) -> None:
    from piper import PiperVoice

    voice = PiperVoice.load(model)
    out.mkdir()
    for name, segments in words.items():
        parse = LANGUAGE.parse(segments)
        text = "".join(
            "ˈ" * (slot == "v2") + PIPER_IPA.get(segment, segment) for slot, segment in parse.items()
        )
        audio = voice.phoneme_ids_to_audio(voice.phonemes_to_ids([*text, "."]))
        write_wav(
            out / f"{name}.wav", 0.9 * audio / np.abs(audio).max(), voice.config.sample_rate, "synthetic"
        )


def share(pairs: list[tuple[dict, dict]], name: str, truth: object, heard: object) -> str:
    return f"{100 * np.mean([ours[name] == heard for true, ours in pairs if true[name] == truth]):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("piper", nargs="?", type=Path)
    parser.add_argument("--rate", type=int, default=16_000)
    parser.add_argument("--card", action="store_true", help="also print the annotator's own measurements")
    arguments = parser.parse_args()
    prepare_process()
    model, rate, words = arguments.piper, arguments.rate, new_words(500)
    if model:
        legal = {item.item_id: item.segments.split() for item in harmony_lexicon().itertuples()}
        corpus = cached(f"piper/{model.stem}-corpus", lambda out: piper_speech(model, legal, out))
        numbered = {f"{number:03d}": word for number, word in enumerate(words)}
        tests = cached(f"piper/{model.stem}-test", lambda out: piper_speech(model, numbered, out))
        clips = [resample(*soundfile.read(path, dtype="float32"), rate) for path in sorted(tests.iterdir())]
        voice = RecordedVoice(LANGUAGE, rate, corpus, BUILTIN / "harmony_lexicon.tsv")
    else:
        spoken = synthesise(LANGUAGE, words, espeak.VOICE, rate)
        words, clips = [word.segments for word in spoken], [word.audio for word in spoken]
        voice = BuiltInVoice(LANGUAGE, rate)
    start = time.perf_counter()
    annotator = Annotator(LANGUAGE, voice, rate)
    print(f"{model.stem if model else 'built in'}, {rate} Hz: ready in {time.perf_counter() - start:.0f} s")
    if arguments.card:
        print(json.dumps(annotator.card))

    rows = [
        (word, row) for word, row in zip(words, annotator.annotate(clips), strict=True) if row["segments"]
    ]
    pairs = [(LANGUAGE.label(word), LANGUAGE.label(row["segments"])) for word, row in rows]
    print(f"  analysable {100 * len(rows) / len(words):.1f}; of those:")
    print(f"  whole word right {100 * np.mean([word == row['segments'] for word, row in rows]):.1f}")
    for name in ("prefixed", "prefix", "v2_front"):
        print(f"  {name} right {100 * np.mean([true[name] == ours[name] for true, ours in pairs]):.1f}")
    for name, fault in (("harmonic", 0), ("voiced_after_prefix", 1)):
        recall, false_alarms = (share(pairs, name, truth, fault) for truth in (fault, 1 - fault))
        print(f"  {name}={fault}: recall {recall}, false alarms {false_alarms}")
    for name in annotator.check.labels:
        both = [(row[f"praat_{name}"], ours[name]) for (_, row), (_, ours) in zip(rows, pairs, strict=True)]
        print(f"  Praat agrees on {name} {100 * agreement(both)['agreement']:.1f}")

    heard = [[ours["harmonic"] for true, ours in pairs if true["harmonic"] == value] for value in (0, 1)]
    errors = []
    for percent in range(0, 51, 10):
        count = len(heard[1]) * percent // (100 - percent)
        blend = heard[1] + (heard[0] * 2)[:count]
        errors.append(100 * (blend.count(0) / (len(blend) - blend.count(None)) - count / len(blend)))
    print("  error in the rate of disharmony, blends of 0 to 50%:", *(f"{error:+.1f}" for error in errors))


if __name__ == "__main__":
    main()
