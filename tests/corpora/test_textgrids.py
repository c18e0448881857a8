"""Against Praat itself."""

import numpy as np
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

from phonoprobe.corpora.textgrids import read_tiers
from phonoprobe.errors import UserError
from phonoprobe.training.speech import Speech

FORMATS = ["Save as text file", "Save as short text file"]
LABELS = ["", 'say "ŋ" 3', "item [2]:\nxmin = 5", '"IntervalTier"', "! no comment", "12"]


def saved_by_praat(path, command, times, labels):
    grid = call("Create TextGrid", times[0], times[-1], "bell words", "bell")
    call(grid, "Insert point", 1, times[1], "ding")
    for time in times[1:-1]:
        call(grid, "Insert boundary", 2, time)
    for number, label in enumerate(labels, 1):
        call(grid, "Set interval text", 2, number, label)
    call(grid, command, str(path))
    return path


@pytest.mark.parametrize("command", FORMATS)
def test_what_praat_writes_is_read_back(tmp_path, command):
    times = [-1.5, -0.25, 6.25e-05, 0.1, 1, 2, 3]
    path = saved_by_praat(tmp_path / "a.TextGrid", command, times, LABELS)
    expected = [("words", list(zip(times, times[1:], LABELS, strict=False)))]
    assert read_tiers(path) == expected
    path.write_text(path.read_text(encoding="utf-16").rstrip(), encoding="utf-8")
    assert read_tiers(path) == expected


@pytest.mark.parametrize("command", FORMATS)
def test_a_file_cut_short_anywhere_is_refused(tmp_path, command):
    path = saved_by_praat(tmp_path / "a.TextGrid", command, [0, 1, 2, 3], ["a", "b", "c"])
    whole = path.read_text().rstrip()
    for length in range(len(whole)):
        path.write_text(whole[:length])
        with pytest.raises(UserError, match="cut short"):
            read_tiers(path)


def test_an_excerpt_that_keeps_its_times_is_cut_in_the_right_place(tmp_path):
    audio = np.random.default_rng(0).uniform(-1, 1, 48_000).astype(np.float32)
    soundfile.write(tmp_path / "a.wav", audio, 16000, "FLOAT")
    saved_by_praat(tmp_path / "a.TextGrid", FORMATS[0], [1, 1.5, 2, 4], ["", "word"])
    (clip,) = Speech(path=str(tmp_path), tier="words").clips.numpy()
    np.testing.assert_allclose(clip[:8000], audio[8000:16_000] / np.abs(audio[8000:16_000]).max())


def test_other_peoples_files_read_as_in_praat(shared_data):
    paths = list(shared_data.rglob("*.TextGrid"))
    assert paths
    for path in paths:
        grid = parselmouth.read(str(path))
        tiers = range(1, call(grid, "Get number of tiers") + 1)
        ends = [
            [
                call(grid, "Get end time of interval", tier, one + 1)
                for one in range(call(grid, "Get number of intervals", tier))
            ]
            for tier in tiers
            if call(grid, "Is interval tier", tier)
        ]
        assert [[interval.end for interval in intervals] for _, intervals in read_tiers(path)] == ends
