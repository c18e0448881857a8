"""The page in headless Chromium. What it plots is compared with the stored files."""

import base64
import io
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from playwright.sync_api import expect

from phonoprobe.report import page as page_module
from phonoprobe.runs.sweep import stored_sweeps
from speech_sweep import hertz, make_speech_sweep

MARKUP = "</script><b>$\\x$</b><img/src=x>&amp;%{y}"


def traces(page, plot, key, place=0):
    area = page.locator(f"[data-plot={plot}]").nth(place)
    return area.evaluate("(area, key) => area.data.map((trace) => trace[key])", key)


def cells(page, heading):
    place = page.locator("#runs th").all_inner_texts().index(heading) + 1
    return page.locator(f"#runs td:nth-child({place})").all_inner_texts()


def loudest_hertz(section):
    script = """({data: [{z, y0, dy}]}) => {
        const middle = z.map((row) => row[row.length / 2]);
        return 1000 * (y0 + dy * middle.indexOf(Math.max(...middle)));
    }"""
    return section.locator("[data-plot=spectrogram]").evaluate(script)


def test_gestnet_runs_are_sorted_filtered_and_plotted(gestnet_root, opened):
    (sweep,) = stored_sweeps(gestnet_root)
    page = opened(sweep.path / "report.html")
    assert page.locator("h2").first.inner_text() == "Published against obtained"
    claims = pd.read_csv(sweep.path / "analysis/replication.csv")
    assert page.locator("td.claim").all_inner_texts() == list(claims["claim"])
    assert page.locator(".replication span.verdict").all_inner_texts() == list(claims["verdict"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    assert pd.read_csv(download.value.path())["obtained"][0] == pytest.approx(claims["obtained"][0])

    assert page.locator("#runs th.setting").all_inner_texts() == ["optimizer.lr"]
    losses = pd.read_csv(sweep.path / "analysis/losses.csv")
    for ascending in (True, False):
        page.locator("#runs").get_by_role("button", name="loss", exact=True).click()
        ordered = losses[losses["step"] == 4].sort_values("loss", ascending=ascending)
        assert cells(page, "seed") == list(ordered["seed"].astype(str))
    page.get_by_label("Filter").fill("optimizer.lr=2e-3 seed>0")
    assert (sorted(cells(page, "seed")), set(cells(page, "optimizer.lr"))) == (["1", "2"], {"0.002"})
    kept = losses[(losses["condition"] == "optimizer.lr=0.002") & (losses["seed"] > 0)].groupby("step")[
        "loss"
    ]
    band, median = traces(page, "curves", "y")
    assert median == pytest.approx(list(kept.median()), rel=1e-6)
    assert band == pytest.approx([*kept.quantile(0.1), *kept.quantile(0.9)[::-1]], rel=1e-6)
    page.get_by_label("Each seed").check()
    assert len(traces(page, "curves", "y")) == 3
    page.get_by_label("Filter").fill("no such run")
    assert cells(page, "seed") == traces(page, "curves", "y") == []

    page.get_by_label("Condition").select_option("optimizer.lr=0.002")
    page.get_by_label("Word").select_option("ɛb-i")
    page.get_by_label("Seed", exact=True).select_option("2")
    expect(page.locator("#words")).to_contain_text("/ɛb-i/ → [ib-i]")
    run = sweep.conditions[1].runs[2]
    stored = {path.stem: pd.read_csv(path) for path in run.path.glob("probes/*/*/*.csv")}
    tongue = stored["trajectories"].query("word == 'ɛb-i' and articulator == 'tongue_body'")
    _, target, predicted = traces(page, "trajectory", "y", 1)
    assert target == pytest.approx(list(tongue["target"]))
    assert predicted == pytest.approx(list(tongue["predicted"]), abs=1e-3)
    attention = stored["attention"].query("word == 'ɛb-i'").pivot_table("attention", "position", "time")
    np.testing.assert_allclose(traces(page, "attention", "z")[0], attention, atol=1e-3)
    assert page.locator("[data-plot=attention] .ytick text").all_text_contents() == ["ɛ", "b", "i"]
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]

    page.locator("[data-plot=attention]").hover()
    with page.expect_download() as download:
        page.locator("[data-plot=attention] .modebar-btn").first.click()
    assert ">ɛ</text>" in download.value.path().read_text(encoding="utf-8")

    page.set_viewport_size({"width": 380, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 380")


def test_speech_is_heard_across_checkpoints_and_latents_and_text_stays_text(root, report, opened):
    make_speech_sweep(root, text=MARKUP)
    page = opened(report(root))
    assert page.locator("td.claim, td.measure").all_inner_texts() == ["analysable", MARKUP, "own_rate"]

    section = page.locator("#progression")
    expect(section).to_contain_text("synthetic speech. Transcriptions are model-labelled")
    section.get_by_label("Seed").select_option("1")
    section.get_by_label("Checkpoint").press("ArrowLeft")
    section.get_by_role("button", name="output 1").click()
    expect(section.locator(".heard .ipa")).to_have_text(f"[{MARKUP}20]")
    assert loudest_hertz(section) == pytest.approx(hertz(1, 1), abs=100)
    page.wait_for_function("() => document.querySelector('#progression audio').played.length")
    assert section.locator(".tile .ipa").first.inner_text() == "?"

    section = page.locator("#interpolation")
    section.get_by_label("Set", exact=True).select_option("1")
    section.get_by_label("Value").press("Home")
    expect(section.locator(".heard")).to_contain_text("[a10]step 30 · z17 = -4.5")
    assert loudest_hertz(section) == pytest.approx(hertz(0, 0), abs=100)

    section = page.locator("#lassos")
    section.get_by_label("Seed").select_option("1")
    section.get_by_label("Checkpoint").press("Home")
    expect(section.locator(".annotation-text")).to_have_text(["z11", "z11"])
    assert section.locator(".gtitle").all_text_contents() == ["prefix", MARKUP]

    page.get_by_label("Claim").select_option(index=1)
    expect(page.locator("#checkpoints .ytitle")).to_have_text(MARKUP)
    *_, obtained, published = traces(page, "claims", "y")
    assert (obtained, published) == ([0.2, 0.4, 0.6], [0.77, 0.77])
    assert page.locator("main b, img[src=x]").count() == 0
    assert page.locator("#checkpoints .modebar-btn").count() == 2  # and none that uploads


def test_a_run_in_training_shows_its_previews_and_curves(root, report, opened):
    make_speech_sweep(root, seeds=[0])
    shutil.rmtree(root / "sweeps")
    page = opened(report(root / "runs/wavegan-0"))
    expect(page.locator(".warning")).to_contain_text("partial")
    assert traces(page, "curves", "y")[-1] == list(range(1, 31))
    page.get_by_label("Checkpoint").press("Home")
    expect(page.locator(".heard")).to_contain_text("step 10")
    source = page.locator("audio").get_attribute("src")
    heard, _ = soundfile.read(io.BytesIO(base64.b64decode(source.partition(",")[2])))
    assert list(heard) == list(
        soundfile.read(root / "runs/wavegan-0/seed-00/samples/step-000010/000000.wav")[0]
    )


def test_a_full_page_keeps_to_its_size_and_says_what_it_leaves_out(
    root, gestnet_root, report, opened, monkeypatch
):
    make_speech_sweep(root, outputs=8, length=16_384)
    limit = report(root, gestnet_root).stat().st_size - 2_000_000
    monkeypatch.setattr(page_module, "MOST_BYTES", limit)
    path = report(root, gestnet_root)
    assert path.stat().st_size <= limit
    section = opened(path).locator("#progression")
    expect(section).to_contain_text("of 48 clips. To fit, the audio is stored as 8-bit")
    section.get_by_label("Seed").select_option("1")
    section.get_by_label("Checkpoint").press("Home")
    expect(section.locator(".heard")).to_contain_text("step 10")
    assert loudest_hertz(section) == pytest.approx(hertz(1, 0), abs=100)
