"""A stored WaveGAN sweep with made-up results, whose clips are tones that say where they belong."""

from itertools import product

import numpy as np
import pandas as pd

from phonoprobe.corpora.audio import write_wav
from phonoprobe.files.tables import write_table
from phonoprobe.runs.sweep import Condition, Sweep

RATE = 16_000
VALUES = [-4.5, 0.0, 4.5]
CLAIM = {"published": 0.77, "low": 0.1, "high": 0.9, "n": 2, "verdict": "consistent", "reason": ""}


def hertz(seed, place):
    """The tone of a seed's clip at this checkpoint, or at this interpolated value, counted from 0."""
    return 1000 + 500 * seed + 2000 * (place % 3)


def make_speech_sweep(root, seeds=(0, 1), steps=(10, 20, 30), outputs=2, length=2048, text="ɛ̃ʃ"):
    folder, path = root / "runs/wavegan-0", root / "sweeps/harmony/first"
    condition = Condition(
        "harmony", "speech", folder, list(seeds), steps[-1], {}, "synthetic speech", list(steps[:-1])
    )
    sweep = Sweep(path, [], [condition])
    sweep.save()
    for seed, run in condition.runs.items():
        run.create({"name": "harmony", "model": {"width": 4}}, seed=seed, study="speech", step=steps[-1])
        run.append_metrics({"step": step, "wasserstein": step + seed} for step in range(1, steps[-1] + 1))

    def clip(seed, file, place):
        wav = condition.runs[seed].path / file
        wav.parent.mkdir(parents=True, exist_ok=True)
        write_wav(wav, np.sin(2 * np.pi * hertz(seed, place) * np.arange(length) / RATE) / 2, RATE, "a tone")
        return {"seed": seed, "file": file}

    claims = pd.DataFrame(
        {"claim": claim, "seed": seed, "step": step, "obtained": step / divisor, **CLAIM}
        for (claim, divisor), seed, step in product([("analysable", 100), (text, 50)], seeds, steps)
    )
    pooled = claims[claims["seed"] == seeds[0]].drop(columns="seed")
    tables = {
        "seeds": pd.DataFrame({"seed": seeds, "outcome": "finished"}),
        "claims_by_seed": claims,
        "claims_by_step": pooled,
        "replication": pooled[pooled["step"] == steps[-1]].drop(columns="step"),
        "measures": pd.DataFrame(
            [{"measure": "own_rate", "estimate": 0.25, "low": 0.2, "high": 0.3, "n": 9, "reason": text}]
        ),
        "losses": pd.DataFrame(
            {"seed": seed, **row} for seed, run in condition.runs.items() for row in run.metrics()
        ),
        "lasso": pd.DataFrame(
            {
                "seed": seed,
                "step": step,
                "target": target,
                "variable": f"z{z}",
                "estimate": -(z == step + seed) * 2.0,
            }
            for seed, step, target, z in product(seeds, steps, ["prefix", text], range(100))
        ),
        "progression": pd.DataFrame(
            clip(seed, f"samples/step-{step:06d}/{number:06d}.wav", place)
            | {
                "step": step,
                "number": number,
                "transcription": f"{text}{step}" * number,
                "violations": text * number,
            }
            for seed, (place, step), number in product(seeds, enumerate(steps), range(outputs))
        ),
        "interpolation": pd.DataFrame(
            clip(seed, f"outputs/{group}-{place}.wav", place)
            | {
                "step": steps[-1],
                "set": group,
                "value": value,
                "variable": "z17",
                "transcription": f"a{group}{place}",
            }
            for seed, group, (place, value) in product(seeds, range(2), enumerate(VALUES))
        ),
    }
    for name, table in tables.items():
        write_table(path / "analysis" / f"{name}.csv", table.assign(condition="harmony"))
    return sweep
