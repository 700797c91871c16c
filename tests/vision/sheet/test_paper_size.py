"""A sheet from given corners, and its size from its proportions."""

import itertools

import numpy as np
import pytest

from referee.common.errors import UsageError
from referee.vision.sheet import SheetOutline, paper_size_mm, sheet_from_corners
from tests.vision.sheet.tabletop import A4, HEIGHT, LETTER, WIDTH, Pose

BOX = (0, 0, WIDTH, HEIGHT)


def test_corners_in_any_order():
    corners = Pose(turn_deg=30).box()
    for order in itertools.permutations(corners.tolist()):
        sheet = sheet_from_corners(order)
        np.testing.assert_array_equal(sheet.corners_px, corners)
        np.testing.assert_array_equal(sheet.sides_px[3], corners[[3, 0]])


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (9, 0), (9, 9)],
        [(0, 0), (9, 0), (2, 2), (0, 9)],
        [(0, 0), (5, 0), (9, 0), (0, 9)],
        [(0, 0), (0, 0), (9, 9), (0, 9)],
        [(0, 0), (9, 0), (9, np.nan), (0, 9)],
        [(0, 0), (9,), (9, 9), (0, 9)],
    ],
)
def test_points_that_are_no_corners(corners):
    with pytest.raises(UsageError, match="corners"):
        sheet_from_corners(corners)


@pytest.mark.parametrize("size_mm", [A4, LETTER, A4[::-1], LETTER[::-1]])
@pytest.mark.parametrize(("tilt_deg", "turn_deg"), [(0, 0), (15, 10), (40, 0), (50, 25)])
def test_perspective_is_undone(size_mm, tilt_deg, turn_deg):
    sheet = sheet_from_corners(Pose(size_mm, 450, tilt_deg, turn_deg).box())
    assert paper_size_mm(sheet, BOX, None) == size_mm


@pytest.mark.parametrize("told_mm", [(148, 210), (210, 148)])
def test_a_told_size_is_put_the_right_way_round(told_mm):
    corners = Pose((148, 210), tilt_deg=55, turn_deg=0).box()
    assert np.ptp(corners[:, 0]) > np.ptp(corners[:, 1])  # it looks wider than it is long
    assert paper_size_mm(sheet_from_corners(corners), BOX, told_mm) == (148, 210)


def test_a_cropped_photo():
    corners = Pose(LETTER, 450, tilt_deg=30, turn_deg=15).box()
    assert paper_size_mm(sheet_from_corners(corners - (80, 120)), (0, 0, WIDTH - 80, HEIGHT - 120), None) == LETTER


def test_a_tented_sheet_is_longer_than_its_base():
    pose = Pose(tent_deg=22)
    a, b, c, d = pose.box()
    left, right = pose.box(top=0)[:2]
    sides = tuple(np.array(side) for side in ([a, b], [b, right, c], [c, d], [d, left, a]))
    assert paper_size_mm(sheet_from_corners(pose.box()), BOX, None) == LETTER
    assert paper_size_mm(SheetOutline(pose.box(), sides, (True,) * 4), BOX, None) == A4
