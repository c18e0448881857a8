import shutil

import pytest
from playwright.sync_api import sync_playwright

from phonoprobe.app.cli import main

LANGUAGE = """
articulators: {lip: 5, tongue_body: 10}
vowels: {i: {tongue_body: 4}, ɛ: {tongue_body: 8}, a: {tongue_body: 16}}
consonants: {b: {lip: -2}, $: {tongue_body: -2}}
roots: [b, ɛb, a$]
suffixes: [i, a]
harmony: {triggers: [i], changes: {ɛ: i, a: ɛ}}
"""


@pytest.fixture(scope="session")
def gestnet_root(tmp_path_factory):
    """One sweep of two learning rates and three seeds. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("gestnet")
    (folder / "tiny.yaml").write_text(LANGUAGE, encoding="utf-8")
    grid = ["seed=0,1,2", "optimizer.lr=0.01,0.002", "epochs=4", f"data.path={folder / 'tiny.yaml'}"]
    assert main(["train", f"root={folder / 'root'}", "logger=none", *grid]) == 0
    return folder / "root"


@pytest.fixture
def report(tmp_path):
    """Runs `phonoprobe report`, and returns the page's path."""

    def run(*arguments, status=0):
        out = tmp_path / "out.html"
        assert main(["report", *map(str, arguments), "--out", str(out)]) == status
        return out

    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser):
    """Opens a page. The test fails if the page logs anything, throws, or asks for anything but itself."""
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(60_000)
    complaints, requests, own = [], [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.stack))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(path):
        own.append(path.as_uri())
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        return page

    yield open_page
    page.close()
    assert (complaints, requests) == ([], own)
