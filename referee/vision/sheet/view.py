"""The small picture in which the sheet is looked for."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.photo import Photo
from referee.vision.sheet.borders import Box

_PIXELS = 500 * 375  # a sheet that fills it has 1.5 px a millimetre, so that an edge is sharp and a shadow is not
_MAX_SIDE_PX = 900  # bounds the work on a panorama
_MIN_SIDE_PX = 32  # of the photo and of the view: fewer pixels show no sheet
_RIM_PX = 1.5  # scanners, editors and screenshots leave a line along the border
_INK_PX = 7  # wider than a marker's line in a close-up
_BLACK_LEVEL = 25  # added before the logarithm, so that the noise of dark pixels is not blown up
_LOGARITHM = np.log((np.arange(256) + _BLACK_LEVEL) / (255 + _BLACK_LEVEL)).astype(np.float32)
# Lightness, red against green, and yellow against blue. Shade moves only the first, so the others count for more.
_OPPONENTS = np.array([[0.25, 0.45, 0.3], [0, -1.2, 1.2], [-1.2, 0.6, 0.6]], np.float32)


def to_logarithm(pixels: Image) -> Image:
    """Each level as a logarithm, 0 at white."""
    return cv2.LUT(pixels, _LOGARITHM)


def to_tones(pixels: Image) -> Image:
    """Logarithmic lightness and two hues, in which an edge has the same contrast in light and in shade."""
    return cv2.transform(to_logarithm(pixels), _OPPONENTS)


def to_lightness(pixels: Image) -> Image:
    """Nearly the first of the tones, for a third of the work."""
    return to_logarithm(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))


def contrast(differences: Array) -> Array:
    """The size of differences between tones."""
    return np.asarray(np.sqrt(np.square(differences) @ np.ones(3, np.float32)))


def wipe_ink(pixels: Image) -> Image:
    """A view's pixels without their thin dark lines and small dark spots."""
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((_INK_PX, _INK_PX), np.uint8))


def sample(image: Image, points: Points) -> Image:
    """An image's values at points of any leading shape, which count pixels from the middle of its top left one."""
    grid = points.astype(np.float32, copy=False).reshape(-1, points.shape[-2], 2)
    values = cv2.remap(image, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values).reshape(*points.shape[:-1], *image.shape[2:])


@dataclass(frozen=True, eq=False)
class View:
    """A part of a photo, reduced. Points in it count its pixels from its centre."""

    pixels: Image
    ground: Image  # the same with ink, print and ruling wiped off
    centre_px: Points  # in the photo, at full size
    step_px: Points  # the width and height there of one pixel of the view

    @property
    def half_size(self) -> Points:
        """From the centre to the bottom right corner."""
        return np.array([self.pixels.shape[1] / 2, self.pixels.shape[0] / 2])

    def to_index(self, points: Points) -> Points:
        """Points as positions in `pixels` and `ground`."""
        return np.asarray(points + (self.half_size - 0.5))

    def to_px(self, points: Points) -> Points:
        """Points as pixels of the photo."""
        return np.asarray(self.centre_px + points * self.step_px)

    def holds(self, points: Points) -> Array:
        """Whether each point is in the picture, and clear of its rim."""
        x, y = self.half_size - _RIM_PX
        return np.asarray((np.abs(points[..., 0]) < x) & (np.abs(points[..., 1]) < y))


def make_view(photo: Photo, box_px: Box) -> View | None:
    """The view of a box in a photo, or None if that is too small or too narrow to show a sheet."""
    box = np.reshape(box_px, (2, 2)) * photo.scale
    width, height = box[1] - box[0]
    if min(width, height) < _MIN_SIDE_PX:
        return None
    zoom = min(math.sqrt(_PIXELS / (width * height)), _MAX_SIDE_PX / max(width, height))
    if min(width, height) * zoom < _MIN_SIDE_PX:
        return None
    level = max(0, math.floor(-math.log2(zoom)))
    (left, top), (right, bottom) = np.ceil(box[0] / 2**level).astype(int), (box[1] / 2**level + 1e-6).astype(int)
    part = photo.halved(level)[top:bottom, left:right]
    size = round(width * zoom), round(height * zoom)
    small = cv2.resize(part, size, interpolation=cv2.INTER_AREA if zoom * 2**level < 0.8 else cv2.INTER_LINEAR)
    extent, step = np.array(part.shape[1::-1]), 2**level / photo.scale
    return View(small, wipe_ink(small), ((left, top) + extent / 2) * step - 0.5, extent / size * step)
