"""Times WaveGAN's training step and generation: python experiments/benchmarks/wavegan.py [--device cuda]"""

import argparse
import resource
import statistics
import time
from functools import partial

import torch

from phonoprobe.app.process import prepare_process
from phonoprobe.models.sampling import generate
from phonoprobe.models.wavegan import WaveGAN
from phonoprobe.training.adversarial import WassersteinGP
from phonoprobe.training.recipe import Ingredients
from phonoprobe.training.speech import Speech


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--width", type=int, default=64)
    parser.add_argument("--precision", default="32-true")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--steps", type=int, default=3, help="timed, after one that is not")
    arguments = parser.parse_args()
    prepare_process()
    torch.backends.cudnn.benchmark = True

    data = Speech()
    model = partial(WaveGAN, width=arguments.width, **data.model_arguments)
    optimizer = partial(torch.optim.Adam, lr=1e-4, betas=(0.5, 0.9))
    ingredients = Ingredients(model, optimizer, data, arguments.steps, arguments.precision, arguments.backend)
    recipe = WassersteinGP(ingredients, [0]).to(arguments.device)
    recipe.configure_optimizers()

    seconds = []
    for step in range(1, arguments.steps + 2):
        start = time.perf_counter()
        recipe.training_step(step)["generator_loss"].item()  # waits for the device
        seconds.append(time.perf_counter() - start)
    if arguments.device == "cpu":
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    else:
        gigabytes = torch.cuda.max_memory_allocated() / 1e9

    start = time.perf_counter()
    clips = sum(len(audio) for _, audio in generate(recipe.model, 1024))
    rate = clips / (time.perf_counter() - start)
    step_seconds = statistics.median(seconds[1:])
    print(f"{vars(arguments)}: {step_seconds:.4f} s a step, {gigabytes:.2f} GB, {rate:.0f} clips/s")


if __name__ == "__main__":
    main()
