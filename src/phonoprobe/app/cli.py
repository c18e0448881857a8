"""The `phonoprobe` command. Each subcommand's module is imported only when it is called."""

import argparse
import gc
import importlib
import sys
from pathlib import Path

from phonoprobe import __version__
from phonoprobe.app.process import prepare_process
from phonoprobe.errors import UserError


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    prepare_process()
    if arguments[:1] == ["train"]:  # Hydra parses the rest
        command, options = "train", {"arguments": arguments[1:]}
    else:
        options = vars(_parser().parse_args(arguments))
        command = str(options.pop("command"))
    try:
        importlib.import_module(f"phonoprobe.app.{command}").main(**options)
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # spares the interpreter a last collection among torch's objects
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("phonoprobe", description="Ask what a network has learned about sounds.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str, *, root: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=job, description=job)
        if root:
            added.add_argument("--root", type=Path, default=Path("multirun"), help="default: multirun")
        return added

    command("train", "Train or resume, probe, analyse and report.")

    analyze = command("analyze", "Redo a sweep's analysis and report.", root=True)
    analyze.add_argument("sweep", type=Path, metavar="SWEEP")

    report = command("report", "Put sweeps, or all those of a root, on one page.")
    report.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    report.add_argument("--out", type=Path, required=True, metavar="FILE.html")

    command("ls", "List the stored runs and sweeps.", root=True)
    return parser
