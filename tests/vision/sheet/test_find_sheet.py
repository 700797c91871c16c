"""The sheet is found where it is, and nothing else is taken for it."""

import cv2
import numpy as np
import pytest
import shapely

from referee.photo import Photo
from referee.photo.reading import Hints
from referee.vision.sheet import find_sheet, paper_size_mm
from referee.vision.sheet.framing import frame_photo
from tests.vision.sheet.tabletop import (
    A4,
    HEIGHT,
    LETTER,
    WHITE,
    WHITE_DESK,
    WIDTH,
    WOOD,
    Pose,
    as_photo,
    blurred,
    cloth,
    cover,
    lay,
    shoot,
    stroke,
)

POSE, FAR, CLOSE = Pose(), Pose(distance_mm=750), Pose(distance_mm=185, tilt_deg=3, turn_deg=2)
NAVY = (120, 50, 30)


def assert_found(picture, pose=POSE, within_px=1.5):
    sheet = find_sheet(shoot(picture))
    assert sheet.seen == (True,) * 4
    np.testing.assert_allclose(sheet.corners_px, pose.box(), atol=within_px)
    return sheet


def shade(picture, polygon, softness_px=5):
    return picture * (1 - blurred(cover(polygon), softness_px) * (0.42, 0.48, 0.5))


@pytest.mark.parametrize(
    "pose", [POSE, FAR, Pose(turn_deg=-35, distance_mm=480), Pose(tilt_deg=45, distance_mm=400)], ids=str
)
def test_a_flat_sheet(pose):
    assert_found(lay(pose), pose)


def test_a_white_desk():
    assert_found(lay(POSE, WHITE_DESK))


def test_yellow_paper_is_darker_than_a_white_desk():
    assert_found(lay(POSE, WHITE_DESK, paper=(110, 205, 220)))


def test_dim_orange_light():
    assert_found(lay(POSE) * (0.15, 0.28, 0.38))


def test_a_tented_sheet_is_whole_and_its_sides_have_kinks():
    pose = Pose(tent_deg=18, tilt_deg=25, distance_mm=400)
    sheet = assert_found(lay(pose, far_half=0.75), pose)
    left, right = shapely.points(pose.box(top=0)[:2])
    assert shapely.LineString(sheet.sides_px[1]).distance(right) < 1.5
    assert shapely.LineString(sheet.sides_px[3]).distance(left) < 1.5
    for i, side in enumerate(sheet.sides_px):
        np.testing.assert_array_equal(side[[0, -1]], sheet.corners_px[[i, (i + 1) % 4]])


def test_a_printed_frame_on_a_white_desk():
    picture = lay(POSE, WHITE_DESK)
    stroke(picture, POSE.box(-0.86, -0.8, 0.86, 0.85), (20, 20, 20), closed=True)
    assert_found(picture)


def test_a_hard_shadow_across_the_sheet():
    assert_found(shade(lay(POSE), [[0, 520], [600, 470], [600, 800], [0, 800]]))


def test_a_finger_over_a_corner_and_a_pen_beside():
    picture = lay(POSE)
    stroke(picture, POSE.box(-0.85, -0.9, -1.4, -1.4)[[0, 2]], (120, 145, 205), 32)
    stroke(picture, POSE.box(1.15, -0.5, 1.2, 0.5)[[0, 2]], (30, 30, 30), 14)
    assert_found(picture, within_px=2)


def test_a_mat_under_the_sheet():
    pose = Pose(distance_mm=520)
    mat = cover(pose.box(-1.5, -1.4, 1.5, 1.4))
    assert_found(lay(pose, np.add(WOOD, mat * np.subtract((150, 150, 150), WOOD))), pose)


def test_a_small_sheet_on_striped_wood():
    stripes = cv2.resize(np.random.default_rng(1).uniform(0.7, 1.3, (4, 90)), (WIDTH, HEIGHT))
    assert_found(lay(FAR, stripes[..., None] * WOOD), FAR)


@pytest.mark.parametrize("pattern", ["spots", "stripes", "checks", "gingham", "grid"])
@pytest.mark.parametrize(
    "colours", [(WHITE, NAVY), (WHITE, (190, 180, 235)), (NAVY, WHITE)], ids=["bold", "pastel", "dark"]
)
def test_a_patterned_cloth_with_no_shadow_to_show_the_edge(pattern, colours):
    assert_found(lay(POSE, cloth(pattern, 16, *colours, turn_deg=25), shadow=0), within_px=3)


def test_a_tented_sheet_on_a_cloth():
    pose = Pose(tent_deg=18, tilt_deg=25, distance_mm=400)
    sheet = assert_found(lay(pose, cloth("spots", 14, WHITE, NAVY, 25), far_half=0.9), pose, within_px=5)
    assert shapely.LineString(sheet.sides_px[1]).distance(shapely.Point(pose.box(top=0)[1])) < 2


def test_a_printed_frame_on_a_cloth():
    picture = lay(POSE, cloth("spots", 14, WHITE, NAVY, 25))
    stroke(picture, POSE.box(-0.88, -0.8, 0.88, 0.9), (20, 20, 20), closed=True)
    assert_found(picture, within_px=3)


def test_a_sheet_that_runs_off_the_picture_on_a_cloth():
    pose = Pose(tilt_deg=0, turn_deg=2, distance_mm=340, shift_mm=(0, 75))
    sheet = find_sheet(shoot(lay(pose, cloth("spots", 14, WHITE, NAVY, 25))))
    assert sheet.seen == (True, True, False, True)
    np.testing.assert_allclose(sheet.corners_px[:2], pose.box()[:2], atol=3)


@pytest.mark.parametrize("pattern", ["spots", "grid"])
def test_patterned_paper_from_near_by_is_no_sheet(pattern):
    assert find_sheet(shoot(lay(CLOSE, paper=cloth(pattern, 19, WHITE, (150, 150, 150), 2)))) is None


def test_a_corner_out_of_the_picture():
    pose = Pose(turn_deg=20, distance_mm=340, shift_mm=(25, 0))
    assert pose.box()[1, 0] > WIDTH + 20
    assert_found(lay(pose), pose, within_px=3)


@pytest.mark.parametrize(
    ("shift_mm", "seen"), [((0, 75), (True, True, False, True)), ((70, 75), (True, False, False, True))]
)
def test_unseen_sides_are_put_by_the_proportions_of_paper(shift_mm, seen):
    pose = Pose(tilt_deg=0, turn_deg=2, distance_mm=340, shift_mm=shift_mm)
    photo = shoot(lay(pose))
    sheet = find_sheet(photo)
    assert sheet.seen == seen
    assert paper_size_mm(sheet, (0, 0, WIDTH, HEIGHT), None) == A4
    np.testing.assert_allclose(sheet.corners_px, pose.box(), atol=6 if sum(seen) == 3 else 70)
    in_view = shapely.Polygon(pose.box()) & shapely.box(0, 0, WIDTH, HEIGHT)
    assert shapely.Polygon(sheet.corners_px).buffer(2).contains(in_view)


def test_a_close_up_has_no_sheet():
    assert find_sheet(shoot(lay(CLOSE, far_half=0.8))) is None


def test_one_side_is_not_enough():
    assert find_sheet(shoot(lay(Pose(distance_mm=185, turn_deg=0, shift_mm=(45, 0))))) is None


def test_a_drawn_rectangle_is_no_sheet():
    picture = lay(CLOSE)
    stroke(picture, CLOSE.box(-0.6, -0.6, 0.6, 0.6), (20, 20, 20), 4, closed=True)
    assert find_sheet(shoot(picture)) is None


def test_ruling_is_no_sheet():
    picture = lay(CLOSE)
    for place in np.linspace(-1, 1, 41):
        stroke(picture, CLOSE.box(top=place)[:2], (215, 195, 185), 1)
        stroke(picture, CLOSE.box(left=place)[[0, 3]], (215, 195, 185), 1)
    assert find_sheet(shoot(picture)) is None


def test_the_light_between_shadows_is_no_sheet():
    corner = [[0, 0], [600, 0], [600, 150], [140, 170], [120, 800], [0, 800]]
    assert find_sheet(shoot(shade(lay(CLOSE), corner))) is None


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_turning_and_mirroring_change_nothing(turns, mirrored):
    photo = shoot(lay(Pose(LETTER, tent_deg=10), WHITE_DESK))
    expected, pixels = find_sheet(photo).corners_px, photo.pixels
    if mirrored:
        expected, pixels = expected * (-1, 1) + (WIDTH - 1, 0), pixels[:, ::-1]
    for _ in range(turns):
        expected, pixels = expected[:, ::-1] * (1, -1) + (0, pixels.shape[1] - 1), np.rot90(pixels)
    corners = find_sheet(as_photo(pixels)).corners_px
    assert np.linalg.norm(corners[:, None] - expected, axis=2).min(axis=1).max() < 0.3


def test_corners_are_at_full_size_when_a_photo_is_held_reduced():
    pixels = cv2.resize(shoot(lay(POSE)).pixels, None, fx=3, fy=3)
    sheet = find_sheet(Photo(pixels, (6 * WIDTH, 6 * HEIGHT)))
    np.testing.assert_allclose(sheet.corners_px, (POSE.box() + 0.5) * 6 - 0.5, atol=6)


def test_a_screenshot():
    pixels = np.pad(shoot(lay(POSE, WHITE_DESK)).pixels, ((250, 300), (40, 40), (0, 0)))
    np.testing.assert_allclose(frame_photo(as_photo(pixels), Hints()).corners_px - (40, 250), POSE.box(), atol=1.5)


@pytest.mark.parametrize("shape", [(1, 1), (2, 500), (30, 20000), (20000, 30), (40, 40), (100, 2500), (300, 400)])
def test_blank_and_noisy_pictures_of_any_size(shape):
    assert find_sheet(as_photo(np.full((*shape, 3), 200, np.uint8))) is None
    assert find_sheet(as_photo(np.random.default_rng(2).integers(0, 256, (*shape, 3), np.uint8))) is None
