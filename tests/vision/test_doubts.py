"""Photos that are the problem, and pictures that hold no game."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import referee
from calibration.render import play_game, shoot
from calibration.render.pens import Ink
from calibration.render.stationery import lay_sheet
from referee import vision
from referee.photo import load_photo
from tests.vision.photos import codes, judged, rendered, rgb

pytestmark = pytest.mark.slow


def test_a_good_photo_has_no_warning_about_the_photo():
    assert codes(judged(13)) <= {"other-rules"}


@pytest.mark.parametrize(
    ("tag", "code", "advice"),
    [
        ("covered", "covered", "Take it away"),
        ("burnt-out", "glare", "flash"),
        ("half-out", "out-of-frame", "Step back"),
    ],
)
def test_hidden_play_is_named_and_placed_and_no_outcome_is_certain(tag, code, advice):
    verdict = judged(15, "crowded", tag)
    message = next(warning.message for warning in verdict.warnings if warning.code == code)
    assert advice in message
    assert "of the sheet" in message
    assert not verdict.outcome.certain


def test_a_hand_laid_over_a_shape_is_not_taken_for_paper():
    photo = rendered(15, "crowded")
    pixels, (x, y) = rgb(photo), np.mean(photo.truth["shapes"][0]["outline_px"], axis=0).astype(int)
    cv2.circle(pixels, (x, y), 220, (205, 150, 125), -1)
    verdict = referee.judge(pixels)
    assert "covered" in codes(verdict)
    assert not verdict.outcome.certain


def test_a_small_photo_is_too_far():
    verdict = referee.judge(cv2.resize(rgb(rendered(13)), None, fx=0.28, fy=0.28, interpolation=cv2.INTER_AREA))
    assert "too-far" in codes(verdict)
    assert not verdict.outcome.certain


def test_a_blurred_photo_says_so():
    reading = vision.read(load_photo(cv2.GaussianBlur(rgb(rendered(13)), (0, 0), 5.5)))
    assert "blurred" in reading.why_no_game


def test_with_no_edges_the_scale_is_said_to_be_estimated():
    photo = rendered(11, "scan")
    verdict = referee.judge(rgb(photo)[20:-20, 45:-45])
    assert verdict.sheet.corners_px is None
    assert "edges-unseen" in codes(verdict)
    assert len(verdict.shots) == len(photo.truth["shots"])


def busy(kind):
    rng = np.random.default_rng(0)
    picture = np.full((1200, 900, 3), 255, np.uint8)
    for y in range(30, 1200, 24):
        if kind == "text":
            cv2.putText(picture, "good dogs do good deeds, bad ones doze. " * 2, (20, y), 0, 0.6, (0, 0, 0), 1)
        for x in range(30, 900, 24) if kind == "dots" else ():
            cv2.circle(picture, (x, y), 5, (int(rng.integers(200)),) * 3, -1)
    return picture


@pytest.mark.parametrize("kind", ["blank", "text", "dots"])
def test_a_picture_with_no_game_is_refused(kind):
    with pytest.raises(referee.NoGameError, match=r"Photograph|Move closer|Hold still"):
        referee.judge(busy(kind))


@pytest.mark.parametrize("shape", [(1, 1), (160, 3000), (3000, 160), (40, 40)])
def test_a_picture_of_any_size_is_refused_without_a_fault(shape):
    photo, stages = load_photo(np.random.default_rng(1).integers(256, size=shape, dtype=np.uint8)), []
    assert vision.read(photo, stages=lambda name, _: stages.append(name)).why_no_game
    assert stages == ["sheet", "flat", "ink", "maps", "reading", "parts"]


def test_a_folded_sheet_with_no_shapes_is_refused():
    with pytest.raises(referee.NoGameError, match="No shapes"):
        referee.judge(shoot(1, lay_sheet(np.random.default_rng(1), frozenset())).jpeg)


def test_shapes_with_no_fold_are_read_and_refused():
    scene = play_game(16, ["no-shots"])
    reading = vision.read(load_photo(shoot(16, replace(scene, ink=[shape.ink for shape in scene.shapes])).jpeg))
    assert len(reading.shapes) == len(scene.shapes)
    assert reading.fold is None
    assert reading.no_game().remedies == ("fold",)


def test_a_hand_over_a_mark_is_still_a_hand():
    photo = rendered(13)
    pixels, hit = rgb(photo), next(shot for shot in photo.truth["shots"] if shot["ruling"] == "hit")
    cv2.circle(pixels, np.array(hit["mark_px"], int), 200, (205, 150, 125), -1)
    assert "covered" in codes(referee.judge(pixels))


def test_a_wrong_fold_leaves_the_outcome_open():
    photo = rendered(13)
    ends = photo.view.to_px(photo.scene.fold.across(photo.scene.sheet) + np.array([[0, 40], [0, -40]]))
    verdict = referee.judge(photo.jpeg, fold=ends.tolist())
    assert "marks-missing" in codes(verdict)
    assert not verdict.outcome.certain


def test_a_crop_with_a_papers_proportions_that_cuts_a_shape_is_not_trusted():
    pixels = rgb(rendered(15, "crowded", "scan"))
    rows, columns = np.array(pixels.shape[:2]) // 8
    verdict = referee.judge(pixels[rows:-rows, columns:-columns])
    assert "out-of-frame" in codes(verdict)
    assert not verdict.outcome.certain


def test_a_second_sheet_is_mentioned():
    pixels = rgb(rendered(13))
    pair = [np.pad(pixels, (rows, (150, 150), (0, 0)), "edge") for rows in ((0, 500), (500, 0))]
    assert "second-sheet" in codes(referee.judge(np.hstack(pair)))


def test_a_printed_pattern_is_no_game():
    picture = np.full((1485, 1050, 3), 255, np.uint8)
    for y in range(200, 1300, 140):
        for x in range(150, 900, 175):
            cv2.circle(picture, (x, y), 42, (0, 0, 0), 3)
            cv2.circle(picture, (x + 75, y), 6, (0, 0, 0), -1)
    with pytest.raises(referee.NoGameError):
        referee.judge(picture)


def test_a_shape_that_runs_up_to_the_edge_of_a_scan_is_not_cut_off():
    scene = play_game(13, ["scan"])
    box = np.array([[0.5, 60], [22, 60], [22, 82], [0.5, 82], [0.5, 60]])
    scene.ink.append(Ink((box,), scene.pens[0], exact=True))
    assert "out-of-frame" not in codes(referee.judge(shoot(13, scene).jpeg))
