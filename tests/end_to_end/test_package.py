import os
import subprocess
import sys

import pytest

from support import CHECKOUT


def test_the_wheel_trains_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, CHECKOUT]
    subprocess.run(install, check=True)
    assert not list(site.glob("train.py"))
    (site / "phonoprobe/conf/experiment/nzebi_20seeds.yaml").rename(
        site / "phonoprobe/conf/experiment/packed.yaml"
    )
    printed = subprocess.check_output(
        [site / "bin/phonoprobe", "train", "+experiment=packed", "-m", "epochs=1", "seed=0,1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert "high_v2" in printed
    assert len(list(tmp_path.glob("multirun/sweeps/nzebi_20seeds/*/report.html"))) == 1


def test_reading_commands_import_no_torch():
    code = "import sys; from phonoprobe.app import analyze, ls, train; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(("setting", "status"), [("epochs=1", 0), ("epochs=0", 1)])
def test_a_command_ends_quietly_with_its_status_after_exit_handlers(tmp_path, setting, status):
    code = (
        "import atexit; from phonoprobe.app import cli; main = cli.main;"
        "cli.main = lambda arguments: atexit.register(print, 'tidied') and main(arguments);"
        "cli.run_and_exit()"
    )
    command = [sys.executable, "-c", code, "train", setting, "logger=none"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == status
    assert ended.stdout.endswith("tidied\n")
    assert ("report.html" in ended.stdout) == (status == 0)
    assert "leaked" not in ended.stderr  # Triton's complaint when the interpreter is only partly torn down
