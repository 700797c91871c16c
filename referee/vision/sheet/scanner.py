"""A sheet pushed against the edges of a scanner's glass, with the lid showing along its other sides."""

import math

import cv2
import numpy as np

from referee.photo import Photo
from referee.vision.sheet.borders import Box

_LONGER_PX = 1000  # at least; the sheet's edge is then found to a third of a millimetre
_LID_LEVELS = 35  # a lid that is less unlike the paper is harmless
_EVEN_LEVELS = 20  # by which a lid's own shade may vary
_MOST_SLANT = 0.025  # of a side: a sheet lies within a degree and a half of square on the glass
_LEAST_SHARE = 0.2  # of the picture: A6 on an A4 glass is a quarter


def within_lid(photo: Photo) -> Box | None:
    """The box of the paper, if all else is of one even shade that is darker."""
    level = max(0, int(math.log2(max(photo.pixels.shape) / _LONGER_PX)))
    grey = cv2.medianBlur(cv2.cvtColor(photo.halved(level), cv2.COLOR_BGR2GRAY), 5)
    bright = grey > np.percentile(grey[::4, ::4], 100 * (1 - _LEAST_SHARE / 2)) - _LID_LEVELS
    if not _LEAST_SHARE < bright.mean() < 1:
        return None
    spans = []
    for axis in (0, 1):
        shares = bright.mean(axis)
        inside, touched = (np.flatnonzero(shares > part * shares.max()) for part in (0.5, 0.05))
        if np.ptp(touched) - np.ptp(inside) > _MOST_SLANT * bright.shape[axis]:
            return None
        spans.append((int(inside[0]), int(inside[-1]) + 1))
    (left, right), (top, bottom) = spans
    lid = np.ones(grey.shape, bool)
    lid[top:bottom, left:right] = False
    if not lid.any():
        return None
    darkest, lightest = np.percentile(grey[lid], (10, 90))
    if lightest - darkest > _EVEN_LEVELS:
        return None
    across, down = np.divide(photo.size_px, grey.shape[::-1])
    return round(left * across), round(top * down), round(right * across), round(bottom * down)
