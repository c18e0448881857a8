"""`python -m src.train …` is `phonoprobe train …`."""

import sys

from phonoprobe.app.cli import run_and_exit

if __name__ == "__main__":
    run_and_exit(["train", *sys.argv[1:]])
