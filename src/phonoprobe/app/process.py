"""Set-up shared by a command's own process and its workers."""

import gc
import logging


def prepare_process() -> None:
    # Importing torch and Lightning makes a million lasting objects; collecting among them takes a second.
    gc.set_threshold(500_000, 50, 100)
    logger = logging.getLogger("phonoprobe")
    if not logger.handlers:
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
        logger.propagate = False
