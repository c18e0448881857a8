"""Every command that the docs show is one that the program takes. The walk-throughs run theirs in full."""

import pytest

from manual import commands
from phonoprobe.app.arguments import parse
from phonoprobe.app.cli import main
from support import CHECKOUT

PAGES = [
    CHECKOUT / "README.md",
    *sorted(CHECKOUT.glob("docs/*.md")),
    *sorted(CHECKOUT.glob("experiments/*/*.md")),
]
STORED = f"run={CHECKOUT}/tests/format_1/root/runs/wavegan-e9759ea1f815"
SHOWN = {
    " ".join(command): command for page in PAGES for command in commands(page) if "my_conf" not in command
}


class Accepted(BaseException):
    pass


@pytest.fixture(autouse=True)
def _only_checked(monkeypatch, tmp_path):
    def accept(*_):
        raise Accepted

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("phonoprobe.app.sweeping.launcher_for", accept)  # it follows the checks of settings


@pytest.mark.parametrize("name", sorted(path.stem for path in CHECKOUT.glob("conf/experiment/*.yaml")))
def test_every_experiment_takes_other_probes(name):
    with pytest.raises(Accepted):
        main(["train", f"+experiment={name}", "probe=none", "data.path=mine"])


@pytest.mark.parametrize("text", SHOWN)
def test_a_command_is_accepted(text, capsys):
    command = [STORED if word.startswith("run=") else word for word in SHOWN[text]]
    if "--cfg" in command:
        assert main(command) == 0
        assert "steps: 20990" in capsys.readouterr().out
    elif command[0] in ("train", "probe"):
        with pytest.raises(Accepted):
            main(command)
    else:
        assert parse(command)["command"] == command[0]
