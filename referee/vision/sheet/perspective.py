"""What a four-sided outline says about the rectangle in space that it is a picture of (Zhang and He, 2007).

Points here are measured from the lens's axis, which meets an uncropped photo at its centre.
"""

import numpy as np

from referee.common.arrays import Array, Points
from referee.game.paper import A4_MM, LETTER_MM
from referee.vision.sheet.geometry import cross

SIZES_MM = (A4_MM, A4_MM[::-1], LETTER_MM, LETTER_MM[::-1])
USUAL_FOCAL = 0.68  # of the picture's diagonal: a phone's main camera, or a webcam

_FOCAL_SPREAD = 0.35  # of the logarithm: zoom and cropping change it
_FOCAL_STEPS = np.linspace(-2, 3.5, 23)  # in units of that spread
_SKEW_SPREAD = 0.02  # radians by which a real sheet's corners seem to be off square
_RATIO_SPREAD = 0.025  # of the logarithm of its proportions


def depths(corners: Points) -> Array:
    """The corners' distances along the lens's axis, up to a factor, if they are those of a parallelogram."""
    following = np.roll(corners, -1, axis=-2)
    opposite = cross(np.roll(corners, -2, axis=-2) - following, np.roll(corners, -3, axis=-2) - following)
    return np.asarray(opposite / opposite.mean(axis=-1, keepdims=True))


def misfits(corners: Points, diagonal: float, sizes: tuple[tuple[float, float], ...] = SIZES_MM) -> Array:
    """Squared errors, in spreads, of taking each outline for each size (of sides 0 and 1) at each focal length."""
    depth = depths(corners)[..., None]
    flat = corners * depth / diagonal
    focals = USUAL_FOCAL * np.exp(_FOCAL_SPREAD * _FOCAL_STEPS)
    across, down = (flat[..., i, :] - flat[..., 0, :] for i in (1, 3))
    across_z, down_z = ((depth[..., i, :] - depth[..., 0, :]) * focals for i in (1, 3))

    def dot(a: Points, a_z: Array, b: Points, b_z: Array) -> Array:
        return np.asarray((a * b).sum(axis=-1, keepdims=True) + a_z * b_z)

    width = np.sqrt(dot(across, across_z, across, across_z)) + 1e-9
    height = np.sqrt(dot(down, down_z, down, down_z)) + 1e-9
    skew = dot(across, across_z, down, down_z) / (width * height)
    wanted = np.log([first / second for first, second in sizes])[:, None]
    stretch = np.log(width / height)[..., None, :] - wanted
    return np.asarray((stretch / _RATIO_SPREAD) ** 2 + ((skew / _SKEW_SPREAD) ** 2 + _FOCAL_STEPS**2)[..., None, :])
