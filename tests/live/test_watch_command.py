"""`referee watch` on rendered films."""

import json
import struct
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from calibration.film import film
from calibration.film.marking import mark_film
from referee.cli import main
from referee.live.capture.sources import open_source
from referee.service.library import Library

pytestmark = pytest.mark.slow

CLIP = Path(__file__).parents[2] / "sample_photos" / "short-game.mp4"


@pytest.fixture
def watch(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("referee.cli.keeping.data_folder", lambda: tmp_path / "data")

    def run(*arguments):
        status = main(["watch", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def video(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def test_the_sample_gives_a_running_score_and_is_kept(watch, tmp_path):
    status, out, err = watch(CLIP, "--names", "green=Ana")
    assert (status, err) == (0, "")
    assert [word in out for word in ("Ready.", "Ana (b1): Hit", "Orange (a1): Miss", "Ana wins.")] == [True] * 4
    assert [entry.summary.headline for entry in Library(tmp_path / "data").games.listings(None)] == ["Ana wins"]


def test_a_hand_held_film_gives_the_true_events_and_leaves_nothing_behind(watch, tmp_path):
    game = film(26, ["720p", "short", "hand-held", "mirrored"])
    game.save(tmp_path / "game.mp4")
    status, out, _ = watch(tmp_path / "game.mp4", "--json")
    events = [json.loads(line) for line in out.splitlines()]
    assert (status, events[-1]["event"]) == (0, "end")
    assert mark_film(game.truth, events).faults == []
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("linear", "shown"),
    [
        ((0, 1, -1, 0), lambda frame: np.rot90(frame, -1)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, -1), lambda frame: np.rot90(frame, 2)),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda frame: frame.swapaxes(0, 1)),
    ],
)
def test_a_video_is_turned_or_mirrored_as_its_file_says(tmp_path, linear, shown):
    frame = np.zeros((64, 96, 3), np.uint8)
    frame[:16, :32] = 255
    content = video(tmp_path / "phone.mp4", [frame] * 3).read_bytes()
    matrix = content.index(b"tkhd") + 44
    a, b, c, d = (each << 16 for each in linear)
    display = struct.pack(">9i", a, b, 0, c, d, 0, 0, 0, 1 << 30)
    (tmp_path / "phone.mp4").write_bytes(content[:matrix] + display + content[matrix + 36 :])
    source = open_source(str(tmp_path / "phone.mp4"))
    pixels = next(source.frames()).pixels
    source.close()
    assert np.array_equal(pixels > 128, shown(frame) > 128)


@pytest.mark.parametrize(
    ("name", "status", "code", "words"),
    [
        ("absent.mp4", 3, "not-found", "There is no file"),
        ("cut.mp4", 3, "unreadable", "cut short"),
        ("photo.jpg", 3, "unreadable", "referee judge"),
        ("wall.mp4", 4, "no-game", "No game was found"),
    ],
)
def test_a_bad_source_is_named(watch, tmp_path, name, status, code, words):
    wall = np.full((240, 320, 3), 150, np.uint8)
    (tmp_path / "cut.mp4").write_bytes(CLIP.read_bytes()[:50_000])
    cv2.imwrite(str(tmp_path / "photo.jpg"), wall)
    video(tmp_path / "wall.mp4", [wall] * 8)
    found, out, err = watch(tmp_path / name)
    assert (found, out) == (status, "")
    assert words in err
    assert json.loads(watch(tmp_path / name, "--json")[1])["error"]["code"] == code


@pytest.fixture(scope="module")
def clip():
    with av.open(CLIP) as source:
        return [frame.to_ndarray(format="bgr24") for frame in source.decode(video=0)]


EDITS = {
    "time-lapse": lambda frames: frames[::12] + frames[-1:],
    "trimmed": lambda frames: frames[len(frames) * 2 // 5 :],
    "joined": lambda frames: frames[: len(frames) // 2] + [frames[0] * 0] * 8 + frames[len(frames) * 3 // 5 :],
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_video_gives_the_same_game(watch, tmp_path, clip, edit):
    status, out, _ = watch(video(tmp_path / "edited.mp4", EDITS[edit](clip)), "--json")
    verdict = json.loads(out.splitlines()[-1])["verdict"]
    assert (status, sorted(shot["ruling"] for shot in verdict["shots"])) == (0, ["hit", "hit", "miss"])
    assert verdict["outcome"]["state"] == "won"


def test_a_finished_game_is_saved_as_a_video_of_its_sheet_alone(watch, tmp_path):
    assert watch(CLIP, "--json", "--recap", tmp_path / "recap.mp4")[0] == 0
    with av.open(tmp_path / "recap.mp4") as saved:
        frames = [frame.to_ndarray(format="bgr24") for frame in saved.decode(video=0)]
    assert 8 < len(frames) / 20 < 20
    whole_sheets = frames[:100:20] + frames[-1:]  # the first close call comes later
    assert all(np.percentile(frame[::4, ::4].min(2), 4) > 190 for frame in whole_sheets)
