"""The table under the sheet, and the fingers and pens on it."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.noise import field, heading, pick
from calibration.render.paint import SHIFT, fixed
from calibration.render.scene import Scene, centre
from referee.common.arrays import Array, Image, Points

TOPS_BGR = (
    (70, 115, 165),
    (120, 165, 205),
    (35, 50, 85),
    (40, 40, 42),
    (140, 140, 140),
    (130, 95, 60),
    (110, 135, 160),
)
SKINS_BGR = ((150, 175, 225), (120, 150, 205), (80, 110, 160), (50, 70, 110))


@dataclass(frozen=True, eq=False)
class Thing:
    """A finger or a pen, seen from above."""

    region: shapely.Polygon
    bgr: Array


def table_top(rng: Generator, shape: tuple[int, int], *, white: bool) -> Image:
    """Wood, cloth, stone or tiles."""
    half = (shape[0] // 2, shape[1] // 2)
    side = int(np.hypot(*half)) + 2
    streaks = cv2.resize(field(rng, (side, int(side / rng.choice([1, 12, 40])) + 1), rng.uniform(1.5, 5)), (side, side))
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 180), 1)
    turn[:, 2] -= (side - np.array(half[::-1])) / 2
    texture = cv2.warpAffine(streaks, turn, half[::-1]) + field(rng, half, rng.uniform(20, 150))
    colour = rng.uniform(212, 240) + rng.normal(0, 3, 3) if white else pick(rng, TOPS_BGR) * rng.uniform(0.85, 1.15, 3)
    depth = rng.uniform(0.002, 0.015) if white else rng.uniform(0.02, 0.12)
    top = cv2.merge([cv2.convertScaleAbs(texture, alpha=level * depth, beta=level) for level in colour])
    for _ in range(rng.integers(2, 5) if rng.random() < 0.3 else 0):
        joint = rng.uniform(0, half[::-1]) + np.outer([-side, side], heading(rng.uniform(0, 7)))
        cv2.polylines(top, [fixed(joint)], False, (colour * rng.uniform(0.6, 1.4)).tolist(), 3, cv2.LINE_AA, SHIFT)
    return cv2.resize(top, shape[::-1])


def place_things(rng: Generator, scene: Scene, *, anywhere: bool = False) -> list[Thing]:
    """Fingers and pens. They keep off the play, unless it is meant to be covered."""
    play = shapely.GeometryCollection(
        [shape.outline for shape in scene.shapes] + [blot for shot in scene.shots for blot in (shot.dot, shot.mark)]
    )
    skin, things = np.array(pick(rng, SKINS_BGR)) * rng.uniform(0.85, 1.1), []
    for kind in ["finger"] * 2 * ("fingers" in scene.tags) + ["pen"] * 2 * ("pens-beside" in scene.tags):
        for _ in range(20):
            rim = centre(scene.sheet.exterior.interpolate(rng.random(), normalized=True))
            out = np.arctan2(*(rim - scene.size_mm / 2)[::-1])
            if kind == "finger":
                ends = rim + np.outer([-rng.uniform(0, 50 if anywhere else 18), 90], heading(out + rng.normal(0, 0.3)))
                thing = Thing(shapely.LineString(ends).buffer(rng.uniform(7, 10)), skin)
            else:
                ends = rim + rng.normal(0, 12, 2) + np.outer([-70, 70], heading(out + rng.normal(np.pi / 2, 0.5)))
                thing = Thing(
                    shapely.LineString(ends).buffer(rng.uniform(3.5, 6)),
                    np.array(pick(rng, scene.pens).rgb[::-1]) * 240,
                )
            if anywhere or thing.region.distance(play) > 3:
                things.append(thing)
                break
    if "covered" in scene.tags and scene.shapes:
        tip = centre(pick(rng, scene.shapes).outline)
        things.append(Thing(shapely.LineString([tip, tip + heading(rng.uniform(0, 7)) * 300]).buffer(10), skin))
    return things


def draw_things(rng: Generator, picture: Image, things: list[Thing], to_px: Callable[[Points], Points]) -> None:
    """Lay things over a picture, each with its shadow and a rounded look."""
    for thing in things:
        edge = to_px(shapely.get_coordinates(thing.region.segmentize(5))) + 0.5
        mm = np.sqrt(shapely.Polygon(edge).area / thing.region.area)
        low = np.maximum(edge.min(0) - 12 * mm, 0).astype(int)
        high = np.maximum(edge.max(0) + 12 * mm, 0).astype(int)
        window = picture[low[1] : high[1], low[0] : high[0]]
        if not window.size:
            continue
        body, shadow = (
            cv2.fillPoly(np.zeros(window.shape[:2], np.uint8), [fixed(edge - low + move)], 255, cv2.LINE_AA, SHIFT)
            / np.float32(255)
            for move in (np.zeros(2), rng.normal(0, 2 * mm, 2))
        )
        reach = (int(5 * mm) | 1,) * 2
        shaded = window * (1 - rng.uniform(0.15, 0.45) * cv2.stackBlur(shadow, reach))[..., None]
        rounded = 0.35 + 0.65 * cv2.stackBlur(body, reach) + 0.02 * field(rng, body.shape, 2 * mm)
        window[:] = np.clip(
            shaded + body[..., None] * (rounded[..., None] * thing.bgr.astype(np.float32) - shaded), 0, 255
        )
