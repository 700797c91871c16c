import dataclasses

import cv2
import pytest

import referee
from referee import vision
from tests.report.readings import photo_of, reading

PIXELS = photo_of(reading()).pixels


@pytest.fixture(autouse=True)
def known_reading(monkeypatch):
    monkeypatch.setattr(vision, "read", lambda *_: reading(), raising=False)


def test_a_path_bytes_and_an_array_give_one_verdict(tmp_path):
    path = tmp_path / "game.png"
    cv2.imwrite(str(path), PIXELS)
    verdict = referee.judge(path)
    assert (verdict.source, verdict.outcome.winner, verdict.shots[3].margin_mm) == (str(path), "B", 0.2)
    assert referee.judge(path.read_bytes()) == referee.judge(PIXELS) == dataclasses.replace(verdict, source=None)
    assert list(tmp_path.iterdir()) == [path]


def test_options():
    verdict = referee.judge(PIXELS, rules="foldshot", paper=(210, 297), names={"Red": "Ben"}, calls={"b2": "hit"})
    assert verdict.outcome == referee.Outcome(
        state="won", winner="B", certain=True, message="Ben wins. Ben has hit both of Blue's shapes."
    )


@pytest.mark.parametrize(
    "options",
    [
        {"rules": "chess"},
        {"unseen": "hit"},
        {"paper": (1, 2, 3)},
        {"corners": [(0, 0)]},
        {"add_shots": (3, 4)},
        {"drop": "Z9"},
    ],
)
def test_a_bad_option_is_a_usage_error(options):
    with pytest.raises(referee.UsageError):
        referee.judge(PIXELS, **options)


def test_a_missing_closer_photo_is_named(tmp_path):
    with pytest.raises(referee.NotFoundError, match=r"closer photo .*near\.jpg"):
        referee.judge(PIXELS, closer=[tmp_path / "near.jpg"])
