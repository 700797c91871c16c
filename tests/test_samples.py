"""The three jobs on the rendered samples. `.ci/platforms` runs this again with the oldest libraries allowed."""

import json
from pathlib import Path

import pytest

import referee
from calibration.film.marking import mark_film
from referee.cli import main

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[1] / "sample_photos"
PHOTOS = [SAMPLES / f"{name}.jpg" for name in ("official-board", "one-pen-foldshot")]  # tests/vision reads them all


def counts(game):
    return len(game["shapes"]), len(game["shots"])


def hits(game):
    return sum(shot["ruling"] == "hit" for shot in game["shots"])


@pytest.mark.parametrize("photo", PHOTOS, ids=lambda path: path.stem)
def test_a_sample_is_judged_and_drawn(photo, tmp_path, capsys):
    truth = json.loads(photo.with_suffix(".json").read_bytes())
    assert main(["judge", str(photo), "--json", "--rules", truth["rules"], "--picture", str(tmp_path)]) == 0
    verdict = json.loads(capsys.readouterr().out)
    assert counts(verdict) == counts(truth)
    is_right = truth["outcome"] == {key: verdict["outcome"][key] for key in ("state", "winner")}
    assert is_right or (verdict["question"]["code"] == "is-in" and not verdict["outcome"]["certain"])
    assert abs(hits(verdict) - hits(truth)) <= sum(shot["contested"] for shot in verdict["shots"])
    assert next(tmp_path.iterdir()).read_bytes().startswith(b"\x89PNG")


def test_the_clip_is_refereed():
    events = [event.to_dict() for event in referee.watch(SAMPLES / "short-game.mp4")]
    assert mark_film(json.loads((SAMPLES / "short-game.json").read_bytes()), events).faults == []


def test_a_printed_board_is_scored_from_its_pdf(tmp_path):
    (game,) = referee.score(referee.board(seed="x", shapes=3, rules="foldshot").save(tmp_path)).games
    assert (game.to_dict()["rules"], len(game.to_dict()["shapes"])) == ("foldshot", 6)
