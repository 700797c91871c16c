"""From soft masks to polygons, to a fraction of a pixel, and from polygons to masks and rings."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image, Points
from referee.game.board import Point, Ring
from referee.photo.sheetmap import project

FINER = 4  # a mask is enlarged this much before it is traced
SHIFT = 4  # binary places in the coordinates that OpenCV draws


def trace(mask: Image, to_mm: Array, level: float = 0.5) -> list[shapely.Polygon]:
    """The regions where a soft mask is above `level`, without their holes, largest first.

    Border following (Suzuki and Abe, 1985) in an enlarged mask, simplified by Douglas and Peucker's method (1973).
    """
    fine = cv2.resize(mask, None, fx=FINER, fy=FINER, interpolation=cv2.INTER_LINEAR)
    contours, _ = cv2.findContours((fine > level).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    regions = []
    for contour in contours:
        if len(contour) < 12:
            continue
        # A contour runs clockwise on screen through the centres of the last pixels inside, just short of the edge.
        steps = contour[:, 0].astype(float)
        looped = np.concatenate([steps[-1:], steps, steps[:1]])
        ahead, behind = looped[2:], looped[:-2]
        way = ahead - behind
        outward = way[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*way.T), 1)[:, None]
        edge = ((ahead + steps + behind) / 3 + 0.45 * outward)[:: FINER // 2]
        edge = cv2.approxPolyDP(edge.astype(np.float32), 0.35, True)[:, 0]
        if len(edge) >= 3:
            regions += parts(shapely.Polygon(project(to_mm, (edge + 0.5) / FINER - 0.5)))
    return sorted(regions, key=lambda region: -region.area)


def parts(region: BaseGeometry) -> list[shapely.Polygon]:
    """The valid polygons that make up a region, largest first."""
    if isinstance(region, shapely.Polygon) and region.is_valid:
        return [] if region.is_empty else [region]
    pieces = shapely.get_parts(region if region.is_valid else shapely.make_valid(region, method="structure"))
    return sorted((p for p in pieces if isinstance(p, shapely.Polygon) and p.area > 0), key=lambda p: -p.area)


def fill(rings_mm: list[Points], to_mm: Array, shape: tuple[int, ...]) -> Image:
    """A mask that is 1 within the rings."""
    mask, from_mm = np.zeros(shape[:2], np.uint8), np.linalg.inv(to_mm)
    for outline in rings_mm:
        corners = np.clip(project(from_mm, outline), -30000, 30000) * 2**SHIFT
        cv2.fillPoly(mask, [np.round(corners).astype(np.int32)], 1, shift=SHIFT)
    return mask


def shifted(to_mm: Array, left: float, top: float) -> Array:
    """The map of a window that starts at this pixel."""
    return np.asarray(to_mm @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]))


def point(values: Points) -> Point:
    """Two numbers as a point."""
    return float(values[0]), float(values[1])


def ring(outline: shapely.Polygon | Points) -> Ring:
    """A polygon's exterior, or a list of points, as a ring."""
    points = shapely.get_coordinates(outline.exterior)[:-1] if isinstance(outline, shapely.Polygon) else outline
    return tuple(zip(*points.T.tolist(), strict=True))
