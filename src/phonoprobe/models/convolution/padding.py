"""Phase shuffle and TensorFlow's SAME padding in one copy, and the transpose of that copy.

A shift of +1 delays a clip by one frame, and reflects at the edge that it uncovers.
"""

import itertools
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

STRIDE = 4


def left_padding(kernel_size: int) -> int:
    return (kernel_size - STRIDE) // 2


def shifted(clips: Tensor, shifts: Tensor) -> Tensor:
    """Phase shuffle alone, by shifts that stay on the device."""
    count, frames, channels = clips.shape
    last, places = frames - 1, torch.arange(count * frames, device=clips.device).view(count, frames)
    sources = last - (last - (places[0] - shifts[:, None]).abs()).abs() + places[:, :1]
    return clips.reshape(-1, channels).index_select(0, sources.flatten()).view_as(clips)


def pad(clips: Tensor, shifts: Sequence[int], left: int, total: int) -> Tensor:
    """Each clip, shifted by its own amount, after `left` zeros and before as many as make `total` frames."""
    count, frames, channels = clips.shape
    padded = clips.new_empty(count, total, channels)
    padded[:, :left] = 0
    padded[:, left + frames :] = 0
    inner = padded[:, left : left + frames]
    for rows, moved_to, moved_from, mirrored_to, mirrored_from in _moves(shifts, frames):
        inner[rows, moved_to] = clips[rows, moved_from]
        if mirrored_to.stop > mirrored_to.start:
            inner[rows, mirrored_to] = clips[rows, mirrored_from].flip(1)
    return padded


def unpad(padded: Tensor, shifts: Sequence[int], left: int, clips: Tensor) -> None:
    """Write the transpose of `pad` into `clips`."""
    frames = clips.shape[1]
    inner = padded[:, left : left + frames]
    for rows, moved_to, moved_from, mirrored_to, mirrored_from in _moves(shifts, frames):
        clips[rows, moved_from] = inner[rows, moved_to]
        if mirrored_to.stop > mirrored_to.start:
            clips[rows, : moved_from.start] = 0
            clips[rows, moved_from.stop :] = 0
            clips[rows, mirrored_from] += inner[rows, mirrored_to].flip(1)


def _moves(shifts: Sequence[int], frames: int) -> Iterator[tuple[slice, slice, slice, slice, slice]]:
    start = 0
    for shift, run in itertools.groupby(shifts):
        rows = slice(start, start + len(list(run)))
        start, kept = rows.stop, frames - abs(shift)
        if shift >= 0:
            yield rows, slice(shift, frames), slice(0, kept), slice(0, shift), slice(1, shift + 1)
        else:
            yield (
                rows,
                slice(0, kept),
                slice(-shift, frames),
                slice(kept, frames),
                slice(kept - 1, frames - 1),
            )
