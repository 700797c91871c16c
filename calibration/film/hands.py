"""Pictures of a hand, with a pen or flat, and how they are laid over the stage."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.film.optics import Camera
from calibration.render.noise import field, turned
from calibration.render.paint import SHIFT, fixed
from calibration.render.pens import Pen
from referee.common.arrays import Array, Image

PX_PER_MM = 2.0  # a hand is nearer than the paper and moving, so it is never sharp
# A hand's tip is at the origin, and its arm runs along x. It is drawn within this box.
BOX_MM = np.array([[-40, -110], [680, -110], [680, 110], [-40, 110]])
# Each finger is a path and a radius, from the lowest finger to the highest.
WRITING = (
    ([(62, -38), (70, -52), (98, -40)], 8),
    ([(40, -24), (52, -44), (90, -30)], 9),
    ([(20, -4), (38, -30), (84, -20)], 9),
    ([(22, 12), (52, 26), (98, 24)], 10),
    ([(19, 1), (44, -14), (84, -8)], 9),
)
PRESSING = (
    ([(34, -46), (60, -38), (96, -26)], 7.5),
    ([(12, -23), (50, -19), (92, -12)], 8.5),
    ([(5, 0), (48, 0), (92, 2)], 9),
    ([(13, 24), (52, 20), (92, 16)], 8.5),
    ([(66, 58), (94, 46), (128, 22)], 10),
)


@dataclass(frozen=True, eq=False)
class Sprite:
    """What a hand adds to a picture, and the share of the picture that it and its shadow let through."""

    colour: Image
    through: Image


def _between(start: tuple[float, float, float], end: tuple[float, float, float]) -> BaseGeometry:
    return (shapely.Point(start[:2]).buffer(start[2]) | shapely.Point(end[:2]).buffer(end[2])).convex_hull


def draw_hand(rng: Generator, skin_bgr: Array, sleeve_bgr: Array, pen: Pen | None) -> Sprite:
    """A hand and arm, shaded to look round."""
    fingers = [shapely.LineString(path).buffer(radius) for path, radius in (WRITING if pen else PRESSING)]
    palm = _between((104, -5, 37), (150, 2, 28)) | _between((150, 2, 27), (400, 10, 40))
    parts: list[tuple[BaseGeometry, Array]] = [(finger, skin_bgr * rng.uniform(0.93, 1.02)) for finger in fingers[:3]]
    parts += [(shapely.union_all([palm, *fingers[3:]]), skin_bgr), (_between((290, 7, 42), (620, 14, 52)), sleeve_bgr)]
    if pen:
        barrel = _between((0.5, 0, 0.8), (13, 5, 4)) | _between((13, 5, 4), (122, 52, 5))
        parts.append((barrel, np.array(pen.rgb[::-1]) * 235))
    shape = tuple((np.ptp(BOX_MM, axis=0) * PX_PER_MM).astype(int)[::-1])
    colour, body = np.zeros((*shape, 3), np.float32), np.zeros(shape, np.float32)
    for region, bgr in parts:
        rings = [fixed((shapely.get_coordinates(ring) - BOX_MM[0]) * PX_PER_MM) for ring in shapely.get_rings(region)]
        mask = cv2.fillPoly(np.zeros(shape, np.uint8), rings, 255, cv2.LINE_AA, SHIFT)
        inward_mm = cv2.distanceTransform(mask, cv2.DIST_L2, 3) / PX_PER_MM
        rounded = 1 - 0.4 * np.exp(-inward_mm / 4) + 0.02 * field(rng, shape, 5 * PX_PER_MM)
        alpha = mask / np.float32(255)
        colour += alpha[..., None] * (rounded[..., None] * bgr.astype(np.float32) - colour)
        body += alpha * (1 - body)
    cast = np.c_[np.eye(2), np.array([rng.uniform(0, 10), rng.uniform(-16, 16)]) * PX_PER_MM]
    shadow = cv2.stackBlur(cv2.warpAffine(body, cast, shape[::-1]), (int(rng.uniform(10, 24) * PX_PER_MM) | 1,) * 2)
    through = cv2.convertScaleAbs((1 - body) * (1 - rng.uniform(0.2, 0.4) * shadow), alpha=255)
    return Sprite(cv2.convertScaleAbs(colour), through)


def lay_hand(stage: Image, sprite: Sprite, camera: Camera, hand: Array) -> None:
    """Draw a hand on the stage, as its track places it."""
    on_table = turned(BOX_MM * hand[3], hand[2]) + hand[:2]
    corners = camera.to_stage(np.c_[on_table, np.zeros(4)])
    seen = shapely.Polygon(corners).buffer(0) & shapely.box(0, 0, *camera.stage_px)
    if seen.area < 100:
        return
    left, top, right, bottom = map(int, seen.bounds)
    window, source = stage[top:bottom, left:right], ((BOX_MM - BOX_MM[0]) * PX_PER_MM).astype(np.float32)
    size = (right - left, bottom - top)
    half = (size[0] // 2 + 1, size[1] // 2 + 1)  # warping at half size and enlarging is quicker
    warp = cv2.getPerspectiveTransform(source, ((corners - [left, top]) * half / size).astype(np.float32))
    through = cv2.resize(cv2.warpPerspective(sprite.through, warp, half, borderValue=(255,)), size)
    cv2.multiply(window, cv2.cvtColor(through, cv2.COLOR_GRAY2BGR), window, scale=1 / 255)
    cv2.add(window, cv2.resize(cv2.warpPerspective(sprite.colour, warp, half), size), window)
