"""A long run's updates where nothing is compiled: autograd's operations, recorded once and then replayed.

They are eager's own operations, so the result is eager's bit for bit, without a graph to build for each word.
"""

import logging
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from phonoprobe.training.word_update import apply_gradients, gradients

_aten = torch.ops.aten
# A tensor's method takes the same arguments as these operators, and is quicker to call.
_METHODS = {
    getattr(_aten, name): name
    for name in (
        "add",
        "baddbmm",
        "bmm",
        "expand",
        "mul",
        "select",
        "sigmoid",
        "squeeze",
        "sum",
        "tanh",
        "transpose",
        "unsqueeze",
        "view",
    )
}

log = logging.getLogger(__name__)


def replayed_updates(
    model: nn.Module, optimizer: torch.optim.Optimizer, word: Tensor, target: Tensor
) -> Callable[[Tensor, Tensor], None] | None:
    """None for a model whose operations depend on its values. `word` and `target` are one turn's."""
    weights = {name: parameter.detach() for name, parameter in model.named_parameters()}
    try:
        replay = _record(model, weights, word, target)
    except RuntimeError as error:
        log.info("This model cannot be traced (%s), so it trains eagerly.", str(error).partition("\n")[0])
        return None

    @torch.inference_mode()
    def updates(units: Tensor, targets: Tensor) -> None:
        for word, target in zip(units, targets, strict=True):
            apply_gradients(optimizer, replay(word, target, *weights.values()))

    return updates


def _record(
    model: nn.Module, weights: dict[str, Tensor], word: Tensor, target: Tensor
) -> torch.fx.GraphModule:
    from torch.fx.experimental.proxy_tensor import make_fx

    def step(word: Tensor, target: Tensor, *values: Tensor) -> tuple[Tensor, ...]:
        leaves = {name: value.detach().requires_grad_() for name, value in zip(weights, values, strict=True)}
        return gradients(
            partial(torch.func.functional_call, model, leaves), list(leaves.values()), word, target
        )

    recorded = make_fx(step)(word, target, *weights.values())
    recorded.graph.eliminate_dead_code()
    for node in recorded.graph.nodes:
        operator = getattr(node.target, "overloadpacket", None)
        if operator in (_aten.alias, _aten.detach):
            node.replace_all_uses_with(node.args[0])
            recorded.graph.erase_node(node)
        elif operator in _METHODS and isinstance(node.args[0], torch.fx.Node):
            node.op, node.target = "call_method", _METHODS[operator]
    recorded.recompile()
    return recorded
