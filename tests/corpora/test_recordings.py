import json

import numpy as np
import pytest
import soundfile
from praatio import textgrid

from phonoprobe.app.cli import main
from phonoprobe.corpora.recordings import find_audio
from phonoprobe.errors import UserError
from phonoprobe.training.speech import Speech


def tone(path, seconds=0.5, rate=16000, channels=1, pitch=440, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    wave = 0.3 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)
    soundfile.write(path, np.tile(wave[:, None], channels), rate, **options)


def grid(path, *intervals, encoding="utf-8", form="long_textgrid"):
    tiers = textgrid.Textgrid()
    tiers.addTier(textgrid.IntervalTier("Words", list(intervals), 0, 10))
    tiers.save(str(path), form, includeBlankSpaces=True)
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))


def check(capsys, *arguments):
    status = main(["corpus", *map(str, arguments), "--json"])
    report = json.loads(capsys.readouterr().out)
    assert bool(status) == bool(report["problems"])
    return report["items"], {problem["item"]: problem["kind"] for problem in report["problems"]}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", {"rate": 8000, "subtype": "PCM_U8"}),
        ("deep/er/ŋ a.WAV", {"rate": 44100, "subtype": "PCM_24", "channels": 2}),
        ("a.wav", {"rate": 192000, "subtype": "FLOAT", "channels": 6}),
        ("a.flac", {"rate": 22050}),
        ("a.mp3", {"rate": 44100}),
        ("a.ogg", {}),
        ("a.opus", {"rate": 48000, "format": "OGG", "subtype": "OPUS"}),
    ],
)
def test_every_format_gives_a_normalised_padded_clip(tmp_path, name, options):
    tone(tmp_path / name, **options)
    for junk in (".DS_Store", "._a.wav", "notes.txt"):
        (tmp_path / junk).write_text("junk")
    (clip,) = Speech(path=str(tmp_path)).clips.numpy()
    assert np.abs(clip).max() == 1
    assert np.abs(np.fft.rfft(clip)).argmax() * 16000 / 16384 == pytest.approx(440, abs=1)
    assert np.abs(clip[7000:7900]).max() > 0.5
    assert not clip[9000:].any()


def test_a_long_clip_is_never_cut_silently(tmp_path, capsys):
    tone(tmp_path / "exact.wav", 1.024, rate=48000)
    tone(tmp_path / "long.wav", 1.025, rate=48000)
    with pytest.raises(UserError, match=r"1.024 s: long.wav \(1.025 s\)\. Set data.length=17408 .*crop"):
        Speech(path=str(tmp_path))
    choices = [{"length": 17408}, {"too_long": "skip"}, {"too_long": "crop"}]
    assert [len(Speech(path=str(tmp_path), **choice).clips) for choice in choices] == [2, 1, 2]
    assert check(capsys, tmp_path) == (2, {"long.wav": "too_long"})


def test_broken_and_silent_audio_is_named(tmp_path, capsys):
    tone(tmp_path / "good.wav")
    tone(tmp_path / "silent.wav", pitch=0)
    tone(tmp_path / "empty.wav", 0)
    soundfile.write(tmp_path / "nan.wav", [0.5, np.nan], 16000, "FLOAT")
    for name in ("text.wav", "phone.m4a"):
        (tmp_path / name).write_text("no audio here")
    broken = dict.fromkeys(["empty.wav", "nan.wav", "phone.m4a", "text.wav"], "broken")
    assert check(capsys, tmp_path) == (2, broken | {"silent.wav": "silent"})
    with pytest.raises(UserError, match=r"silent.wav \(silent\), text.wav"):
        Speech(path=str(tmp_path))
    assert len(Speech(path=str(tmp_path), unusable="skip").clips) == 1


@pytest.mark.parametrize(("encoding", "form"), [("utf-16", "long_textgrid"), ("utf-8-sig", "short_textgrid")])
def test_a_tier_cuts_a_long_recording(tmp_path, encoding, form):
    audio = np.random.default_rng(0).uniform(-1, 1, 160_000).astype(np.float32)
    soundfile.write(tmp_path / "talk.wav", audio, 16000, "FLOAT")
    grid(tmp_path / "talk.TextGrid", (1, 1.5, "ɛlɛm"), (7, 7.25, "lɔɹ"), encoding=encoding, form=form)
    _, second = Speech(path=str(tmp_path), tier="words").clips.numpy()
    piece = audio[112_000:116_000]
    np.testing.assert_allclose(second, np.pad(piece / np.abs(piece).max(), (0, 12_384)))


def test_faults_of_textgrids_are_named(tmp_path, capsys):
    for name in ("take", "late", "garbled"):
        tone(tmp_path / f"{name}.wav", 2)
    grid(tmp_path / "take_2.TextGrid", (0, 1, "of another take"))
    grid(tmp_path / "late_words.TextGrid", (0, 1, "in"), (5, 6, "out"))
    (tmp_path / "garbled.TextGrid").write_text("what")
    problems = {"garbled.wav": "no_tier", "take.wav": "no_tier", "late.wav 'out' at 5.000 s": "broken"}
    assert check(capsys, tmp_path, "--tier", "words") == (1, problems)
    with pytest.raises(UserError, match="no interval tier 'phones', only Words"):
        Speech(path=str(tmp_path / "late.wav"), tier="phones")


def test_json_is_printed_even_with_no_corpus(tmp_path, capsys):
    assert check(capsys, tmp_path / "nowhere") == (0, {str(tmp_path / "nowhere"): "no_corpus"})


@pytest.mark.parametrize(
    ("arguments", "items", "problems"),
    [
        ("digits", 270, 0),
        ("akan", 38, 7),
        ("akan --tier words", 38, 0),
        ("audio_formats", 7, 4),
        ("textgrids --tier word", 8, 0),
    ],
)
def test_real_corpora(shared_data, capsys, arguments, items, problems):
    folder, *options = arguments.split()
    found, named = check(capsys, shared_data / folder, *options)
    assert (found, len(named)) == (items, problems)


def test_stored_runs_inside_a_corpus_are_not_part_of_it(tmp_path):
    samples = tmp_path / "multirun" / "seed-00" / "samples"
    samples.mkdir(parents=True)
    for path in (tmp_path / "word.wav", samples / "000000.wav", samples.parent / "run.json"):
        path.touch()
    assert list(find_audio(tmp_path)) == ["word.wav"]
    assert list(find_audio(samples)) == ["000000.wav"]
