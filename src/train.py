"""`python -m src.train …` is `phonoprobe train …`."""

import sys

from phonoprobe.app.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
