"""How a lens bends a picture, and fitting that to flat patterns.

OpenCV's own calibration is not used. Its polynomial runs wild beyond the part of the picture that the pattern reached,
and it needs a focal length, which a card that lies flat on a table does not give.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Array, Points
from referee.photo.sheetmap import project

CORNER_ERROR_PX = 1.0  # what a corner is weighed as, against the prior; a curl moves its neighbours with it
PRIOR_SPREADS = np.array([1.0, 0.02])  # real lenses have a small second term, and a card seldom reaches far enough
MOST_GROWTH = 3.0  # at the corners; a lens that needs more is a fisheye, which no flat picture can hold
_RADII = np.linspace(0, 1.1, 441)


@dataclass(frozen=True)
class Distortion:
    """What is seen r half-diagonals from a picture's middle belongs at r / (1 - k1 r² - k2 r⁴).

    It is the same for any size of picture, turned or mirrored. Points are measured from the middle, in half-diagonals.
    """

    k1: float = 0.0
    k2: float = 0.0

    def _divisor(self, squared: Array) -> Array:
        return 1 - squared * (self.k1 + self.k2 * squared)

    @property
    def plausible(self) -> bool:
        """Whether it keeps points in their order, and the picture to a size that can be held."""
        divisors = self._divisor(_RADII**2)
        bounded = divisors.min() > 1 / MOST_GROWTH and divisors.max() < MOST_GROWTH
        return bool(bounded and (np.diff(_RADII / divisors) > 0).all())

    @property
    def percent(self) -> float:
        """How much the picture's corners are drawn in. It is negative if they are pushed out."""
        return 100 * (self.k1 + self.k2)

    def undo(self, points: Points) -> Points:
        """Where an ideal lens would have put these points."""
        return np.asarray(points / self._divisor(np.minimum((points**2).sum(-1, keepdims=True), _RADII[-1] ** 2)))

    def apply(self, points: Points) -> Points:
        """The inverse of `undo`."""
        divisors = self._divisor(_RADII**2)
        radii = np.linalg.norm(points, axis=-1, keepdims=True)
        return np.asarray(points * np.interp(radii, _RADII / divisors, divisors))


@dataclass(frozen=True, eq=False)
class CardCorners:
    """Corners of one flat pattern: on the card, and in one picture as `centred` gives them."""

    on_card_mm: Points
    seen: Points


def half_diagonal(size_px: tuple[int, int]) -> float:
    """The unit that distortion is measured in."""
    return math.hypot(*size_px) / 2


def centred(points_px: ArrayLike, size_px: tuple[int, int]) -> Points:
    """Points of a picture, from its middle and in half-diagonals."""
    return np.asarray((np.asarray(points_px, float) - np.subtract(size_px, 1) / 2) / half_diagonal(size_px))


def misfit(distortion: Distortion, patch: CardCorners) -> Points:
    """How far each corner is from where a flat pattern would be seen, in half-diagonals."""
    plane, _ = cv2.findHomography(patch.on_card_mm, distortion.undo(patch.seen))
    return np.asarray(distortion.apply(project(plane, patch.on_card_mm)) - patch.seen)


def fit_distortion(patches: Sequence[CardCorners], unit_px: float) -> Distortion:
    """The distortion under which the patterns are flattest."""
    from scipy.optimize import least_squares  # a third of a second, which reading through a profile is spared

    def errors(options: Array) -> Array:
        misfits = [misfit(Distortion(*options), patch).ravel() for patch in patches]
        return np.concatenate([np.concatenate(misfits) * unit_px / CORNER_ERROR_PX, options / PRIOR_SPREADS])

    # OpenCV fits each homography in single precision, so a smaller step would measure only its rounding.
    fit = least_squares(lambda shifted: errors(shifted - 1), np.ones(2), diff_step=1e-3, xtol=1e-4)
    return Distortion(*np.round(fit.x - 1, 4).tolist())
