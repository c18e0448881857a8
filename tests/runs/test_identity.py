import importlib
import sys

import pytest

from phonoprobe.errors import UserError
from phonoprobe.models.base import Model
from phonoprobe.runs.classes import find_class
from phonoprobe.runs.identity import source_digest


def test_what_changes_the_result_gives_a_new_run(train, root, language):
    base = [f"data.path={language}", "epochs=1", "probe=none"]
    changes = [[], ["optimizer.lr=0.01"], ["optimizer=sgd"], ["model.hidden_size=8"]]
    for change in changes:
        train(*base, *change)
    language.write_text(language.read_text().replace("16", "15"))
    train(*base)
    assert len(list(root.glob("runs/*"))) == len(changes) + 1


def test_what_does_not_change_it_gives_the_same_run(train, root, language, tmp_path):
    moved = tmp_path / "ŋ (copy), 2.yaml"
    moved.write_text("# a comment\n" + language.read_text())
    train(f"data.path={language}", "epochs=1", "probe=none")
    train(
        f"data.path={moved}", "epochs=2", "seed=1", "probe=attention", "name=other", "trainer.backend=eager"
    )
    assert [path.name for path in sorted(root.glob("runs/*/*"))] == ["seed-00", "seed-01"]
    assert len(list(root.glob("runs/*"))) == 1


def test_the_hash_follows_a_models_source_and_what_it_imports(tmp_path, monkeypatch):
    (tmp_path / "my_layer.py").write_text("def layer(): return 1\n")
    (tmp_path / "my_model.py").write_text("from my_layer import layer\nclass Mine: pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    mine = importlib.import_module("my_model").Mine
    digests = {source_digest(mine)}
    for name in ("my_layer.py", "my_model.py"):
        (tmp_path / name).write_text((tmp_path / name).read_text() + "x = 2\n")
        digests.add(source_digest(mine))
    assert len(digests) == 3


def test_a_stored_name_imports_nothing_and_finds_only_models(tmp_path, monkeypatch):
    (tmp_path / "left_by_a_stranger.py").write_text("class Net: pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(UserError, match="not installed"):
        find_class("left_by_a_stranger.Net", Model, trusted=False)
    assert "left_by_a_stranger" not in sys.modules
    with pytest.raises(UserError, match="not a kind of Model"):
        find_class("pathlib.Path", Model, trusted=False)
