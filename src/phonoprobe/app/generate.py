"""`phonoprobe generate`: WAV files from a stored generator, with the latent vector behind each."""

import csv
import math
import re
from pathlib import Path

import yaml
from tqdm import tqdm

from phonoprobe.errors import UserError, listing
from phonoprobe.files.atomic import write_text
from phonoprobe.files.destinations import check_empty, new_folder
from phonoprobe.runs.run import find_runs

MAX_OUTPUTS = 1_000_000
LANGUAGE_FILE = "language.yaml"  # beside the outputs, for `phonoprobe annotate`


def main(
    run: str, root: Path, n: int, out: Path, step: int | None, seed: int, fixed: list[str], device: str
) -> None:
    first, *others = find_runs(run, root)
    if others:
        raise UserError(
            f"'{run}' has several seeds: name one of {listing(one.name for one in (first, *others))}"
        )
    if first.record["study"] != "speech":
        raise UserError(f"{first.name} does not generate audio")
    if not 1 <= n <= MAX_OUTPUTS or seed < 0:
        raise UserError(f"--n should be from 1 to {MAX_OUTPUTS:,}, and --seed at least 0")
    check_empty(out)
    step = first.resolve_step(step)

    import torch

    from phonoprobe.corpora.audio import write_wav
    from phonoprobe.models.base import SpeechModel
    from phonoprobe.models.sampling import caption, generate
    from phonoprobe.models.snapshot import Snapshot

    if device == "cuda" and not torch.cuda.is_available():
        raise UserError("--device cuda, but torch finds no such device")
    snapshot = Snapshot.load(first.snapshot_path(step))
    model = snapshot.model().to(device)
    assert isinstance(model, SpeechModel)
    values = dict(_setting(text, model.latent_size) for text in fixed)
    comment = caption(snapshot)

    with new_folder(out, last="latents.csv") as draft, (draft / "latents.csv").open("w", newline="") as file:
        if language := snapshot.data.get("language"):
            write_text(draft / LANGUAGE_FILE, yaml.safe_dump(language, allow_unicode=True, sort_keys=False))
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["file", *(f"z{place}" for place in range(model.latent_size))])
        outputs = (pair for batch in generate(model, n, seed, values) for pair in zip(*batch, strict=True))
        for number, (latent, audio) in enumerate(tqdm(outputs, total=n, unit="clip", delay=2)):
            name = f"{number:06d}.wav"
            write_wav(draft / name, audio.numpy(), snapshot.data["sample_rate"], comment)
            table.writerow([name, *(f"{value:.9g}" for value in latent.tolist())])
    print(f"{comment}: {n} files and latents.csv in {out}")


def _setting(text: str, size: int) -> tuple[int, float]:
    found = re.fullmatch(r"[zZ](\d+)=([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)", text)
    if not found or int(found[1]) >= size or math.fabs(float(found[2])) > 1e6:
        raise UserError(f"--set {text}: write one of z0 to z{size - 1} and a number, such as z1=-4.5")
    return int(found[1]), float(found[2])
