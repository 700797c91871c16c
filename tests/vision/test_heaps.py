"""Dots that run together, parted in a drawn patch of 8 pixels to a millimetre."""

import cv2
import numpy as np
import pytest

from referee.vision.ink.density import PAPER
from referee.vision.shots.heaps import dots_in
from referee.vision.shots.patches import SIDE_PX, Patch


def patch_of(*discs):
    pixels = np.full((SIDE_PX, SIDE_PX, 3), PAPER, np.uint8)
    for x, y, radius in discs:
        cv2.circle(pixels, (x, y), radius, (90, 30, 20), -1)
    return Patch(np.diag([1 / 8, 1 / 8, 1]), pixels, np.array([4.0, 4.0]), in_view=True)


@pytest.mark.parametrize(
    "discs",
    [[(22, 32, 11), (42, 32, 11)], [(26, 32, 4), (37, 32, 4)], [(18, 28, 8), (32, 32, 8), (44, 40, 8)]],
    ids=["touching", "pin points", "three"],
)
def test_each_dot_is_found(discs):
    centres, _ = dots_in(patch_of(*discs))
    assert np.abs(np.array(sorted((8 * centres).tolist())) - np.array(discs)[:, :2]).max() <= 1


@pytest.mark.parametrize(
    "discs",
    [[], [(32, 32, 12)], [(x, 32, 6) for x in range(16, 48)], [(32, 32, 60)]],
    ids=["paper", "one dot", "a thick stroke", "all ink"],
)
def test_other_ink_is_no_heap(discs):
    assert dots_in(patch_of(*discs)) is None
