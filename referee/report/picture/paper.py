"""A part of the sheet, flattened and evenly lit."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image, Points
from referee.game.board import Point, Ring
from referee.game.geometry import polygons
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap
from referee.report.picture.canvas import Canvas
from referee.report.picture.style import PAGE

INK_MM = 11  # nothing drawn is solid over this width, so whatever is wider is light and shade
GRAIN = 0.035  # of the paper's brightness. The whole sheet loses anything fainter; an enlarged view loses nothing
DEEPEST_SHADE = 0.4  # of the usual light; brightening what is darker, such as the table, would only show its noise
GAMMA = 1.35  # deepens pale ink
SHEET_BLACK = 56  # of 255; the darkest ink on the whole sheet, so that the signs drawn over it stand out


@dataclass(frozen=True)
class Window:
    """A rectangle of the sheet, and the pixels that show it."""

    origin_mm: Point
    size: tuple[int, int]
    px_per_mm: float

    def at(self, points_mm: ArrayLike) -> Points:
        """Where points of the sheet are in the window."""
        return np.asarray((np.asarray(points_mm, float) - self.origin_mm) * self.px_per_mm)

    def point(self, point_mm: Point) -> Point:
        """Where one point is."""
        x, y = self.at(point_mm).tolist()
        return x, y

    def region(self, rings_mm: Sequence[Ring]) -> BaseGeometry:
        """Where the paper within some outlines is."""
        return shapely.transform(shapely.union_all(polygons([ring for ring in rings_mm if ring])), self.at)


def flat_paper(photo: Photo, sheet_map: SheetMap, window: Window, *, enlarged: bool = False) -> Canvas:
    """The window's paper, white under its ink. What the photo does not show is left blank."""
    size_mm = window.size[0] / window.px_per_mm, window.size[1] / window.px_per_mm
    flat = sheet_map.flatten(photo, window.origin_mm, size_mm, window.px_per_mm)
    bare = _bare_patch(flat) if enlarged else _bare_sheet(flat, size_mm)
    light = np.maximum(bare, np.ceil(DEEPEST_SHADE * np.median(bare, axis=(0, 1)) + 1).astype(np.uint8))
    bare, light = (cv2.resize(small, flat.shape[1::-1], interpolation=cv2.INTER_LINEAR) for small in (bare, light))
    darkness = cv2.divide(cv2.subtract(bare, flat), light, scale=255)
    grain, black = (0.0, 0) if enlarged else (GRAIN, SHEET_BLACK)
    tones = np.minimum(np.linspace(1, 0, 256) / (1 - grain), 1) ** GAMMA
    canvas = Canvas.showing(cv2.LUT(darkness, np.rint(black + (255 - black) * tones).astype(np.uint8)))
    canvas.fill(_out_of_view(photo, sheet_map, window, size_mm), PAGE)
    return canvas


def _bare_patch(flat: Image) -> Image:
    """The paper's colour, as one pixel: the light hardly changes across a patch."""
    return np.asarray(np.percentile(flat[::4, ::4], 80, axis=(0, 1), keepdims=True), np.uint8)


def _bare_sheet(flat: Image, size_mm: Point) -> Image:
    """The sheet as it would be with no ink, at two pixels a millimetre."""
    small = cv2.resize(flat, [max(1, round(2 * side)) for side in size_mm], interpolation=cv2.INTER_AREA)
    # With the edges drawn out, a strip of table along one of them is too wide to be ink.
    widened = cv2.copyMakeBorder(small, INK_MM, INK_MM, INK_MM, INK_MM, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(widened, cv2.MORPH_CLOSE, np.ones((2 * INK_MM + 1,) * 2, np.uint8))
    # Erring on the dark side at a shadow's edge turns the paper there white, where the other error would draw a line.
    return cv2.blur(cv2.erode(closed, np.ones((5, 5), np.uint8)), (3, 3))[INK_MM:-INK_MM, INK_MM:-INK_MM]


def _out_of_view(photo: Photo, sheet_map: SheetMap, window: Window, size_mm: Point) -> BaseGeometry:
    # Cut the window's rim to the photo and bring it back: the photo's own corners may lie beyond the sheet's horizon.
    rim = shapely.segmentize(shapely.box(*window.origin_mm, *np.add(window.origin_mm, size_mm)), max(size_mm) / 16)
    rim_px = shapely.make_valid(shapely.transform(rim, sheet_map.to_px))
    outside = shapely.segmentize(rim_px - shapely.box(-1, -1, *photo.size_px), max(photo.size_px) / 16)
    return shapely.transform(outside, lambda points: np.clip(window.at(sheet_map.to_mm(points)), 0, window.size))
