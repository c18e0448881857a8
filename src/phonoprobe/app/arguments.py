"""The commands, and the arguments of those that Hydra does not parse."""

import argparse
import re
from pathlib import Path
from typing import Any, NoReturn

from phonoprobe import __version__
from phonoprobe.errors import near, suggestion


class _Parser(argparse.ArgumentParser):
    """Answers a mistake with one line, where argparse would start with its whole usage."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        options, unknown = super().parse_known_args(args, namespace)
        if unknown:  # here, because the command's own parser knows its options
            hint = near(unknown[0].partition("=")[0], self._option_string_actions)
            self.error(f"unexpected '{unknown[0]}'. {hint}".removesuffix(". "))
        return options, unknown

    def error(self, message: str) -> NoReturn:
        if found := re.fullmatch(r"argument (.+?): invalid choice: '(.*)' \(choose from (.*)\)", message):
            hint = suggestion(found[2], found[3].replace("'", "").split(", "))
            message = f"no {found[1].lstrip('-').lower()} named '{found[2]}'. {hint}"
        advice = "" if message.endswith((".", "?")) else f". See `{self.prog} --help`."
        self.exit(2, f"error: {message}{advice}\n")


def parse(arguments: list[str]) -> dict[str, Any]:
    return vars(_parser().parse_args(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser("phonoprobe", description="Ask what a network has learned about sounds.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str, *, root: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=job, description=job)
        if root:
            added.add_argument("--root", type=Path, default=Path("multirun"), help="default: multirun")
        return added

    command("train", "Train or resume, probe, analyse and report.")
    command("probe", "Probe stored checkpoints, analyse and report.")

    corpus = command("corpus", "Check recordings before training on them.")
    corpus.add_argument("path", type=Path, metavar="PATH")
    corpus.add_argument("--tier", metavar="NAME", help="cut the recordings by this TextGrid tier")
    corpus.add_argument("--sample-rate", type=int, default=16_000, help="as data.sample_rate; default: 16000")
    corpus.add_argument("--length", type=int, default=16_384, help="as data.length; default: 16384")
    corpus.add_argument("--json", action="store_true", dest="as_json")

    generate = command("generate", "Write a generator's outputs, and their latent vectors.", root=True)
    generate.add_argument("run", metavar="RUN")
    generate.add_argument("--n", type=int, required=True, help="how many")
    generate.add_argument("--out", type=Path, required=True, metavar="DIR")
    generate.add_argument("--step", type=int, help="of a snapshot; default: the last")
    generate.add_argument("--seed", type=int, default=0, help="of the latent vectors; default: 0")
    generate.add_argument("--set", action="extend", nargs="+", default=[], dest="fixed", metavar="z16=-4.5")
    generate.add_argument("--device", choices=["cpu", "cuda"], default="cpu")

    convert = command("convert", "Store a checkpoint of the TensorFlow WaveGAN as a run.", root=True)
    convert.add_argument(
        "checkpoint", type=Path, metavar="CHECKPOINT", help="such as train/model.ckpt-20990, or its folder"
    )
    convert.add_argument("--sample-rate", type=int, help="default: as in args.txt beside it, or 16000")
    convert.add_argument("--name", help="of the run; default: from its weights")
    convert.add_argument("--code", choices=["categorical", "binary"], help="of a ciwGAN or fiwGAN")

    annotate = command("annotate", "Transcribe and label a folder of audio.")
    annotate.add_argument("folder", type=Path, metavar="DIR")
    annotate.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    annotate.add_argument(
        "--corpus", type=Path, metavar="DIR", help="learn this voice; default: the built-in one"
    )
    annotate.add_argument("--lexicon", type=Path, metavar="FILE", help="the corpus's item_id and segments")
    annotate.add_argument("--language", type=Path, metavar="FILE", help="default: the harmony study's")

    _add_labels(command("labels", "Send outputs to a listener, and read their labels back."))

    stats = command("stats", "Fit a model to a table.")
    stats.add_argument("kind", choices=["lasso", "glm", "lmer", "glmer", "gamm", "fisher"])
    stats.add_argument("file", type=Path, metavar="FILE")
    stats.add_argument("--formula", required=True, help="as in R, such as 'y ~ x + (1 | speaker)'")
    stats.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    stats.add_argument("--family", choices=["binomial", "gaussian"], help="default: binomial for two values")
    stats.add_argument("--seed", type=int, default=0, help="of the lasso's folds")
    stats.add_argument("--engine", choices=["builtin", "pymer4"], default="builtin", help="of lmer and glmer")

    score = command("score", "Derive a language's words, and draw their gestural scores.")
    score.add_argument("language", metavar="LANGUAGE", help="a language file, or a built-in language's name")
    score.add_argument("words", nargs="*", metavar="WORD", help="such as eb-i; default: all")
    score.add_argument("--out", type=Path, metavar="FILE.png", help="also .pdf or .svg")

    analyze = command("analyze", "Redo a sweep's analysis and report.", root=True)
    analyze.add_argument("sweep", type=Path, metavar="SWEEP")

    report = command("report", "Compare runs, sweeps or whole roots on one page.", root=True)
    report.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    report.add_argument(
        "--out", type=Path, default=Path("report.html"), metavar="FILE.html", help="default: report.html"
    )
    report.add_argument(
        "--export",
        type=Path,
        metavar="DIR",
        help="also write figures as PDF and SVG, and tables as CSV and LaTeX",
    )

    command("ls", "List the stored runs and sweeps.", root=True)
    _add_wandb(command("wandb", "Upload offline runs to Weights & Biases, or save a workspace there."))
    return parser


def _add_wandb(wandb: argparse.ArgumentParser) -> None:
    actions = wandb.add_subparsers(dest="action", required=True)
    sync = actions.add_parser("sync", help="Upload a root's offline runs.")
    sync.add_argument("--project", help="default: each run's logger.project")
    sync.add_argument("--entity", help="default: each run's logger.entity")
    workspace = actions.add_parser("workspace", help="Save a view with one study's panels.")
    workspace.add_argument("study", choices=["gestures", "speech"])
    workspace.add_argument("--project", default="phonoprobe", help="default: phonoprobe")
    workspace.add_argument("--entity", required=True, help="your W&B user or team")
    for action in (sync, workspace):
        action.add_argument("--root", type=Path, default=Path("multirun"), help="default: multirun")
        action.add_argument("--dry-run", action="store_true", help="say what would be sent, and send nothing")


def _add_labels(labels: argparse.ArgumentParser) -> None:
    actions = labels.add_subparsers(dest="action", required=True)

    export = actions.add_parser("export", help="Write clips for Praat or a spreadsheet.")
    export.add_argument("table", type=Path, metavar="FILE.csv", help="from `phonoprobe annotate`")
    export.add_argument("--out", type=Path, required=True, metavar="DIR")
    export.add_argument("--format", choices=["textgrid", "spreadsheet"], default="textgrid", dest="form")
    some = export.add_mutually_exclusive_group()
    some.add_argument("--uncertain", type=int, metavar="N", help="only the N least confident")
    some.add_argument("--random", type=int, metavar="N", help="only a random N")
    export.add_argument("--seed", type=int, default=0)
    export.add_argument("--blind", action="store_true", help="hide the model's transcriptions, and shuffle")

    read = actions.add_parser("import", help="Read a listener's TextGrid or spreadsheet.")
    read.add_argument("file", type=Path, metavar="FILE")
    read.add_argument("--listener", required=True, metavar="NAME")
    target = read.add_mutually_exclusive_group(required=True)
    target.add_argument("--into", type=Path, metavar="FILE.csv", help="the table that it was exported from")
    target.add_argument("--tags", type=Path, metavar="NEW.csv", help="read tags appended to intervals' names")
    read.add_argument("--partial", action="store_true", help="pass over items left empty")
    read.add_argument(
        "--audio", type=Path, metavar="DIR", help="with --tags: the files that the names stand for"
    )
