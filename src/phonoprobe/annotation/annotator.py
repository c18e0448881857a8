"""One voice's annotator: learned once, measured, and cached."""

from functools import partial
from pathlib import Path
from typing import Any

import torch

from phonoprobe.annotation import learning, measuring
from phonoprobe.annotation.acoustics import AcousticCheck
from phonoprobe.annotation.decoding import class_numbers
from phonoprobe.annotation.hearing import Ear
from phonoprobe.annotation.recogniser import Recogniser
from phonoprobe.annotation.voices import Voice
from phonoprobe.corpora import espeak
from phonoprobe.corpora.audio import Audio
from phonoprobe.corpora.spoken_language import SpokenLanguage
from phonoprobe.files.cache import cached
from phonoprobe.models.snapshot import load_tensors, save_tensors
from phonoprobe.runs.identity import digest, source_digest


class Annotator:
    def __init__(self, language: SpokenLanguage, voice: Voice, rate: int) -> None:
        self.language, self.voice, self.rate = language, voice, rate
        sources = source_digest(Annotator, SpokenLanguage, espeak)
        sounds = language.model_dump(exclude={"study"})
        key = digest(sounds, list(language.segments), voice.checksum, rate, learning.STEPS, sources)
        stored = load_tensors(cached(f"annotators/{key}.pt", partial(_build, language, voice, rate)))
        recogniser = Recogniser(len(language.segments) + 1)
        recogniser.load_state_dict(stored["weights"])
        self.ear = Ear(recogniser.eval(), language, voice.lexicon, rate)
        self.check = AcousticCheck(language, rate)
        self.card: dict[str, Any] = stored["card"]  # its name, threshold and measured error rates
        self.name: str = self.card["name"]

    def annotate(self, clips: list[Audio]) -> list[dict[str, Any]]:
        """For each clip: `segments`, None if it is unanalysable, `confidence`, and Praat's columns."""
        rows = []
        for clip, heard in zip(clips, self.ear.hear(clips), strict=True):
            parse = (
                self.language.parse(heard.segments) if heard.confidence >= self.card["threshold"] else None
            )
            measured = self.check.measure(clip, parse, heard.boundaries) if parse else {}
            checked = self.check.label(parse, measured, self.card["praat_cuts"]) if parse else {}
            praat = {
                f"praat_{name}": (measured | checked).get(name)
                for name in (*self.check.measures, *self.check.labels)
            }
            rows.append(
                {
                    "segments": heard.segments if parse else None,
                    "confidence": round(heard.confidence, 6),
                    **praat,
                }
            )
        return rows


def _build(language: SpokenLanguage, voice: Voice, rate: int, out: Path) -> None:
    material = voice.material()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        recogniser = learning.learn(material.training, class_numbers(language), rate)
        recogniser.favour([class_numbers(language)[segment] for segment in material.undertaught])
        ear = Ear(recogniser, language, voice.lexicon, rate)
        own_words = next(iter(material.tests.values()))
        threshold = measuring.choose_threshold(ear, own_words, rate)
        rates = {}
        for name, words in material.tests.items():
            truths = [word.segments for word in words]
            versions = {
                name: [word.audio for word in words],
                f"{name}, degraded": measuring.degraded(words, rate),
            }
            for version, clips in versions.items():
                rates[version] = measuring.error_rates(language, truths, ear.hear(clips), threshold)
        rejected = measuring.rejections(ear, own_words, rate, threshold)

    check = AcousticCheck(language, rate)
    parsed = [
        (word, parse) for word in material.training[0][1][:500] if (parse := language.parse(word.segments))
    ]
    cuts = check.find_cuts(
        (parse, check.measure(word.audio, parse, list(word.boundaries / rate))) for word, parse in parsed
    )
    weights = recogniser.state_dict()
    card = {
        # Named after its weights: another processor's rounding makes another annotator.
        "name": f"annotator-{digest([value.flatten().tolist() for value in weights.values()])}",
        "voice": voice.description,
        "sample_rate": rate,
        "threshold": threshold,
        "right": rates,
        "rejected": rejected,
        "praat_cuts": cuts,
    }
    save_tensors(out, {"weights": weights, "card": card})
