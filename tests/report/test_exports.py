import base64
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoprobe.report import packing
from phonoprobe.report.curves import thinned
from phonoprobe.report.paper_tables import as_csv, as_latex
from phonoprobe.runs.sweep import stored_sweeps

AWKWARD = ["[ɛbi]", "*ŋa", r"\input{x} & 5% $a_b^c$ #1 ~<|>", "=1+1"]


def test_figures_and_tables_are_exported(gestnet_root, report, tmp_path):
    (sweep,) = stored_sweeps(gestnet_root)
    paper = tmp_path / "paper"
    report(sweep.path, "--export", paper)
    names = {path.stem for path in sweep.path.glob("figures/condition-2/*.png")}
    assert names == {path.stem for path in paper.glob("condition-2/*.pdf")} >= {"attention"}
    for pdf in [*paper.glob("condition-2/*.pdf"), paper / "curves_gestures_loss.pdf"]:
        assert b"/FontFile2" in pdf.read_bytes() and b"/Type3" not in pdf.read_bytes()
        assert ElementTree.parse(pdf.with_suffix(".svg")).getroot().tag.endswith("svg")
        assert f"{pdf.relative_to(paper).with_suffix('')}: " in (paper / "captions.txt").read_text("utf-8")
    stored = pd.read_csv(sweep.path / "analysis/replication.csv").query("condition == 'optimizer.lr=0.002'")
    exported = pd.read_csv(paper / "condition-2/replication.csv")
    np.testing.assert_allclose(exported["obtained"], stored["obtained"])
    assert r"mean\_loss & $3.51$ &" in (paper / "condition-2/replication.tex").read_text("utf-8")
    assert list(pd.read_csv(paper / "runs_gestures.csv")["optimizer.lr"]) == 3 * [0.01] + 3 * [0.002]


def test_a_spreadsheet_gets_ipa_and_no_formula():
    assert as_csv(pd.DataFrame({"=word": ["ɛ", "=1+1"]})) == "\ufeff'=word\nɛ\n'=1+1\n".encode()


def test_latex_sets_numbers_as_mathematics_and_text_as_text():
    table = pd.DataFrame(
        {"a_b": ["[a] & \\b", "*c"], "p": [-0.12345, 1.5e-14], "empty": np.nan, "note": ["", "5%"]}
    )
    assert as_latex(table).decode().splitlines() == [
        *[r"\begin{tabular}{lr}", r"\toprule", r"a\_b & p \\", r"\midrule"],
        r"{[}a] \& \textbackslash{}b & $-0.123$ \\",
        r"{*}c$^{1}$ & $1.5\times10^{-14}$ \\",
        r"\bottomrule",
        r"\multicolumn{2}{p{0.8\linewidth}}{\footnotesize$^{1}$5\%} \\",
        r"\end{tabular}",
    ]


def test_a_papers_table_keeps_the_caveat_and_drops_the_command():
    note = "this lies inside that error: listen, with `phonoprobe labels export` on runs/my run/random.csv"
    assert b"inside that error} " in as_latex(pd.DataFrame({"claim": ["a"], "note": [note]}))


@pytest.mark.skipif(
    not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs XeLaTeX and Poppler"
)
def test_xelatex_prints_what_was_written(tmp_path):
    (tmp_path / "table.tex").write_bytes(as_latex(pd.DataFrame({"word": AWKWARD, "n": 1, "note": AWKWARD})))
    preamble = r"\documentclass{article}\usepackage{booktabs,fontspec}\setmainfont{DejaVu Sans}"
    (tmp_path / "paper.tex").write_text(preamble + r"\begin{document}\input{table}\end{document}")
    subprocess.run(["xelatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    printed = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert all(printed.count(text) == 2 for text in AWKWARD)


@given(st.lists(st.floats(-1e6, 1e6, width=32) | st.just(np.nan), min_size=1))
def test_packed_values_come_back_within_half_a_level(values):
    packed = packing.levels(values)
    codes = np.frombuffer(base64.b64decode(packed["levels"]), "<u2")
    back = np.where(codes == 65535, np.nan, packed["low"] + codes * packed["unit"])
    np.testing.assert_allclose(back, values, atol=packed["unit"] * 0.51)


def test_a_long_curve_is_thinned_to_means():
    curve = thinned(pd.DataFrame({"seed": 0, "step": range(1, 11), "loss": range(1, 11)}), points=3)
    assert curve["loss", 0].to_dict() == {4: 2.5, 8: 6.5, 10: 9.5}
