"""The sheet's size in millimetres, and which way round it lies."""

import math

import numpy as np

from referee.common.arrays import Array, Points
from referee.game.board import Point
from referee.vision.sheet.borders import Box
from referee.vision.sheet.geometry import cross, length
from referee.vision.sheet.perspective import SIZES_MM, USUAL_FOCAL, depths, misfits
from referee.vision.sheet.sheet import SheetOutline

_CROP_SPREAD = 0.04  # of the diagonal: how far cropping moves the picture's centre off the lens's axis
_CROP_STEPS = np.stack(np.meshgrid(*[np.linspace(-3, 3, 7)] * 2), axis=-1).reshape(-1, 2)  # in units of that
_PLACES = np.linspace(0, 1, 9)  # along a side, where its height is measured
_LEAST_PARALLAX = 0.12  # with less, seen from straight above, a bend in the outline says little of height


def paper_size_mm(sheet: SheetOutline, box_px: Box, told_mm: Point | None) -> Point:
    """The lengths of sides 0 and 1: the told size, or else A4 or Letter, whichever way round fits best.

    `box_px` is the photo less any bars, whose middle is on the lens's axis.
    """
    left, top, right, bottom = box_px
    centre, diagonal = np.array([left + right - 1, top + bottom - 1]) / 2, math.hypot(right - left, bottom - top)
    sizes = SIZES_MM if told_mm is None else ((told_mm[0], told_mm[1]), (told_mm[1], told_mm[0]))
    across, down = _chord_shares([side - centre for side in sheet.sides_px], USUAL_FOCAL * diagonal)
    axes = centre + _CROP_STEPS * _CROP_SPREAD * diagonal
    errors = misfits(sheet.corners_px - axes[:, None], diagonal, tuple((a * across, b * down) for a, b in sizes))
    errors += np.square(_CROP_STEPS).sum(axis=1)[:, None, None]
    return sizes[int(errors.min(axis=(0, 2)).argmin())]


def _chord_shares(sides: list[Points], focal: float) -> tuple[float, float]:
    """The distance between the corners as a share of the paper's length, along sides 0 and 1.

    A tented or curled sheet stands on a shorter base. Its height shows as a bend in two opposite sides.
    """
    corners = np.array([side[0] for side in sides])
    space = np.column_stack([corners / focal, np.ones(4)]) * depths(corners)[:, None]
    normal = np.cross(space[1] - space[0], space[3] - space[0])
    normal /= np.linalg.norm(normal)
    shares = []
    for first in (0, 1):
        bends, parallaxes = np.stack(
            [
                _bend(sides[first] / focal, space[first], space[first + 1], normal),
                _bend(sides[first + 2][::-1] / focal, space[(first + 3) % 4], space[first + 2], normal),
            ],
            axis=1,
        )
        heights = (bends * parallaxes).sum(axis=0) / (np.square(parallaxes).sum(axis=0) + _LEAST_PARALLAX**2)
        shares.append(float(1 / np.hypot(np.diff(_PLACES), np.diff(heights)).sum()))
    return shares[0], shares[1]


def _bend(side: Points, start: Array, end: Array, normal: Array) -> Array:
    """At each of `_PLACES`: how far the side is off its chord, and how far a unit of height would put it."""
    chord = start + _PLACES[:, None] * (end - start)
    seen, along = chord[:, :2] / chord[:, 2:], (side[-1] - side[0]) / length(side[-1] - side[0])
    bend = np.interp((seen - side[0]) @ along, (side - side[0]) @ along, cross(along, side - side[0]))
    parallax = cross(along, normal[:2] - seen * normal[2])
    return np.stack([bend * chord[:, 2] / np.linalg.norm(end - start), parallax])
