"""Taking the light out of a frame. Flicker, shadows and exposure vary slowly from place to place, and ink does not."""

from typing import TypeAlias

import cv2
import numpy as np

from referee.common.arrays import Array, Image

Balance: TypeAlias = tuple[float, float]  # how far the camera's warmth and tint have wandered since the first frame

NEUTRAL: Balance = 0.0, 0.0
SPAN_PX = 7  # of the tiny picture: narrower than a band of flicker, and wider than the edge of a finger
MOST_GAIN = 1.7  # between two frames; what changes by more is no light
EVEN = 170  # the level of bare paper in an evened picture
SWATCHES = 24, 16
# From the logarithms of blue, green and red to warmth, tint and brightness.
TONES = np.array([[-1, 0, 1], [-0.5, 1, -0.5], [1 / 3, 1 / 3, 1 / 3]])


def _light(grey: Image) -> Image:
    return np.asarray(cv2.boxFilter(grey, cv2.CV_32F, (SPAN_PX, SPAN_PX)) + 2)


def relit(earlier: Image, now: Image) -> Image:
    """A tiny grey picture under the light of a later one."""
    return cv2.convertScaleAbs(earlier * np.clip(_light(now) / _light(earlier), 1 / MOST_GAIN, MOST_GAIN))


def evened(grey: Image, tiny: Image) -> Image:
    """A grey picture of any size, divided by the light that its tiny copy shows."""
    return cv2.divide(grey, cv2.resize(cv2.convertScaleAbs(_light(tiny)), grey.shape[::-1]), scale=EVEN)


def swatches(small: Image) -> Array:
    """The warmth and tint of each cell of a coarse grid."""
    cells = cv2.resize(small[::2, ::2].astype(np.float32), SWATCHES, interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(cells.reshape(-1, 3) + 4) @ TONES[:2].T)


def balance_after(balance: Balance, before: Array, now: Array) -> Balance:
    """Most of a picture shows the same things as a moment ago, so what most cells have changed by is the camera's."""
    warmth, tint = (balance + np.median(now - before, axis=0)).tolist()
    return warmth, tint
