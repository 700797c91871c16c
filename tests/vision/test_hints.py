"""What people tell the reader: corners, the fold, lost shots, closer photos and spots."""

from dataclasses import replace

import numpy as np
import pytest

import referee
from calibration.marking import mark_game
from calibration.render import play_game, shoot
from calibration.render.camera import closer_view
from calibration.render.scene import centre
from referee import vision
from referee.game.margin import margin_mm
from referee.game.rules import FOLD_TO_FIRE
from referee.photo import load_photo
from tests.vision.photos import codes, faults, judged, rendered

pytestmark = pytest.mark.slow


def test_corners_in_any_order_give_the_same_game():
    photo = rendered(13)
    corners = [photo.truth["corners_px"][i] for i in (2, 0, 3, 1)]
    verdict = referee.judge(photo.jpeg, corners=corners)
    assert faults(photo, verdict) == []
    assert sorted(map(list, verdict.sheet.corners_px)) == sorted(corners)


def test_a_given_fold_makes_a_game_of_a_sheet_that_shows_none():
    scene = play_game(16, ["no-shots"])
    photo = shoot(16, replace(scene, ink=[shape.ink for shape in scene.shapes]))
    assert faults(photo, referee.judge(photo.jpeg, fold=photo.truth["fold_px"])) == []


def test_an_added_shot_is_ruled_by_the_mirror_and_renumbers_nothing():
    photo = rendered(13)
    target = max(photo.scene.shapes, key=lambda shape: shape.outline.area)
    landing = centre(target.inside.buffer(-3).representative_point())
    verdict = referee.judge(photo.jpeg, add_shots=[photo.view.to_px(photo.scene.crease.mirror(landing))])
    (change,) = verdict.changes
    added = next(shot for shot in verdict.shots if shot.id == change.id)
    assert (added.ruling, added.mark_seen) == ("hit", False)
    assert np.hypot(*(added.mark_px - photo.view.to_px(landing))) < 1.5 * photo.view.px_per_mm(landing)
    assert [(s.id, s.dot_px) for s in verdict.shots if s is not added] == [(s.id, s.dot_px) for s in judged(13).shots]


def test_hints_that_do_not_fit_say_why():
    photo = rendered(13)
    with pytest.raises(referee.UsageError, match="not on the sheet"):
        referee.judge(photo.jpeg, add_shots=[(1, 1)])
    with pytest.raises(referee.UsageError, match="dot of"):
        referee.judge(photo.jpeg, add_shots=[photo.truth["shots"][0]["dot_px"]])
    with pytest.raises(referee.UsageError, match="corners"):
        referee.judge(photo.jpeg, corners=[(0.1, 0.1), (9, 0.1), (9, 9), (0.1, 9)])
    with pytest.raises(referee.UsageError, match="does not cross"):
        referee.judge(photo.jpeg, fold=[(0, 0), (500, 0)])


@pytest.fixture(scope="module")
def close_call():
    wide = rendered(17, "far")
    index = min(range(len(wide.scene.shots)), key=lambda i: abs(wide.scene.shots[i].margin_mm))
    shot = wide.scene.shots[index]
    view = closer_view(np.random.default_rng(1), wide.view, centre(shot.nearest.outline), 75)
    return wide, index, shoot(18, wide.scene, view)


def test_a_closer_photo_is_placed_and_the_shot_measured_again(close_call):
    wide, index, near = close_call
    verdict = referee.judge(wide.jpeg, closer=[near.jpeg])
    shot = mark_game(wide.truth, verdict).shots[index]
    assert [change.code for change in verdict.changes] == ["closer"]
    assert shot.answer.id in verdict.changes[0].message
    assert abs(shot.error_mm) < 0.15


def test_a_closer_photo_of_another_sheet_is_not_used(close_call):
    verdict = referee.judge(rendered(13).jpeg, closer=[close_call[2].jpeg])
    assert "closer-unused" in codes(verdict)
    assert verdict.shots == judged(13).shots


def test_a_spot_is_answered_from_a_lone_close_up(close_call):
    wide, index, near = close_call
    shot = wide.scene.shots[index]
    spot = vision.read_spot(load_photo(near.jpeg), tuple(near.view.to_px(centre(shot.mark) + 0.4)))
    assert margin_mm(spot.mark, spot.shape, FOLD_TO_FIRE) == pytest.approx(shot.margin_mm, abs=0.25)
    assert [doubt.code for doubt in spot.doubts] == ["scale-estimated"]


def test_a_spot_with_no_mark_or_outside_the_photo_says_so():
    blank = load_photo(np.full((600, 800), 220, np.uint8))
    with pytest.raises(referee.NoGameError, match="No mark"):
        vision.read_spot(blank, (400, 300))
    with pytest.raises(referee.UsageError, match="800 by 600"):
        vision.read_spot(blank, (900, 300))
