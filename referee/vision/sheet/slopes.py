"""Where and how steeply the ground's colour changes."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.vision.sheet.view import View, to_tones

LEAST_SLOPE = 0.003  # of tone a pixel: a step of 1%, which is white paper on a white desk
CLEAR_OF_EDGE_PX = 8  # this far from an edge, the roughness owes nothing to it

_ACROSS, _ALONG = np.array([-1, -2, 0, 2, 1]) / 8, np.array([1, 4, 6, 4, 1]) / 16
_WINDOW = (5, 5)  # over which direction and roughness are averaged


@dataclass(frozen=True, eq=False)
class Slopes:
    """The points on the ridges of the gradient, and the roughness everywhere."""

    points: Points
    steepness: Array
    angles: Array  # of the normals, up to half a turn
    coherence: Array  # from 0 where the slopes nearby point all ways to 1 where they agree
    roughness: Image  # the mean steepness around each pixel of the view


def measure_slopes(view: View) -> Slopes:
    """The slopes of a view's ground, with lightness and hue taken together."""
    xx, xy, yy = _moments(view.ground)
    energy = xx + yy
    ridge = np.zeros(energy.shape, bool)
    middle, upright = energy[1:-1, 1:-1], (xx > yy)[1:-1, 1:-1]
    ridge[1:-1, 1:-1] = (middle > LEAST_SLOPE**2) & (
        upright & (middle >= energy[1:-1, :-2]) & (middle >= energy[1:-1, 2:])
        | ~upright & (middle >= energy[:-2, 1:-1]) & (middle >= energy[2:, 1:-1])
    )
    index = np.flatnonzero(ridge)
    rows, columns = np.divmod(index, energy.shape[1])
    points = (np.stack([columns, rows], axis=1) - (view.half_size - 0.5)).astype(np.float32)
    xx, xy, yy = (cv2.blur(plane, _WINDOW, dst=plane).take(index) for plane in (xx, xy, yy))
    steepness = np.sqrt(energy, out=energy)
    coherence = np.sqrt(np.square(xx - yy) + 4 * xy * xy) / (xx + yy)
    return Slopes(
        points, steepness.take(index), np.arctan2(2 * xy, xx - yy) / 2, coherence, cv2.blur(steepness, _WINDOW)
    )


def _moments(ground: Image) -> tuple[Array, Array, Array]:
    """The products xx, xy and yy of the gradient's parts, summed over the tones."""
    xx, xy, yy, dx, dy, plane = np.zeros((6, *ground.shape[:2]), np.float32)  # reused, as fresh memory is slow
    tones = to_tones(ground)
    for channel in range(3):
        cv2.extractChannel(tones, channel, plane)
        cv2.sepFilter2D(plane, -1, _ACROSS, _ALONG, dx)
        cv2.sepFilter2D(plane, -1, _ALONG, _ACROSS, dy)
        for first, second, total in ((dx, dx, xx), (dx, dy, xy), (dy, dy, yy)):
            cv2.accumulateProduct(first, second, total)
    return xx, xy, yy
