"""The `phonoprobe` command. Each subcommand's module is imported only when it is called."""

import gc
import importlib
import io
import sys

from phonoprobe.app.arguments import parse
from phonoprobe.app.process import prepare_process
from phonoprobe.errors import explanation
from phonoprobe.runs.stopping import Stopped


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
    finally:
        gc.freeze()  # spares the interpreter a last collection among torch's objects
    return 0
