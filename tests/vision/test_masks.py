import cv2
import numpy as np
import pytest

from referee.photo.sheetmap import grid_to_mm
from referee.vision.ink.density import PAPER, density, hue
from referee.vision.ink.segmentation import segment_picture
from referee.vision.shapes.drawings import find_drawings, plain_figures
from referee.vision.shapes.enclosures import with_enclosures
from referee.vision.shapes.masks import SIDE_PX, cropped, shown, window_round

PENCIL, RED = (110, 110, 110), (60, 50, 200)


def figures_in(picture):
    """Those of a picture at four pixels a millimetre."""
    return plain_figures(
        find_drawings(with_enclosures(segment_picture(cv2.blur(picture, (2, 2)), grid_to_mm((0, 0), 4))))[1]
    )


def test_a_window_may_reach_beyond_the_sheet():
    assert cropped(np.uint8([[1, 2], [3, 4]]), np.array([(1, -1), (3, 1)]), 9).tolist() == [[9, 9], [2, 9]]
    assert cropped(np.uint8([[1, 2], [3, 4]]), np.array([(5, -4), (7, -3)]), 9).tolist() == [[9, 9]]


def test_a_window_is_square_with_room_round_its_figure():
    box = np.array([(100, 40), (260, 90)])
    window = window_round(box)
    assert len(set(np.ptp(window, axis=0))) == 1
    assert (window[0] < box[0] - 12).all()
    assert (window[1] > box[1] + 12).all()


@pytest.mark.parametrize(("own", "other", "sign"), [(PENCIL, RED, 1), (RED, PENCIL, -1)])
def test_the_dots_say_which_of_two_pens_drew_the_figure(own, other, sign):
    planes = np.zeros((2, SIDE_PX, SIDE_PX, 4), np.uint8)
    planes[0, ..., :3] = PAPER
    planes[0, 40:43, :, :3], planes[0, 80:83, :, :3], planes[1, ..., 1:3] = PENCIL, RED, 128
    pens = shown(planes, np.array([(0, 0), (SIDE_PX, SIDE_PX)]), np.zeros(2), hue(density(np.array([own, other]))))[3]
    assert np.sign(pens[[41, 81, 60], 64]).tolist() == [sign, -sign, 0]


def test_a_zigzag_in_another_pen_adds_nothing_to_a_figure():
    picture = cv2.rectangle(np.full((256, 256, 3), PAPER, np.uint8), (70, 100), (190, 150), PENCIL, 2)
    cv2.polylines(
        picture, [np.array([(60, 160), (90, 75), (115, 165), (150, 72), (170, 168), (200, 85)])], False, RED, 2
    )
    (figure,) = figures_in(picture)
    assert figure.hull.bounds == pytest.approx((18, 25.5, 47.3, 37.3), abs=0.6)
    assert figure.p_crossed > 0.5


def test_a_large_outline_is_traced_as_finely_as_a_small_one():
    picture = cv2.circle(np.full((640, 640, 3), PAPER, np.uint8), (320, 320), 190, PENCIL, 2, cv2.LINE_AA)
    (figure,) = figures_in(picture)
    radii_mm = np.hypot(*(np.array(figure.inside.exterior.coords) - figure.centre_mm).T)
    assert radii_mm == pytest.approx(47.1, abs=0.35)
