"""Times a report's building and opening: python experiments/benchmarks/report.py [PATH ...]

Each PATH is what `phonoprobe report` takes. With none, it first trains and probes the two cases that the
limits are set for: 200 GestNet seeds, and 5 small WaveGANs with 20 checkpoints of full-length clips.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

PHONOPROBE = Path(sys.executable).with_name("phonoprobe")
CASES = {
    "200_seeds": ["+experiment=nzebi_200seeds", "-m"],
    "5x20_checkpoints": [
        "+experiment=harmony_smoke",
        "seed=0,1,2,3,4",
        f"trainer.snapshots={[*range(1, 21)]}",
    ],
}
REPEATS = 3


def building(path: Path, out: Path) -> float:
    start = time.perf_counter()
    subprocess.run([PHONOPROBE, "report", path, "--out", out], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def opening(browser: Browser, report: Path) -> list[float]:
    """Seconds from the start of navigation until the page has loaded, and until its last plot is drawn."""
    page = browser.new_page()
    page.goto(report.as_uri())
    drawn = page.wait_for_function("() => 'drawn' in document.body.dataset && performance.now()").json_value()
    loaded = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd")
    page.close()
    return [loaded / 1000, drawn / 1000]


def trained(case: str, scratch: str) -> Path:
    root = Path(scratch, case)
    command = [PHONOPROBE, "train", f"root={root}", "logger=none", *CASES[case]]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    paths = parser.parse_args().paths
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        out = Path(scratch, "report.html")
        for path in paths or [trained(case, scratch) for case in CASES]:
            times = [[building(path, out), *opening(browser, out)] for _ in range(REPEATS)]
            built, loaded, drawn = map(statistics.median, zip(*times, strict=True))
            print(
                f"{path.name}: built in {built:.1f} s, {out.stat().st_size / 1e6:.1f} MB, "
                f"loaded in {loaded:.2f} s, every plot drawn in {drawn:.2f} s"
            )


if __name__ == "__main__":
    main()
