"""`phonoprobe corpus`: check recordings before training on them."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from phonoprobe.corpora.recordings import Clip, Problem, read_recordings
from phonoprobe.corpora.speech import length_choices
from phonoprobe.errors import UserError


def main(path: Path, tier: str | None, sample_rate: int, length: int, as_json: bool) -> None:
    clips: list[Clip] = []
    problems: list[Problem] = []
    try:
        if not (1000 <= sample_rate <= 96_000 and length > 0):
            raise UserError("--sample-rate should be from 1000 to 96000, and --length positive")
        for found in read_recordings(path, tier, sample_rate, length):
            if isinstance(found, Clip):
                clips.append(replace(found, audio=found.audio[:0].copy()))
            else:
                problems.append(found)
    except UserError as error:
        if not as_json:
            raise
        problems.append(Problem(str(path), "no_corpus", str(error)))

    seconds = [clip.seconds for clip in clips] or [0]
    if as_json:
        summary = {
            "items": len(clips),
            "longest_seconds": max(seconds),
            "problems": list(map(asdict, problems)),
        }
        print(json.dumps(summary, indent=2))
    else:
        limit = length / sample_rate
        print(f"{len(clips)} clips of {min(seconds):.3f} to {max(seconds):.3f} s; {limit:.3f} s fit.")
        for problem in problems:
            print(f"  {problem.kind.replace('_', ' ')}: {problem}")
        if any(clip.too_long for clip in clips):
            print(f"Some are too long. {length_choices(clips, sample_rate)}")
    if problems:
        raise UserError(f"{len(problems)} problem{'s' * (len(problems) > 1)} in {path}")
