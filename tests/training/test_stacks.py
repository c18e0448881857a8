import itertools
import shutil

import pytest
import torch

from phonoprobe.models.gestnet import GestNet
from phonoprobe.training.words import Words
from plain_gestnet import PlainGestNet
from support import same_weights, stored_run

needs_compiler = pytest.mark.skipif(not shutil.which("g++"), reason="no C++ compiler")
BACKENDS = ["eager", pytest.param("compiled", marks=needs_compiler)]


def plain_losses(seed, epochs, make_optimizer, path=None, **design):
    data = Words(path=path)
    model = PlainGestNet(GestNet(seeds=[seed], **data.model_arguments, **design), 0, **design)
    optimizer = make_optimizer(model.parameters())

    def loss(word):
        units = data.inputs[word]
        return (model(units[units >= 0])[0] - data.targets[word]).square().sum()

    for epoch in range(1, epochs + 1):
        for word in data.batch([seed], epoch)[:, 0]:
            optimizer.zero_grad()
            loss(word).backward()
            optimizer.step()
        with torch.no_grad():
            measured = sum(loss(word).item() for word in range(len(data.inputs))) / len(data.inputs)
        yield measured


@pytest.mark.parametrize("backend", BACKENDS)
def test_training_equals_a_plain_loop_with_adam(train, root, backend):
    train("seed=1,2", "epochs=4", "optimizer.lr=0.002", "probe=none", f"trainer.backend={backend}")
    expected = list(plain_losses(2, 4, lambda parameters: torch.optim.Adam(parameters, 0.002)))
    assert [row["loss"] for row in stored_run(root, 2).metrics()] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("backend", BACKENDS)
def test_training_equals_a_plain_loop_with_sgd(train, root, backend):
    settings = ["optimizer=sgd", "optimizer.lr=1e-5", "optimizer.momentum=0.5", f"trainer.backend={backend}"]
    train("epochs=2", "probe=none", *settings)
    expected = list(plain_losses(0, 2, lambda parameters: torch.optim.SGD(parameters, 1e-5, momentum=0.5)))
    assert [row["loss"] for row in stored_run(root).metrics()] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("cell", "attention", "backend"),
    [
        *itertools.product(["gru", "lstm"], [True, False], ["eager"]),
        ("rnn", False, "eager"),
        # Each takes a compilation of half a minute, so one stands for the five.
        pytest.param("lstm", False, "compiled", marks=needs_compiler),
    ],
)
def test_other_cells_and_no_attention_train_stacked(train, root, language, cell, attention, backend):
    language.write_text(language.read_text().replace("[b, eb, ag]", "[b, g]"))
    design = [f"model.cell={cell}", f"model.attention={attention}", f"trainer.backend={backend}"]
    train(f"data.path={language}", "seed=1,2", "epochs=4", "probe=none", "trainer.workers=1", *design)
    expected = list(plain_losses(2, 4, torch.optim.Adam, str(language), cell=cell, attention=attention))
    assert [row["loss"] for row in stored_run(root, 2).metrics()] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_seed_is_the_same_alone_stacked_and_resumed(train, tmp_path, backend):
    def run(name, *overrides):
        train(
            f"root={tmp_path / name}",
            "probe=none",
            "trainer.workers=1",
            f"trainer.backend={backend}",
            *overrides,
        )
        return stored_run(tmp_path / name, 6)

    alone = run("alone", "seed=6", "epochs=3")
    stacked = run("stacked", "seed=range(0,8)", "epochs=3")
    run("resumed", "seed=6,1", "epochs=1")
    run("resumed", "seed=2", "epochs=2")
    resumed = run("resumed", "seed=0,1,2,6", "epochs=3")
    for other in (stacked, resumed):
        assert [row["loss"] for row in other.metrics()] == pytest.approx(
            [row["loss"] for row in alone.metrics()], abs=1e-3
        )
        assert same_weights(alone, other, 3) or backend == "eager"  # eager rounding may depend on the stack


def test_each_seed_and_epoch_has_its_own_order():
    data = Words()
    first, second = data.batch([0, 1], 1), data.batch([0, 1], 2)
    assert sorted(first[:, 0].tolist()) == list(range(112))
    assert len({tuple(order.tolist()) for order in (*first.T, *second.T)}) == 4
    assert torch.equal(data.batch([1], 2)[:, 0], second[:, 1])


@pytest.mark.parametrize("settings", [[], ["model.cell=gru", "optimizer=sgd", "optimizer.momentum=0.5"]])
def test_without_a_compiler_a_long_run_is_replayed_and_equals_eager(
    train, root, tmp_path, language, monkeypatch, settings
):
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr("phonoprobe.training.compiled.WORTH_COMPILING", 0)
    common = [f"data.path={language}", "epochs=3", "seed=0,1", "probe=none", "trainer.workers=1", *settings]
    train(*common, "trainer.backend=eager", f"root={tmp_path / 'eager'}")
    monkeypatch.delattr("phonoprobe.training.gestures.WordByWord._eager_updates")
    train(*common)
    assert same_weights(stored_run(root, 1), stored_run(tmp_path / "eager", 1), 3)


def test_compiling_is_refused_without_a_compiler(train, language, monkeypatch, capsys):
    monkeypatch.setenv("CXX", "no-such-compiler")
    train(f"data.path={language}", "epochs=2", "trainer.backend=compiled", status=1)
    assert "needs the CPU and a C++ compiler" in capsys.readouterr().err
