"""One batch shared among several processes. With one process, these do nothing."""

import torch
from torch import Tensor, distributed

from phonoprobe.errors import UserError


def rank_count() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def own_rows(batch_size: int) -> slice:
    share, left_over = divmod(batch_size, rank_count())
    if left_over:
        raise UserError(f"data.batch_size should be a multiple of the {rank_count()} devices")
    rank = distributed.get_rank() if rank_count() > 1 else 0
    return slice(rank * share, (rank + 1) * share)


def average(tensors: list[Tensor]) -> None:
    """In place. DistributedDataParallel's hooks do not suit the penalty's double backward."""
    if rank_count() > 1:
        for pending in [distributed.all_reduce(tensor, async_op=True) for tensor in tensors]:
            pending.wait()
        torch._foreach_div_(tensors, rank_count())
