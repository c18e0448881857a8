"""The listeners are simulated: the tests edit the exported files through Praat and openpyxl."""

import numpy as np
import openpyxl
import pandas as pd
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

from phonoprobe.annotation.labels import Labels, audio_code
from phonoprobe.app.cli import main

MODEL = [("ɛ l ɛ m", 0.9), ("ɔ l ɛ m", 0.3), (None, 0.01), ("b ɑ l u", 0.8)]


@pytest.fixture
def table(tmp_path, harmony):
    (tmp_path / "audio").mkdir()
    rows = []
    for number, (word, confidence) in enumerate(MODEL):
        path = tmp_path / f"audio/out_{number}.wav"
        soundfile.write(path, 0.5 * np.sin(np.arange(4000 + 100 * number) / (number + 1)), 8000)
        rows.append(
            {
                "file": path.name,
                "audio": audio_code(path),
                "segments": word and word.split(),
                "confidence": confidence,
            }
        )
    Labels(
        tmp_path / "labels.csv",
        tmp_path / "audio",
        harmony,
        [["b", "ɑ", "l", "u"]],
        {"name": "the model"},
        rows,
    ).save()
    return tmp_path / "labels.csv"


def export(table, *options, name="for_listener"):
    assert main(["labels", "export", str(table), "--out", str(table.with_name(name)), *options]) == 0
    return table.with_name(name)


def bring_back(file, table, *options, listener="A", status=0):
    assert (
        main(["labels", "import", str(file), "--into", str(table), "--listener", listener, *options])
        == status
    )
    return pd.read_csv(table, keep_default_na=False)


def in_praat(folder, *commands, save="Save as text file"):
    grid = parselmouth.read(str(folder / "listen.TextGrid"))
    for command in commands:
        call(grid, *command)
    call(grid, save, str(folder / "listen.TextGrid"))
    return folder / "listen.TextGrid"


def in_a_spreadsheet(folder, edit):
    book = openpyxl.load_workbook(folder / "listen.xlsx")
    edit(book.active)
    book.save(folder / "listen.xlsx")
    return folder / "listen.xlsx"


@pytest.mark.parametrize("save", ["Save as text file", "Save as short text file"])
def test_the_round_trip_through_praat(table, save):
    folder = export(table)
    edited = in_praat(
        folder, ("Set interval text", 1, 3, "ɛˈlɛm"), ("Set interval text", 1, 5, "ompalu"), save=save
    )
    grid, chain = parselmouth.read(str(edited)), soundfile.read(folder / "listen.wav")[0]
    start = round(call(grid, "Get start time of interval", 1, 7) * 8000)
    np.testing.assert_allclose(
        chain[start:], soundfile.read(table.with_name("audio") / "out_3.wav")[0], atol=1e-4
    )

    labels = bring_back(edited, table)
    assert list(labels["transcription"]) == ["ɛ l ɛ m", "ɛ l ɛ m", "ɔ m pʰ ɑ l u", "b ɑ l u"]
    assert list(labels["harmonic"]) == ["1", "1", "1", ""]
    assert (set(labels["labelled_by"]), set(labels["labeller"])) == ({"person"}, {"A"})
    agreement = pd.read_csv(table.with_suffix(".agreement.csv")).set_index("label")
    assert agreement.loc["harmonic", ["blind", "n", "agreement", "kappa"]].tolist() == [0, 2, 0.5, 0]


@pytest.mark.parametrize("saved_as", ["xlsx", "semicolons", "unicode text"])
def test_the_round_trip_through_a_spreadsheet(table, saved_as):
    folder = export(table, "--format", "spreadsheet", "--uncertain", "2")
    file = in_a_spreadsheet(folder, lambda sheet: sheet.cell(3, 3, "?"))
    sheet = pd.read_excel(file, engine="openpyxl")
    assert [audio_code(folder / clip) for clip in sheet["clip"]] == list(pd.read_csv(table)["audio"][[2, 1]])
    if saved_as != "xlsx":
        file = folder / "listen.csv"
        separator, encoding = (";", "utf-8-sig") if saved_as == "semicolons" else ("\t", "utf-16")
        sheet[::-1].to_csv(file, sep=separator, encoding=encoding, index=False)
    labels = bring_back(file, table)
    assert list(labels["analysable"]) == [1, 0, 0, 1]
    assert list(labels["labelled_by"]) == ["model", "person", "person", "model"]


def test_a_blind_export_hides_the_model_and_may_come_back_in_part(table, capsys):
    folder = export(table, "--blind", "--random", "3")
    assert "ɛ" not in (folder / "listen.TextGrid").read_text(encoding="utf-8")
    edited = in_praat(folder, ("Set interval text", 1, 1, "zilo"))
    bring_back(edited, table, status=1)
    assert "item 2, at " in capsys.readouterr().err
    assert list(bring_back(edited, table, "--partial")["labelled_by"]).count("person") == 1


def test_people_win_and_no_import_is_overwritten(table):
    model = Labels.load(table)
    for listener, word in (("A", "ɔ l ɔ m"), ("B", "ɔ l ɔ m"), ("C", "ɛ l i m")):
        labels = bring_back(
            in_praat(export(table, name=listener), ("Set interval text", 1, 1, word)),
            table,
            listener=listener,
        )
    assert labels.loc[0, ["transcription", "labeller"]].tolist() == ["ɔ l ɔ m", "A; B"]
    stored = {path: path.read_bytes() for path in table.parent.glob("audio/labels/*.json")}
    bring_back(in_praat(table.with_name("B"), ("Set interval text", 1, 1, "ɛlim")), table, listener="B")
    assert model.save().loc[0, "transcription"] == "ɛ l i m"  # as when annotating again
    assert len(stored) == 3 and all(path.read_bytes() == content for path, content in stored.items())
    agreement = pd.read_csv(table.with_suffix(".agreement.csv")).set_index(["first", "second", "label"])
    assert agreement.loc[("B", "C", "transcription"), "kappa"] == 1
    assert agreement.loc[("A", "B", "transcription"), "agreement"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ([("Set interval text", 1, 3, "ɛxɛm")], "item 2, at 0.750 s: 'x' in 'ɛxɛm'"),
        (
            [("Remove right boundary", 1, 3), ("Insert boundary", 1, 1.2)],
            "item 2, at 0.750 s: a boundary was moved",
        ),
        ([("Set interval text", 2, 7, "")], "item 4 is missing"),
        ([("Set interval text", 1, 2, "lem")], "at 0.500 s: 'lem' stands between clips"),
        ([("Remove tier", 2)], "no tier 'item'"),
    ],
)
def test_a_faulty_textgrid_imports_nothing(table, capsys, commands, cause):
    labels = bring_back(in_praat(export(table), *commands), table, status=1)
    assert cause in capsys.readouterr().err
    assert set(labels["labelled_by"]) == {"model"}
    assert not (table.parent / "audio/labels").exists()


def test_a_missing_row_is_named(table, capsys):
    bring_back(
        in_a_spreadsheet(export(table, "--format", "spreadsheet"), lambda sheet: sheet.delete_rows(3)),
        table,
        status=1,
    )
    assert "item 2 is missing" in capsys.readouterr().err


def test_labels_for_other_audio_are_refused(table, capsys):
    returned = export(table) / "listen.TextGrid"
    changed = table.parent / "audio/out_1.wav"
    soundfile.write(changed, np.zeros(4100), 8000)
    bring_back(returned, table, status=1)
    assert "the audio is not what was annotated: out_1.wav" in capsys.readouterr().err
    labels = Labels.load(table)
    labels.rows[1]["audio"] = audio_code(changed)
    labels.save()
    bring_back(returned, table, status=1)
    assert "at 0.750 s: this label is for other audio" in capsys.readouterr().err


def test_a_listeners_folder_and_an_edited_table_are_not_replaced(table):
    folder = export(table)
    assert main(["labels", "export", str(table), "--out", str(folder)]) == 1
    table.write_text(table.read_text(encoding="utf-8").replace("ɔ l ɛ m", "ɔ l ɔ m"), encoding="utf-8")
    assert "ɔ l ɔ m" in list(bring_back(folder / "listen.TextGrid", table, status=1)["transcription"])


def tags(file, out, *options, status=0):
    assert main(["labels", "import", str(file), "--tags", str(out), "--listener", "A", *options]) == status
    return pd.read_csv(out) if out.exists() else None


def test_appended_tags_become_columns(table, tmp_path, capsys):
    sounds = [parselmouth.Sound(str(path)) for path in sorted(tmp_path.glob("audio/*.wav"))]
    for sound, name in zip(sounds, ["out_0_p", "out_1", "out_2_t_v2", "out_3_file"], strict=True):
        sound.name = name
    grid = call(sounds, "Concatenate recoverably")[1]
    grid.save(str(tmp_path / "chain.TextGrid"))
    read = tags(tmp_path / "chain.TextGrid", tmp_path / "tags.csv", "--audio", str(tmp_path / "audio"))
    assert read[["p", "t", "v2", "tag_file"]].to_numpy().tolist() == [
        [1, 0, 0, 0],
        [0] * 4,
        [0, 1, 1, 0],
        [0, 0, 0, 1],
    ]
    assert list(read["audio"]) == list(pd.read_csv(table)["audio"])
    tags(tmp_path / "chain.TextGrid", tmp_path / "tags.csv", status=1)
    assert "never overwritten" in capsys.readouterr().err


def test_a_researchers_real_tags(shared_data, tmp_path):
    read = tags(shared_data / "textgrids/chained_outputs_labelled.TextGrid", tmp_path / "tags.csv")
    assert (len(read), read["p"].sum(), read["t"].sum(), read["k"].sum(), read["pX"].sum()) == (
        950,
        109,
        73,
        13,
        1,
    )


def test_labels_of_read_only_audio_are_kept_beside_the_table(table, monkeypatch):
    audio, folder = table.with_name("audio"), export(table)
    before = set(audio.iterdir())
    with monkeypatch.context() as patch:  # permissions would not stop root
        patch.setattr("os.access", lambda path, _mode: path != audio)
        assert set(bring_back(folder / "listen.TextGrid", table)["labelled_by"]) == {"person"}
    assert set(audio.iterdir()) == before
    assert set(bring_back(folder / "listen.TextGrid", table, listener="B")["labeller"]) == {"A; B"}
