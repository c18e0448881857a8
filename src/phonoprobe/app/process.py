"""Set-up shared by a command's own process and its workers."""

import ctypes
import functools
import gc
import logging
import mmap
import platform
import sys

from tqdm import tqdm

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h
_HUGE_PAGE = 2**21
_HEAP_BYTES = 2**32


def prepare_process() -> None:
    # Importing torch and Lightning makes a million lasting objects; collecting among them takes a second.
    gc.set_threshold(500_000, 50, 100)
    if platform.libc_ver()[0] == "glibc":
        _keep_the_heap()
    logger = logging.getLogger("phonoprobe")
    if not logger.handlers:
        logger.addHandler(_ToStderr())
        logger.setLevel(logging.INFO)
        logger.propagate = False


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(self.format(record), sys.stderr)  # above a progress bar, not through it


@functools.cache
def _keep_the_heap() -> None:
    """Reuse freed memory, in huge pages. By default a large temporary is faulted in anew each time."""
    import resource  # not on Windows

    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, -1)
    libc.malloc.restype = ctypes.c_void_p
    limits = (resource.getrlimit(limit)[0] for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    if any(limit != resource.RLIM_INFINITY for limit in limits):
        return  # address space is rationed
    # The advice outlives the block, and takes no memory until a page is used.
    if block := libc.malloc(ctypes.c_size_t(_HEAP_BYTES)):
        aligned = ctypes.c_void_p(block + -block % _HUGE_PAGE)
        libc.madvise(aligned, ctypes.c_size_t(_HEAP_BYTES - _HUGE_PAGE), mmap.MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(block))
