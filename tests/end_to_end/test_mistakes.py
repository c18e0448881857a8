import shutil

import pytest
import torch

from phonoprobe.app.cli import main
from support import CHECKOUT

MISTAKES = {
    "+experiment=nzebi_20seed": "Did you mean 'nzebi_20seeds'?",
    "experiment=nzebi_20seeds": "+experiment=",
    "optimizer=adamm": "Did you mean 'adam'?",
    "epoch=3": "Did you mean 'epochs'?",
    "model.hiden_size=3": "Did you mean 'model.hidden_size'?",
    "lr=0.1": "optimizer.lr",
    "+colour=red": "colour: no such key",
    "+model.depth=2": "model.depth: no such key",
    "epochs=0": "epochs: should be greater than or equal to 1",
    "epochs=2.5": "epochs: should be a valid integer",
    "steps=10": "set epochs= only",
    "seed=-1": "seed: should be greater than or equal to 0",
    "seed=range(0,100000000)": "from 1 to 10000 values",
    "seed=range(3,3)": "from 1 to 10000 values",
    "model.hidden_size=big": "model.hidden_size: should be a valid integer, not 'big'",
    "model.hidden_size=8,0": "model.hidden_size: should be greater",
    "model._target_=nowhere.Net": "cannot find nowhere.Net",
    "optimizer.lr=-1": "optimizer.lr: should be greater than 0",
    "optimizer.lr=nan": "optimizer.lr: should be a finite number",
    "optimizer.betas=[2,2]": "optimizer: ",
    "optimizer._target_=torch.optim.Adamax": "only by Adam, AdamW, SGD",
    "trainer.precision=bf16-mixed": "only in 32-true",
    "data.path=nowhere.yaml": "nowhere.yaml: no such file",
    "name=../up": "name: ",
    "resume=gestnet-0": "no run at 'gestnet-0'",
    "epochs=[": "cannot read 'epochs=['",
    "epochs=${nothing}": "nothing",
    "nzebi": "cannot read 'nzebi'",
    "+experiments=nzebi_20seeds": "Did you mean '+experiment='?",
    "+epoch=3": "Did you mean 'epochs'?",
    "--epochs=3": "key=value",
    "--multi": "Did you mean '--multirun'?",
    "model=null": "the name of one of its files",
    "data.language=ŋzebi": "Did you mean 'nzebi'?",
    "probe.attention.x=1": "no setting named",
    "hydra.launcher.partition=gpu": "another model, probe or launcher",
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_one_short_line_and_stores_nothing(train, root, capsys, mistake):
    train(mistake, status=1)
    (line,) = capsys.readouterr().err.splitlines()
    assert MISTAKES[mistake] in line
    assert len(line) < 250
    assert not root.exists()


WAVEGAN = "wavegan-e9759ea1f815"
IN_OTHER_COMMANDS = {
    "trian": "Did you mean 'train'?",
    "labels exprot": "Did you mean 'export'?",
    "stats lme labels.csv --formula y~x --out o.csv": "Did you mean 'lmer'?",
    "stats glm labels.csv --formula analysable~confidnce --out o.csv": "Did you mean 'confidence'?",
    "stats glm labels.csv --formula analysable~confidence --out o.xlsx": "ends in .csv",
    "stats glm clips --formula y~x --out o.csv": "is a folder",
    f"generate {WAVEGAN} --n 1 --out o --stpe 2": "Did you mean '--step'?",
    f"generate {WAVEGAN} --n 1": "required: --out",
    f"generate {WAVEGAN} --n 10000000 --out o": "from 1 to 1,000,000",
    f"generate {WAVEGAN} --n 1 --out clips": "not an empty folder",
    f"generate {WAVEGAN} --n 1 --out labels.csv/o": "is a file",
    "generate wavegan --n 1 --out o": f"Did you mean '{WAVEGAN}'?",
    f"probe run={WAVEGAN[:-1]}": f"Did you mean '{WAVEGAN}'?",
    f"probe run={WAVEGAN} steps=2": "Did you mean 'step'?",
    f"probe run={WAVEGAN} probe.latents.sample=2": "Did you mean 'probe.latents.samples'?",
    "train hydra/launcher=joblib hydra.launcher.n_job=2": "Did you mean 'hydra.launcher.n_jobs'?",
    "train hydra/launcher=joblib hydra.launcher.n_jobs=two": "could not be converted",
    "train root=labels.csv": "is a file",
    "train --config-dir mine +experiment=wide": "not in UTF-8",
    "train data.path=misspelt.yaml": "harmony.trigers: no such key. Did you mean 'triggers'?",
    "analyze default": "Did you mean 'default/2027-",
    "report defalt": "Did you mean 'default'?",
    "report multirun --out labels.csv": "ends in .html",
    "ls --root nowhere": "no such folder",
}


@pytest.mark.parametrize("command", IN_OTHER_COMMANDS)
def test_every_command_answers_a_mistake_with_one_line_and_writes_nothing(
    tmp_path, monkeypatch, capsys, command
):
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "tests/format_1", tmp_path, dirs_exist_ok=True))
    (tmp_path / "root").rename("multirun")
    (tmp_path / "mine/experiment").mkdir(parents=True)
    (tmp_path / "mine/experiment/wide.yaml").write_text("epochs: 3\n", encoding="utf-16")
    language = (tmp_path / "tiny.yaml").read_text(encoding="utf-8")
    (tmp_path / "misspelt.yaml").write_text(language.replace("triggers", "trigers"), encoding="utf-8")
    before = set(tmp_path.rglob("*"))
    try:
        status = main(command.split())
    except SystemExit as stop:
        status = stop.code
    (line,) = capsys.readouterr().err.splitlines()
    assert status in (1, 2)
    assert IN_OTHER_COMMANDS[command] in line
    assert set(tmp_path.rglob("*")) == before


def test_running_out_of_memory_is_no_traceback(train, monkeypatch, capsys):
    monkeypatch.setattr("phonoprobe.training.devices.fit", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    train("epochs=1", status=1)
    (line,) = capsys.readouterr().err.splitlines()
    assert "out of memory" in line
