"""A surface for smooth geometry and text."""

import math
from typing import Literal, Self

import cv2
import numpy as np
import shapely
from PIL import Image as Pillow
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image
from referee.game.board import Point
from referee.report.picture.lettering import width_of, wrapped
from referee.report.picture.shaping import painted
from referee.report.picture.style import CORNER, HAIRLINE, WHITE, Colour, Type

CAP_HEIGHT = 0.727  # of Inter, as a share of its size
LARGE_AREA = 90_000  # pixels; beyond this an edge is smoothed on a coarser grid, to keep drawing quick


def rounded_box(left: float, top: float, width: float, height: float, radius: float) -> BaseGeometry:
    """A rectangle with round corners."""
    radius = min(radius, min(width, height) / 2 - 0.01)
    return shapely.box(left + radius, top + radius, left + width - radius, top + height - radius).buffer(radius)


def dashed(line: BaseGeometry, dash: float, gap: float) -> BaseGeometry:
    """A line as dashes, stretched a little so that a whole number of them fits."""
    count = max(1, round(line.length / (dash + gap)))
    steps = (np.arange(count)[:, None] + np.linspace(0, dash / (dash + gap), 3)) / count
    points = shapely.get_coordinates(shapely.line_interpolate_point([line], steps.ravel(), normalized=True))
    return shapely.MultiLineString(list(points.reshape(count, 3, 2)))


class Canvas:
    """A picture under way. Its top left corner is (0, 0), and whatever falls outside it is cut off."""

    def __init__(self, width: int, height: int, colour: Colour = WHITE) -> None:
        self._image = Pillow.new("RGB", (width, height), colour)

    @classmethod
    def showing(cls, picture: Image) -> Self:
        """A canvas that starts as a copy of a picture."""
        canvas = cls(0, 0)
        canvas._image = Pillow.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        return canvas

    @property
    def width(self) -> int:
        """In pixels."""
        return self._image.width

    @property
    def height(self) -> int:
        """In pixels."""
        return self._image.height

    def picture(self) -> Image:
        """The pixels, in blue, green, red."""
        return np.frombuffer(self._image.tobytes("raw", "BGR"), np.uint8).reshape(self.height, self.width, 3)

    def fill(self, region: BaseGeometry, colour: Colour, opacity: float = 1.0, hatch: int = 0) -> None:
        """Paint a region, wholly or in slanting lines that are `hatch` apart and lean the way of its sign."""
        for part in shapely.get_parts(region):
            if not isinstance(part, shapely.Polygon) or part.is_empty:
                continue
            x0, y0, x1, y1 = part.bounds
            left, top = max(0, math.floor(x0)), max(0, math.floor(y0))
            width, height = min(self.width, math.ceil(x1)) - left, min(self.height, math.ceil(y1)) - top
            if width <= 0 or height <= 0:
                continue
            fine = 4 if width * height < LARGE_AREA else 2
            rings = [(shapely.get_coordinates(ring) - (left, top)) * fine - 0.5 for ring in shapely.get_rings(part)]
            mask: Image = np.zeros((height * fine, width * fine), np.uint8)
            cv2.fillPoly(mask, [np.rint(ring * 16).astype(np.int32) for ring in rings], round(255 * opacity), shift=4)
            mask = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
            if hatch:
                mask = cv2.multiply(mask, _stripes(width, height, hatch), scale=1 / 255)
            self._image.paste(colour, (left, top), Pillow.fromarray(mask))

    def stroke(self, line: BaseGeometry, colour: Colour, width: float, opacity: float = 1.0) -> None:
        """Draw a line, or the boundary of a region."""
        path = line.boundary if line.area else line
        self.fill(path.buffer(width / 2, quad_segs=4), colour, opacity)

    def write(self, text: str, at: Point, style: Type, align: Literal["left", "centre", "right"] = "left") -> None:
        """Write one line, with the middle of its capitals level with `at`."""
        x = at[0] - {"left": 0, "centre": 0.5, "right": 1}[align] * width_of(text, style)
        baseline = round(at[1] + style.size * CAP_HEIGHT / 2)
        line, (left, top) = painted(text, style, x % 1)
        self._image.paste(line, (math.floor(x) - left, baseline - top), line)

    def paragraph(self, text: str, at: Point, style: Type, width: float) -> int:
        """Write text in lines from its top left corner, and return the y of its bottom."""
        y = round(at[1])
        for line in wrapped(text, style, width):
            self.write(line, (at[0], y + style.line / 2), style)
            y += style.line
        return y

    def place(self, other: "Canvas", at: tuple[int, int], *, framed: bool = False) -> None:
        """Lay another canvas on this one, as it is or as a card with round corners and a fine edge."""
        if not framed:
            self._image.paste(other._image, at)
            return
        edge = Pillow.new("RGB", (other.width + 4, other.height + 4), HAIRLINE)
        self._image.paste(edge, (at[0] - 2, at[1] - 2), _rounded_mask(edge.size, CORNER + 2))
        self._image.paste(other._image, at, _rounded_mask(other._image.size, CORNER))


def _stripes(width: int, height: int, period: int) -> Image:
    """Slanting lines a little under two pixels wide."""
    phase = np.arange(width + height) % abs(period)
    row = np.select([phase == 1, phase <= 2], [255, 130], 0).astype(np.uint8)
    stripes = np.lib.stride_tricks.sliding_window_view(row, width)[:height]
    return np.ascontiguousarray(stripes if period > 0 else stripes[::-1])


def _rounded_mask(size: tuple[int, int], radius: int) -> Pillow.Image:
    mask = np.full(size[::-1], 255, np.uint8)
    radius = min(radius, min(size) // 2)
    offsets = radius - 0.5 - np.arange(radius)
    corner = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1) * 255
    for view in (mask, mask[::-1], mask[:, ::-1], mask[::-1, ::-1]):
        view[:radius, :radius] = corner
    return Pillow.fromarray(mask)
