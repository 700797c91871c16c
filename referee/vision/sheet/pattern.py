"""A view in which a patterned cloth is plain.

Wiping off the ink also wipes off a cloth's spots and stripes, and what is left of it may be as white as the paper.
But paper is light over a wide stretch and a pattern is not, so a morphological opening tells them apart.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.vision.sheet.view import View, to_logarithm, wipe_ink

_RADII_PX = (4, 7, 11, 16, 23, 32)  # of the discs that are tried: up to 5 cm across, where the sheet fills the picture
_RIM_PX = 12  # the band along the picture's border that is taken as a sample of the table
_LEAST_DEPTH = 0.1  # of tone, between a pattern's light and dark: more than noise, and less than a pastel print
_LEAST_SHARE = 0.3  # of the rim: a cloth along two sides of the picture has nearly half
_FILLED = 0.85  # of the pattern's depth is gone from a gap that the disc does not fit in
_MOST_UNFILLED = 0.3  # of the pattern, since the rim also holds wider gaps: the sheet, or a plate


def merge_pattern(view: View) -> View | None:
    """The view with the gaps of the table's pattern filled in its darkest colour. None if the table has no pattern."""
    blue, green, red = cv2.split(cv2.blur(view.pixels, (2, 2)))
    whiteness = cv2.min(cv2.min(blue, green), red)  # in which yellow is as dark as any other dye
    rim = np.ones(whiteness.shape, bool)
    rim[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = False
    light = to_logarithm(cv2.bitwise_not(_open(cv2.bitwise_not(whiteness), _RADII_PX[-1])))[rim]

    def depths(radius: int) -> Array:
        return np.asarray(light - to_logarithm(_open(whiteness, radius))[rim])

    full = depths(_RADII_PX[-1])
    patterned = full > _LEAST_DEPTH
    if patterned.mean() < _LEAST_SHARE:
        return None
    # The least disc that will do, since a larger one also joins more of the ink on the sheet.
    radius = next(r for r in _RADII_PX if (depths(r) < _FILLED * full)[patterned].mean() < _MOST_UNFILLED)
    pixels = _open(view.pixels, radius)
    return replace(view, pixels=pixels, ground=wipe_ink(pixels))


def _open(image: Image, radius: int) -> Image:
    """The opening by an octagon, which is nearly a disc and, being a square plus a diamond, far cheaper."""
    half = round(radius * math.tan(math.pi / 8))
    square, cross = np.ones((2 * half + 1,) * 2, np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    eroded = cv2.erode(cv2.erode(image, square), cross, iterations=radius - half)
    return cv2.dilate(cv2.dilate(eroded, square), cross, iterations=radius - half)
