"""Rendered games with people's habits: their dots, figures, annotations and paper."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import referee
from calibration.marking import mark_game
from calibration.render import play_game, shoot
from calibration.render.drawings import oval
from calibration.render.pens import Ink
from calibration.render.scene import centre
from referee import vision
from referee.photo import load_photo
from referee.vision.ink.parts import Part
from referee.vision.stages import PARTS
from tests.vision.photos import codes, faults, judged, rendered

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "conditions",
    [
        "loop-dots rubbed phone",
        "zigzag-dots big-dots",
        "ring-dots name-boxes",
        "x-dots",
        pytest.param("x-dots smileys", marks=pytest.mark.xfail(reason="a plain doodle passes for one shape too many")),
        "crumbs numbered",
        pytest.param("pen-tip", marks=pytest.mark.xfail(reason="a pin-point dot on an outline passes for a knot")),
        "hash-dots",
        "tanks",
        "boats arrows",
        "stick-men",
        "ringed",
        "crayoned spent-dots",
        "dot-grid",
        "spiral",
    ],
)
def test_a_game_is_wholly_right(conditions):
    assert faults(rendered(21, *conditions.split()), judged(21, *conditions.split())) == []


def test_an_unplayed_sheet_with_a_dark_dot_grid_has_no_shots():
    assert judged(21, "dot-grid", "no-shots").shots == ()


def ringed_near_miss(whose, shapes_in_reach):
    """A game with a ring round a mark that lies just outside a shape that still stands."""
    for seed in range(20, 60):
        scene = play_game(seed, ["unfinished"])
        for shot in scene.shots:
            near = sum(shape.outline.distance(shot.mark) < 5 for shape in scene.shapes)
            standing = shot.nearest in scene.standing(shot.nearest.side)
            if -2 < shot.margin_mm < -0.8 and standing and near == shapes_in_reach:
                scene.ink.append(Ink((oval(*centre(shot.mark), 4.5),), scene.pens[shot.side ^ (whose == "defender")]))
                return shoot(seed, scene)
    raise AssertionError("no seed has a near miss")


@pytest.mark.parametrize("whose", ["shooter", "defender"])
def test_a_ring_round_a_near_miss_is_no_part_of_the_shape(whose):
    photo = ringed_near_miss(whose, 1)
    assert faults(photo, referee.judge(photo.jpeg)) == []


@pytest.mark.xfail(reason="the ring is taken for a part of one shape")
def test_a_ring_that_crosses_two_shapes_leaves_them_two():
    photo = ringed_near_miss("defender", 2)
    assert faults(photo, referee.judge(photo.jpeg)) == []


def test_a_ring_that_crosses_two_shapes_unsettles_the_score():
    assert not referee.judge(ringed_near_miss("defender", 2).jpeg).outcome.score_certain


def test_people_can_say_that_a_doodle_is_a_shape():
    photo, plain = rendered(22, "smileys"), judged(22, "smileys")
    smiley = photo.view.to_px(centre(photo.scene.asides[0]))
    added = referee.judge(photo.jpeg, add_shapes=[smiley.tolist()])
    (new,) = {shape.id: shape for shape in added.shapes}.keys() - {shape.id for shape in plain.shapes}
    outline = next(shape.outline_px for shape in added.shapes if shape.id == new)
    assert np.hypot(*(np.mean(outline, 0) - smiley)) < 15


def test_a_shape_cannot_be_added_on_bare_paper():
    photo = rendered(16, "no-shots")
    with pytest.raises(referee.UsageError, match="no drawing"):
        referee.judge(photo.jpeg, add_shapes=[photo.view.to_px(np.array([4.0, 4.0])).tolist()])


def test_a_wrong_number_of_shapes_makes_no_shape_of_a_name_box_and_is_not_trusted():
    photo = rendered(21, "ring-dots", "name-boxes")
    verdict = referee.judge(photo.jpeg, shapes=len(photo.truth["shapes"]) // 2 + 2)
    assert "count-differs" in codes(verdict)
    assert not verdict.outcome.certain


def test_a_shape_that_is_listed_cannot_be_added_again():
    photo = rendered(16, "no-shots")
    with pytest.raises(referee.UsageError, match="a shape already"):
        referee.judge(photo.jpeg, add_shapes=[photo.view.to_px(centre(photo.scene.shapes[0].outline)).tolist()])


def test_a_lost_outline_unsettles_the_score():
    scene = play_game(13)
    photo = shoot(13, replace(scene, ink=[ink for ink in scene.ink if ink is not scene.shapes[0].ink]))
    verdict = referee.judge(photo.jpeg)
    assert not verdict.outcome.score_certain
    assert mark_game(photo.truth, verdict).outcome_right or not verdict.outcome.certain


def test_the_picture_of_the_parts_tells_a_ring_from_its_mark_and_leaves_little_unexplained():
    pictures = {}
    vision.read(load_photo(rendered(21, "ringed").jpeg), stages=pictures.__setitem__)
    pixels = {part: (pictures["parts"][:-30] == colour).all(2).sum() for part, colour in PARTS.items()}
    assert all(pixels[part] > 500 for part in (Part.SHAPE, Part.DOT, Part.MARK, Part.ANNOTATION, Part.FOLD))
    assert pixels[Part.UNEXPLAINED] < 0.03 * sum(pixels.values())


def test_two_drawn_graphs_are_no_game():
    picture = np.full((1485, 1050, 3), 235, np.uint8)
    for middle in ((500, 400), (540, 1080)):
        for number, node in enumerate(oval(*middle, 230)[:-1:3].astype(int).tolist()):
            cv2.line(picture, middle, np.average([middle, node], 0, (1, 5)).astype(int), (120, 50, 30), 2)
            cv2.circle(picture, node, 24, (120, 50, 30), -1 if number % 2 else 3)
    with pytest.raises(referee.NoGameError):
        referee.judge(picture)
