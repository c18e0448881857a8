import pytest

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
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_one_short_line_and_stores_nothing(train, root, capsys, mistake):
    train(mistake, status=1)
    (line,) = capsys.readouterr().err.splitlines()
    assert MISTAKES[mistake] in line
    assert len(line) < 250
    assert not root.exists()
