import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from phonoprobe.app.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """One fresh cache for all of xdist's workers, apart from the user's. $PHONOPROBE_TEST_CACHE keeps one."""
    base = tmp_path_factory.getbasetemp()
    os.environ["PHONOPROBE_CACHE"] = os.environ.get("PHONOPROBE_TEST_CACHE") or str(
        (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    )
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's test data are not beside this checkout")
    return folder


@pytest.fixture
def root(tmp_path):
    return tmp_path / "root"


@pytest.fixture
def train(root):
    """Runs `phonoprobe train` in this process, and returns the newest sweep's folder."""

    def run(*overrides, status=0):
        assert main(["train", f"root={root}", "logger=none", *overrides]) == status
        return max(root.glob("sweeps/*/*"), key=lambda path: path.name, default=None)

    return run


@pytest.fixture
def language(tmp_path):
    """Six words, for tests that train."""
    path = tmp_path / "tiny.yaml"
    path.write_text(
        """
articulators: {lip: 5, tongue_body: 10}
vowels: {i: {tongue_body: 4}, e: {tongue_body: 8}, a: {tongue_body: 16}}
consonants: {b: {lip: -2}, g: {tongue_body: -2}}
roots: [b, eb, ag]
suffixes: [i, a]
harmony: {triggers: [i], changes: {e: i, a: e}}
""",
        encoding="utf-8",
    )
    return path
