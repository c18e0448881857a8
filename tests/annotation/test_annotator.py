import itertools
import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy import signal

from phonoprobe.annotation.inventing import synthesise
from phonoprobe.annotation.voices import is_held_out
from phonoprobe.app.cli import main
from phonoprobe.corpora.espeak import VOICE

COLUMNS = (
    "file transcription confidence analysable prefixed prefix v2_front c1 harmonic "
    "voiced_after_prefix in_lexicon"
)


@pytest.fixture(scope="module")
def unheard(harmony):
    """Held-out stems with every prefix, legal or not, and with nasal C1 among them."""
    stems = itertools.product(["pʰ", "tʰ", "s", "f", "b", "d", "v", "z", "l", "m"], "iɛɑɔu", "lnɹ", "ɔə")
    stems = [list(stem) for stem in stems if is_held_out(harmony, list(stem))]
    prefixes = [[], ["ɛ"], ["ɔ"], ["ɛ", "n"], ["ɔ", "n"]]
    words = [prefix + stem for stem in stems for prefix in prefixes if (prefix[1:], stem[0]) != (["n"], "m")]
    return synthesise(harmony, words, VOICE, 8000)


def heard(annotator, clips):
    return [row["segments"] for row in annotator.annotate([np.float32(clip) for clip in clips])]


def test_it_hears_what_the_training_words_never_do(annotator, unheard):
    right = [
        ours == word.segments
        for ours, word in zip(heard(annotator, [word.audio for word in unheard]), unheard, strict=True)
    ]
    nasal_c1 = [annotator.language.label(word.segments)["c1"] == "m" for word in unheard]
    assert len(right) > 100 and sum(nasal_c1) > 5
    assert np.mean(right) > 0.97
    assert np.mean(right, where=nasal_c1) > 0.9


def test_non_words_are_unanalysable(annotator, unheard):
    random, time = np.random.default_rng(0), np.arange(8000) / 8000
    others = [np.zeros(8000), np.ones(3), *(np.sin(2 * np.pi * pitch * time) for pitch in (120, 440, 1000))]
    others += [random.normal(size=8000) for _ in range(20)] + [
        random.normal(size=8000).cumsum() for _ in range(20)
    ]
    assert heard(annotator, others) == [None] * len(others)
    padded = [np.pad(word.audio, (0, 8000 - len(word.audio))) for word in unheard]
    overlaid = heard(
        annotator, [one + other for one, other in zip(padded, np.roll(padded, 53, 0), strict=True)]
    )
    assert overlaid.count(None) / len(overlaid) >= 0.95


@pytest.mark.parametrize("artefact", ["1 kHz comb", "hum", "noise in closures"])
def test_artefacts_are_not_read_as_voicing(annotator, unheard, artefact):
    language, random = annotator.language, np.random.default_rng(0)
    words = [word for word in unheard if language.label(word.segments)["voiced_after_prefix"] is not None]
    clips = []
    for word in words:
        time = np.arange(len(word.audio)) / 8000
        rumble = signal.lfilter([1], [1, -0.9], random.normal(size=len(time)))
        added = {
            "1 kHz comb": 0.02 * sum(np.sin(2 * np.pi * pitch * time) for pitch in (1000, 2000, 3000)),
            "hum": 0.02 * np.sin(2 * np.pi * 250 * time),
            "noise in closures": 0.01 * rumble * (np.abs(word.audio) < 0.01),
        }
        clips.append(word.audio + added[artefact])
    pairs = [
        [language.label(segments)["voiced_after_prefix"] == 1 for segments in (word.segments, ours)]
        for word, ours in zip(words, heard(annotator, clips), strict=True)
        if ours
    ]
    truth, ours = np.array(pairs).T
    assert len(pairs) > 0.9 * len(words)
    assert ours[~truth].mean() <= 0.03
    assert ours[truth].mean() >= 0.85


def test_a_clips_neighbours_and_silence_do_not_change_its_label(annotator, unheard):
    word = unheard[7].audio
    (alone,) = annotator.annotate([word])
    among = annotator.annotate([np.float32(np.ones(30_000)), word, np.pad(word, (0, 8000))])
    assert [row["confidence"] for row in among[1:]] == pytest.approx([alone["confidence"]] * 2, abs=1e-3)


def test_the_command_writes_the_table(annotator, harmony, tmp_path, capsys):
    words = synthesise(harmony, [word.split() for word in ("l ɛ n", "ɔ m b i n ə", "ɛ s ɛ l")], VOICE, 8000)
    for name, audio in zip(
        ["=a.wav", "b.FLAC", "c.wav", "d.wav"],
        [*(0.5 * word.audio for word in words), np.zeros(99)],
        strict=True,
    ):
        soundfile.write(tmp_path / name, audio, 8000)
    assert main(["annotate", str(tmp_path), "--out", str(tmp_path / "labels.csv")]) == 0
    table = pd.read_csv(tmp_path / "labels.csv", dtype=str, keep_default_na=False)
    assert list(table.columns[:11]) == COLUMNS.split()
    assert table[COLUMNS.split()].drop(columns="confidence").to_numpy().tolist() == [
        ["'=a.wav", "l ɛ n", "1", "0", "", "1", "l", "", "", "1"],
        ["b.FLAC", "ɔ m b i n ə", "1", "1", "VN", "1", "b", "0", "1", "0"],
        ["c.wav", "ɛ s ɛ l", "1", "1", "V", "1", "s", "1", "0", "0"],
        ["d.wav", "", "0", "", "", "", "", "", "", ""],
    ]
    assert (set(table["labelled_by"]), set(table["labeller"])) == ({"model"}, {annotator.name})
    assert list(table["praat_harmonic"]) == ["", "0", "1", ""]
    assert json.loads((tmp_path / "labels.annotator.json").read_text())["annotator"]["right"]
    assert "Praat" in capsys.readouterr().out


@pytest.fixture
def whistler(tmp_path):
    """A voice whose segments are pitches, in a language of its own."""
    pitches, random = {"lo": 300, "mid": 900, "hi": 2200}, np.random.default_rng(0)
    (tmp_path / "language.yaml").write_text(
        "segments: {lo: [note], mid: [note], hi: [note, high]}\n"
        "slots: {first: [note], second: [note], third: [note]}\n"
        "shapes: [first second (third)]\n"
        "labels: {starts_high: {slot: first, is: [high]}}\n"
    )

    def record(folder, words):
        (tmp_path / folder).mkdir()
        for number, word in enumerate(words):
            notes = [
                np.sin(2 * np.pi * pitches[note] * np.arange(random.integers(700, 1000)) / 8000)
                for note in word
            ]
            soundfile.write(
                tmp_path / folder / f"{number}.wav", np.pad(0.5 * np.concatenate(notes), 300), 8000
            )

    known = [("lo", "mid"), ("hi", "lo"), ("mid", "hi", "lo"), ("lo", "hi", "mid")] * 10
    record("corpus", known)
    record("new", [("hi", "mid", "lo"), ("mid", "lo")])
    rows = "".join(f"{number};{' '.join(word)}\n" for number, word in enumerate(known))
    (tmp_path / "lexicon.csv").write_text("My whistles\nItem ID;Segments\n" + rows, encoding="utf-16")
    paths = {"out": "labels.csv", "corpus": "corpus", "lexicon": "lexicon.csv", "language": "language.yaml"}
    return [
        "annotate",
        str(tmp_path / "new"),
        *(f"--{option}={tmp_path / name}" for option, name in paths.items()),
    ]


def test_a_users_voice_and_language_are_learned_once(whistler, tmp_path, monkeypatch):
    monkeypatch.setattr("phonoprobe.annotation.learning.STEPS", 250)
    assert main(whistler) == 0
    table = pd.read_csv(tmp_path / "labels.csv")
    assert table[["transcription", "starts_high", "in_lexicon"]].to_numpy().tolist() == [
        ["hi mid lo", 1, 0],
        ["mid lo", 0, 0],
    ]
    monkeypatch.delattr("phonoprobe.annotation.learning.learn")
    assert main(whistler) == 0


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("lexicon.csv", "item_id,segments\n0,lo mid\n", "has no item_id for 1.wav"),
        ("lexicon.csv", "item_id,segments\n0,lo zz\n", "line 2: 'z' in 'lo zz'"),
        ("lexicon.csv", "item_id,segments\n0,lo\n", "line 2: 'lo' has none of the language's shapes"),
        ("new/2.wav", "text", "2.wav (not audio)"),
        ("labels.csv", "my own notes", "is not replaced"),
    ],
)
def test_mistakes_are_caught_before_learning(whistler, tmp_path, capsys, monkeypatch, file, content, cause):
    monkeypatch.delattr("phonoprobe.annotation.learning.learn")
    (tmp_path / file).write_text(content)
    assert main(whistler) == 1
    assert cause in capsys.readouterr().err
