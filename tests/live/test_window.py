"""What is new in a keyframe, with no table, no sheet to find and no game."""

import cv2
import numpy as np
import pytest

from referee.live.detection.changes import Spot, changes_since
from referee.live.detection.prints import find_print
from referee.live.tracking.paper import InkMap

BOLD, PALE = (120, 190, 210), (25, 45, 50)  # the darkness of a blue pen, and of its print
MIDDLE = np.array([40.0, 40.0])


def sheet(*circles, slip_mm=(0, 0)):
    """Each circle is a centre, a radius, a darkness, and a line's width or 0 for a solid one."""
    dark = np.zeros((960, 960, 3), np.uint8)
    for centre, radius, colour, width in circles:
        place = np.round(12 * np.add(centre, slip_mm)).astype(int).tolist()
        cv2.circle(dark, place, round(12 * radius), colour, round(12 * width) or -1)
    small = cv2.resize(cv2.blur(dark, (3, 3)), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return InkMap(small, np.ones(small.shape[:2], np.uint8), 3)


OUTLINE, DOT, MARK = ((28, 40), 14, BOLD, 0.6), ((46, 46), 1.4, BOLD, 0), (MIDDLE, 1.2, PALE, 0)


def plain_dots(before, now):
    return [spot.centre_mm for spot in changes_since(before, now, 0 * now.shown, 1).spots if spot.chance > 0.5]


@pytest.mark.parametrize("place", [(60, 20), (49, 46), (42, 40)], ids=["bare paper", "beside a dot", "on a line"])
def test_a_new_dot_is_found_and_an_old_one_is_not(place):
    (found,) = plain_dots(sheet(OUTLINE, DOT), sheet(OUTLINE, DOT, (place, 1.4, BOLD, 0)))
    assert found == pytest.approx(place, abs=0.5)


@pytest.mark.parametrize("slip_mm", [(0.6, 0), (-1.5, 2)])
def test_ink_that_lies_amiss_is_not_new(slip_mm):
    assert plain_dots(sheet(OUTLINE, DOT), sheet(OUTLINE, DOT, slip_mm=slip_mm)) == []


@pytest.mark.parametrize("radius_mm", [2.8, 4])
def test_a_ring_round_an_old_mark_is_no_dot(radius_mm):
    assert plain_dots(sheet(MARK), sheet(MARK, (MIDDLE, radius_mm, BOLD, 0.6))) == []


def print_in(before, now):
    return find_print(before, now, Spot(np.zeros(2), 1.4, np.ones(3), 1), np.array([40.8, 39.5]), 1, [])


@pytest.mark.parametrize("old", [[], [((42.8, 40), 1.2, PALE, 0)]], ids=["alone", "beside an older one"])
@pytest.mark.parametrize("ring", [[], [(MIDDLE, 3.5, BOLD, 0.6)]], ids=["bare", "ringed"])
def test_the_print_is_the_new_blot(old, ring):
    found = print_in(sheet(*old), sheet(*old, MARK, *ring))
    assert found.proves_a_fold
    assert found.centre_mm == pytest.approx(MIDDLE, abs=0.5)


def test_an_older_mark_at_the_landing_is_no_print():
    assert print_in(sheet(OUTLINE, MARK), sheet(OUTLINE, MARK, slip_mm=(0.3, 0.3))) is None
