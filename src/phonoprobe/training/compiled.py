"""The one-word update, traced from the model and optimizer themselves and compiled ahead of time.

A word's update is some hundreds of tiny operations, so eager torch spends its time between them. The
compiled update takes a fixed block of seeds: it stays in the processor's cache, one compilation serves
stacks of every size, and a seed's arithmetic does not depend on its neighbours.
"""

import logging
import math
import os
import platform
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from phonoprobe.errors import UserError
from phonoprobe.files.cache import cached
from phonoprobe.runs.identity import digest, source_digest
from phonoprobe.training.recipe import Ingredients
from phonoprobe.training.word_update import apply_gradients, gradients

BLOCK = 5
WORTH_COMPILING = 3000  # updates; fewer take seconds without it
MOST_POINTS = 50  # compiling takes some seconds for each time point
_INDUCTOR = {
    "cpp.threads": 1,
    "cpp.march": "",  # the cache may be shared with other processors of the same vector width
    "cpp.vec_isa_ok": True,  # trial builds take 8 s, and a failure is caught anyway
    "cpp.use_decompose_tanh": True,
    "cpp.enable_floating_point_contract_flag": "fast",
    "aot_inductor.allow_stack_allocation": True,
    "aot_inductor.enable_line_tables": False,
    "aot_inductor.enable_frame_pointer": False,
    "aot_inductor.precompile_headers": False,
    "aot_inductor.compile_wrapper_opt_level": "O1",
}

log = logging.getLogger(__name__)


class CompiledUpdates:
    def __init__(self, package: Path, optimizer: torch.optim.Optimizer) -> None:
        # The public loader parses its calling convention on every call, which takes longer than the update.
        self._run = torch._C._aoti.AOTIModelPackageLoader(str(package), "model", True, 1, -1).run
        self._optimizer = optimizer

    @torch.no_grad()
    def __call__(self, units: Tensor, targets: Tensor) -> None:
        """Update on each word in turn: units (turn, seed, 1, position), and targets likewise."""
        stacked = _tensors_of(self._optimizer)
        rate = torch.tensor(float(self._optimizer.defaults["lr"]))
        n_seeds = units.shape[1]
        for start in range(0, n_seeds, BLOCK):
            rows = torch.arange(start, start + BLOCK).clamp(max=n_seeds - 1)
            block = _block(stacked, rows)
            for word, target in zip(units[:, rows], targets[:, rows], strict=True):
                self._run([word, target, rate, *block])
            last = start + BLOCK >= n_seeds
            for whole, part in zip(stacked, block, strict=True):
                if whole.dim():
                    whole[start : start + BLOCK] = part[: n_seeds - start]
                elif last:  # a count of steps, which every block starts from
                    whole.copy_(part)


def is_long(ingredients: Ingredients, units: Tensor) -> bool:
    return ingredients.length * len(units) >= WORTH_COMPILING


def compiled_updates(
    ingredients: Ingredients, optimizer: torch.optim.Optimizer, units: Tensor, targets: Tensor
) -> CompiledUpdates | None:
    """None for the eager backend. The choice follows from the request, never from the state of the cache."""
    compiler = os.environ.get("CXX", "clang++" if sys.platform == "darwin" else "g++")
    possible = units.device.type == "cpu" and shutil.which(compiler) is not None
    if ingredients.backend == "compiled" and not possible:
        raise UserError(f"trainer.backend=compiled needs the CPU and a C++ compiler ({compiler})")
    worthwhile = possible and is_long(ingredients, units) and targets.shape[1] <= MOST_POINTS
    if ingredients.backend == "eager" or (ingredients.backend == "auto" and not worthwhile):
        return None

    model, make_optimizer = ingredients.model, ingredients.optimizer
    key = digest(
        source_digest(model.func, sys.modules[__name__]),  # type: ignore[arg-type]
        [repr(model.func), model.keywords, units.shape[1]],
        [repr(make_optimizer.func), make_optimizer.keywords | {"lr": None}],
        [torch.__version__, platform.machine(), platform.libc_ver(), torch.backends.cpu.get_cpu_capability()],
    )
    try:
        package = cached(f"compiled/{key}.pt2", partial(_compile, ingredients, optimizer, units, targets))
        return CompiledUpdates(package, optimizer)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        if ingredients.backend == "compiled":
            raise UserError(f"compiling failed: {cause}") from error
        log.warning(
            "Compiling failed (%s), so training is slower. trainer.backend=eager skips the attempt.", cause
        )
        return None


def _tensors_of(optimizer: torch.optim.Optimizer) -> list[Tensor]:
    parameters = optimizer.param_groups[0]["params"]
    return [
        *parameters,
        *(value for parameter in parameters for value in optimizer.state[parameter].values()),
    ]


def _block(stacked: list[Tensor], rows: Tensor) -> list[Tensor]:
    return [tensor.detach()[rows] if tensor.dim() else tensor.clone() for tensor in stacked]


def _compile(
    ingredients: Ingredients, optimizer: torch.optim.Optimizer, units: Tensor, targets: Tensor, out: Path
) -> None:
    import torch._inductor
    from torch.fx.experimental.proxy_tensor import make_fx

    log.info("Compiling the training step. This takes half a minute or more, once.")
    model = ingredients.model(seeds=list(range(BLOCK)))
    names = [name for name, _ in model.named_parameters()]
    state_keys = [list(optimizer.state[parameter]) for parameter in optimizer.param_groups[0]["params"]]

    def step(word: Tensor, target: Tensor, rate: Tensor, *tensors: Tensor) -> tuple[()]:
        weights, states = tensors[: len(names)], iter(tensors[len(names) :])
        # `differentiable` makes an optimizer compute with tensors, where it would read Python numbers.
        traced = ingredients.optimizer(weights, differentiable=True, foreach=False)
        traced.param_groups[0]["lr"] = rate.detach().requires_grad_()
        for weight, keys in zip(weights, state_keys, strict=True):
            traced.state[weight] = {key: next(states) for key in keys}
        leaves = {name: weight.detach().requires_grad_() for name, weight in zip(names, weights, strict=True)}
        forward = partial(torch.func.functional_call, model, leaves)
        apply_gradients(traced, gradients(forward, list(leaves.values()), word, target))
        return ()

    def example() -> tuple[Tensor, ...]:
        rows = torch.zeros(BLOCK, dtype=torch.long)
        return (
            units[rows, None],
            targets[rows, None],
            torch.tensor(1.0),
            *_block(_tensors_of(optimizer), rows),
        )

    graph = make_fx(step, decomposition_table=_fusable_operations())(*example())
    graph.graph.eliminate_dead_code()
    graph.recompile()
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # it reports that there is no CUDA
    with torch.no_grad(), out.open("wb") as package:
        program = torch.export.export(graph, example())
        torch._inductor.aoti_compile_and_package(
            program, package_path=package, inductor_configs=dict(_INDUCTOR)
        )


def _fusable_operations() -> dict[Any, Callable[..., Any]]:
    """Matrix products as multiply and sum, which the compiler fuses where it would otherwise call BLAS."""

    def bmm(left: Tensor, right: Tensor) -> Tensor:
        return (left.unsqueeze(-1) * right.unsqueeze(1)).sum(2)

    def power(base: float, exponent: Tensor) -> Tensor:
        # Adam's bias correction. The compiler would repeat a `pow` for every weight, but keeps an `exp`.
        return torch.exp(exponent * math.log(base)) if base > 0 else NotImplemented

    aten = torch.ops.aten
    return {
        aten.bmm.default: bmm,
        aten.baddbmm.default: lambda bias, left, right, beta=1, alpha=1: (
            beta * bias + alpha * bmm(left, right)
        ),
        aten.pow.Scalar: power,
    }
