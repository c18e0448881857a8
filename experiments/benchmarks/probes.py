"""Times all probes on a checkpoint of the paper's size: python experiments/benchmarks/probes.py

An untrained generator says no word, and would spare the probes most of their work. This one does the paper's
arithmetic, and then says a word of the tests' planted generator.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from phonoprobe.app.process import prepare_process

STARTED = time.perf_counter()
prepare_process()
sys.path.append(str(Path(__file__).parents[2] / "tests"))

import planted  # noqa: E402
from phonoprobe.app.cli import main  # noqa: E402
from phonoprobe.models.wavegan import WaveGAN  # noqa: E402

planted.RATE, planted.LENGTH = 16_000, 16_384


class PaperSized(planted.Planted):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.costly = WaveGAN(seeds=[0], length=planted.LENGTH, with_critic=False).generator
        self.generator.unchanging = self.costly.unchanging
        self.generator.register_forward_hook(lambda _, latents, words: words + 0 * self.costly(*latents))


with tempfile.TemporaryDirectory() as root:
    run, snapshot = planted.planted_run(Path(root), {1: planted.DISHARMONY}), planted.planted_snapshot()
    weights = PaperSized(**snapshot.arguments).state_dict()
    replace(snapshot, model_class="__main__.PaperSized", weights=weights).save(run.snapshot_path(1))
    status = main(["probe", f"run={run.path}", f"root={root}"])
print(f"{time.perf_counter() - STARTED:.1f} s")
sys.exit(status)
