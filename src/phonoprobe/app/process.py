"""Set-up shared by a command's own process and its workers."""

import ctypes
import gc
import logging
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def prepare_process() -> None:
    # Importing torch and Lightning makes a million lasting objects; collecting among them takes a second.
    gc.set_threshold(500_000, 50, 100)
    if platform.libc_ver()[0] == "glibc":
        # Keep freed memory: large temporaries would otherwise be faulted in page by page, at every use.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    logger = logging.getLogger("phonoprobe")
    if not logger.handlers:
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
        logger.propagate = False
