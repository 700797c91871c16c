"""A film's truth is true of its frames, its marking tells right from wrong, and long videos are made of short ones."""

import cv2
import numpy as np
import pytest

from calibration.benchmark.live import game_takes, loop_video
from calibration.film import film, shelf
from calibration.film.conditions import FOULS
from calibration.film.marking import mark_film
from calibration.film.shelf import Take, shelve

pytestmark = pytest.mark.slow

GAME = film(5, ["720p", "short", "hand-held", "two-dots"])


def right_events(truth):
    shots = [{"event": "shot", "t": shot["t_clear"] + 0.5, "shot": shot} for shot in truth["shots"]]
    fouls = [{"event": "foul", **foul} for foul in truth["fouls"]]
    return [*shots, *fouls, {"event": "end", "verdict": {"outcome": truth["outcome"] | {"certain": True}}}]


def test_dots_are_dark_where_and_when_the_truth_puts_them():
    shots = GAME.truth["shots"]
    for shot, frame in zip(shots, GAME.frames(shot["t_clear"] for shot in shots), strict=True):
        (x, y), grey = np.round(shot["dot_px"]).astype(int), frame.min(2)
        assert grey[y, x] < 0.7 * np.percentile(grey[y - 15 : y + 15, x - 15 : x + 15], 80)


def test_marking_finds_each_kind_of_fault():
    truth = GAME.truth
    first, *others, foul, end = events = right_events(truth)
    assert not mark_film(truth, events).faults
    wrong = {
        "no ruling": events[1:],
        "early or extra": [first | {"t": 0}, *events],
        "void": [first | {"shot": first["shot"] | {"ruling": "void"}}, *events[1:]],
        "no warning of two-dots": [first, *others, end],
        "a false wrong-half": [foul | {"code": "wrong-half"}, *events],
        "wrong outcome": events[:-1],
    }
    for fault, told in wrong.items():
        assert any(fault in found for found in mark_film(truth, told).faults), fault


def test_fourteen_takes_hold_every_foul_and_hand_held_films():
    takes = game_takes(range(14))
    assert {foul["code"] for take in takes[1::2] for foul in take.film().truth["fouls"]} == set(FOULS)
    assert sum("hand-held" in take.tags for take in takes) >= 4


def test_a_film_is_rendered_once_and_loops_without_loss(tmp_path, monkeypatch):
    take = Take(1, frozenset({"720p"}), fps=5, still_s=1)
    monkeypatch.setattr(shelf, "on_all_cores", lambda work, jobs: list(map(work, jobs)))
    shelve([take], tmp_path)
    monkeypatch.setattr(shelf, "on_all_cores", lambda *_: pytest.fail("rendered again"))
    shelve([take], tmp_path)
    loop_video(take.path(tmp_path), 3, tmp_path / "long.mp4")

    def frames(path):
        video, read = cv2.VideoCapture(str(path)), []
        while (frame := video.read()[1]) is not None:
            read.append(hash(frame.tobytes()))
        return read

    assert frames(tmp_path / "long.mp4") == frames(take.path(tmp_path)) * 3 != []
