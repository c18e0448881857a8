"""Each command at its usual size and at ten times that: python experiments/benchmarks/scaling.py [GROUP ...]

Commands that learn a voice or compile are timed with a warm cache.
"""

import contextlib
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import yaml
from commands import COMMAND
from gestnet import measure

from phonoprobe.corpora import BUILTIN

Cases = Iterator[tuple[str | None, str | list[str]]]  # a case with no name only prepares for the others
SMOKE = "train +experiment=harmony_smoke probe=none"


def the_run() -> str:
    return str(next(Path("multirun/runs").iterdir()))


def python(code: str) -> list[str]:
    return [sys.executable, "-c", f"from phonoprobe.app.notebook import *; {code}"]


def seeds(times: int) -> Cases:
    yield None, "train root=warm logger=none"
    yield "train", f"train seed=range(0,{20 * times})"
    yield "probe=gestural_harmony", f"probe run={the_run()} probe=gestural_harmony"
    yield "analyze", f"analyze {next(Path('multirun/sweeps/default').iterdir())}"
    yield "report --export", "report multirun --export paper"
    yield "load_run", python(f"load_run({the_run()!r}).table('attention')")
    yield "wandb sync --dry-run", "wandb sync --dry-run"


def words(times: int) -> Cases:
    language = yaml.safe_load((BUILTIN / "nzebi.yaml").read_text(encoding="utf-8"))
    consonants = {chr(ord("а") + number): {"lip": number / 10 - 2} for number in range(3 * times)}
    roots = [vowel + consonant for consonant in consonants for vowel in language["vowels"]]
    Path("words.yaml").write_text(
        yaml.safe_dump(language | {"consonants": consonants, "roots": roots[: 16 * times]})
    )
    yield None, "train data.path=words.yaml epochs=30 root=warm logger=none"
    yield "train", "train data.path=words.yaml epochs=30 seed=range(0,20)"
    yield "score", "score words.yaml"


def conditions(times: int) -> Cases:
    rates = ",".join(f"{0.001 + number / 1e5:.5f}" for number in range(5 * times))
    yield "train", f"train epochs=30 seed=range(0,5) optimizer.lr={rates}"
    yield "report", "report multirun"
    yield "list_runs", python("list_runs()")
    yield "ls", "ls"


def recordings(times: int) -> Cases:
    Path("words").mkdir()
    for number in range(270 * times):
        soundfile.write(
            f"words/{number}.wav", np.random.default_rng(number).uniform(-0.5, 0.5, 30_000), 44_100
        )
    yield "corpus", "corpus words"
    yield "train", f"{SMOKE} data.path=words"


def checkpoints(times: int) -> Cases:
    yield None, "train +experiment=harmony_smoke steps=1 root=warm logger=none"
    yield None, f"{SMOKE} steps={4 * times} 'trainer.snapshots={list(range(1, 4 * times))}'"
    yield "probe", f"probe run={the_run()} step=all"


def outputs(times: int) -> Cases:
    yield None, "train +experiment=harmony_smoke steps=1"
    yield "generate", f"generate {the_run()} --n {1000 * times} --out outputs"
    yield "annotate", "annotate outputs --out labels.csv"
    yield "labels export", "labels export labels.csv --out listener"
    yield "labels import", "labels import listener/listen.TextGrid --into labels.csv --listener simulated"


def rows(times: int) -> Cases:
    random, count = np.random.default_rng(0), 10_000 * times
    table = pd.DataFrame(random.normal(size=(count, 20))).add_prefix("z")
    subject, item = random.integers(0, count // 20, count), random.integers(0, 50, count)
    logit = table["z0"] + random.normal(size=count // 20)[subject] + random.normal(size=50)[item]
    table = table.assign(subject=subject, item=item, y=logit + random.logistic(size=count) > 0)
    table.round(4).to_csv("table.csv", index=False)
    formulas = {
        "glm": "y ~ z0",
        "lmer": "z1 ~ z0 + (1 | subject) + (1 | item)",
        "glmer": "y ~ z0 + (1 | subject) + (1 | item)",
        "gamm": 'y ~ s(z0) + s(item, bs="re")',
        "lasso": "y ~ .",
    }
    for kind, formula in formulas.items():
        yield f"stats {kind}", f"stats {kind} table.csv --formula '{formula}' --out fit.csv"


GROUPS = {
    group.__name__: group for group in (seeds, words, conditions, recordings, checkpoints, outputs, rows)
}

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        found: dict[str, list[str]] = {}
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                for name, command in GROUPS[group](times):
                    arguments = [*COMMAND, *shlex.split(command)] if isinstance(command, str) else command
                    seconds, gigabytes = measure(arguments, {})
                    if name:
                        found.setdefault(name, []).append(f"{seconds:.1f} s, {gigabytes:.1f} GB")
        for name, figures in found.items():
            print(f"| {group} | {name} | {' | '.join(figures)} |", flush=True)
