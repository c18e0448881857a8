"""The `phonoprobe` command. Each subcommand's module is imported only when it is called."""

import atexit
import importlib
import io
import os
import sys
from typing import NoReturn

from phonoprobe.app.arguments import parse
from phonoprobe.app.process import prepare_process
from phonoprobe.errors import explanation
from phonoprobe.runs.stopping import Stopped


def run_and_exit(arguments: list[str] | None = None) -> NoReturn:
    """`main` as a whole process, without the second that the interpreter takes to free torch's objects."""
    status = None

    @atexit.register  # before the libraries register theirs, which thus run first
    def leave() -> None:
        if status is not None:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)

    status = main(arguments)
    sys.exit(status)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console's encoding may lack IPA
    if arguments[:1] in (["train"], ["probe"]):  # Hydra parses the rest
        command, options = arguments[0], {"arguments": arguments[1:]}
    else:
        options = parse(arguments)
        command = str(options.pop("command"))
    try:
        importlib.import_module(f"phonoprobe.app.{command}").main(**options)
    except (Exception, Stopped) as error:
        if not (cause := str(error) if isinstance(error, Stopped) else explanation(error)):
            raise
        print(f"error: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
