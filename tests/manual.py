"""The commands and code of the manual's pages."""

import re
import shlex

from support import CHECKOUT


def blocks(page, kind):
    return re.findall(f"```{kind}\n(.*?)```", (CHECKOUT / "docs" / page).read_text(encoding="utf-8"), re.S)


def commands(page):
    """Each one's arguments, after `phonoprobe`."""
    lines = (
        "".join(blocks(page, "sh")).replace("\\\n", " ").replace("python -m src.", "phonoprobe ").splitlines()
    )
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("phonoprobe ")]
