"""Small, busy sheets to learn from, and the answers that go with them."""

from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render import mix
from calibration.render.clutter import WORDS, add_clutter, write
from calibration.render.hand import lettering, wobble
from calibration.render.light import develop, illuminate
from calibration.render.noise import heading, pick
from calibration.render.paint import cover, paint
from calibration.render.pens import Ink, printer
from calibration.render.players import draw_shapes, play
from calibration.render.scene import Scene, centre
from calibration.render.stationery import lay_sheet
from calibration.render.table import Thing, draw_things, table_top
from referee.arrays import Array, Image
from referee.photo import Photo
from referee.sheetmap import project

TABLE_MM = 4  # of table shown round the sheet
# Conditions that are hard to learn, and the chance of each on top of its usual one.
STRESSED = {"crossed-out": 0.1, "scribbled-out": 0.04, "gaps": 0.1, "doodles": 0.08, "odd-shapes": 0.15,
            "punched": 0.12, "ghosts": 0.1, "touching": 0.1, "on-a-mark": 0.1, "no-transfer": 0.15,
            "one-pen": 0.08, "dotted": 0.06,
            "fingers": 0.35, "pens-beside": 0.12, "covered": 0.08}  # fmt: skip


def busy_sheet(rng: Generator, size_mm: tuple[float, float], shapes: int, shots: int, grazing: float) -> Scene:
    """A crowded game under several conditions, with things on it that only look like play."""
    tags = mix(int(rng.integers(2**31)), trouble=1.3) | {
        tag for tag, chance in STRESSED.items() if rng.random() < chance
    }
    scene = lay_sheet(rng, tags - {"void"}, size_mm)
    if rng.random() < 0.15:
        wider = rng.uniform(1.1, 1.5)
        scene.pens = (replace(scene.pens[0], width_mm=scene.pens[0].width_mm * wider), scene.pens[1])
    draw_shapes(rng, scene, shapes, (3, 14) if rng.random() < 0.2 else (12, 48) if rng.random() < 0.2 else (7, 24))
    if scene.shapes:
        play(rng, scene, shots, grazing=grazing, to_the_end=False)
    add_clutter(rng, scene)
    for _ in range(rng.integers(4)):
        write(rng, scene)
    _add_lookalikes(rng, scene)
    return scene


def _add_lookalikes(rng: Generator, scene: Scene) -> None:
    if rng.random() < 0.12:  # a paragraph of print
        height, top, font = (
            rng.uniform(1.6, 4),
            rng.uniform(0, scene.size_mm),
            pick(rng, ("futural", "timesr", "futuram")),
        )
        for row in range(rng.integers(2, 9)):
            words = " ".join(pick(rng, WORDS) for _ in range(6))
            strokes = lettering(words, font, height, top + np.array([0, row * height * 1.9]), 0)
            scene.ink.append(Ink(tuple(strokes), printer(0.12, height * 0.13)))
    if rng.random() < 0.3:  # a title in a heavy face
        height, place = rng.uniform(3, 8), rng.uniform(0, scene.size_mm)
        title = lettering(pick(rng, WORDS), pick(rng, ("futural", "scripts")), height, place, np.pi * rng.integers(2))
        scene.ink.append(Ink(tuple(title), replace(pick(rng, scene.pens), width_mm=height * rng.uniform(0.1, 0.2))))
    for _ in range(rng.integers(3)):  # stray strokes and open curves
        turns = rng.uniform(0, 7) + np.linspace(0, pick(rng, (0.05, 0.05, 1, 2.5)), 12)
        stroke = np.cumsum(heading(turns) * rng.uniform(0.4, 4), 0) + rng.uniform(0, scene.size_mm)
        scene.ink.append(Ink((wobble(rng, stroke),), pick(rng, scene.pens)))
    for shape in scene.shapes:
        luck, blots = rng.random(), (blot for shot in scene.shots for blot in (shot.dot, shot.mark))
        if luck < 0.25 and shape.outline.area < 500 and not any(shape.outline.intersects(blot) for blot in blots):
            body = (shapely.get_coordinates(shape.outline),)  # coloured in
            scene.ink.append(Ink(body, shape.ink.pen, rng.uniform(0.7, 1.1), filled=True, patchy=0.1))
        elif luck > 0.92:  # named or numbered
            label = pick(rng, (*WORDS[:16], *"12345678"))
            height = min(6, np.sqrt(shape.outline.area) / (len(label) + 2))
            scene.ink.append(Ink(tuple(lettering(label, "futural", height, centre(shape.outline), 0)), shape.ink.pen))


def scan(rng: Generator, scene: Scene, px_per_mm: float, things: list[Thing]) -> tuple[Photo, Array]:
    """A photo from straight above, which is quicker than one in perspective, and its map from millimetres."""
    fine = max(6.0, px_per_mm)
    sheet, rim = paint(rng, scene, fine), round(TABLE_MM * fine)
    picture = table_top(rng, (64, 64), white="white-desk" in scene.tags)
    picture = cv2.resize(picture, (sheet.shape[1] + 2 * rim, sheet.shape[0] + 2 * rim))
    picture[rim:-rim, rim:-rim] = sheet
    draw_things(rng, picture, things, lambda points: points * fine + rim - 0.5)
    shrink = px_per_mm / fine
    picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    picture = illuminate(rng, picture, scene.tags, rng.uniform(0, picture.shape[1::-1]), px_per_mm)
    pixels = cv2.imdecode(np.frombuffer(develop(rng, picture, scene.tags, px_per_mm), np.uint8), cv2.IMREAD_COLOR)
    assert pixels is not None
    start = rim * shrink - 0.5
    return Photo(pixels, (pixels.shape[1], pixels.shape[0])), np.array(
        [[px_per_mm, 0, start], [0, px_per_mm, start], [0, 0, 1]]
    )


def askew(rng: Generator, angle: float, px_per_mm: float, middle_mm: Array, side_px: int) -> Array:
    """The map to millimetres from a square picture that is turned, and a little out of true."""
    linear = heading(np.array([angle, angle + np.pi / 2])).T @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) / px_per_mm
    return np.vstack([np.c_[linear, middle_mm - linear @ np.full(2, (side_px - 1) / 2)], [0, 0, 1]])


def mask(regions: list[BaseGeometry], to_mm: Array, side_px: int) -> Image:
    """How much of each pixel of a square picture the regions cover."""
    picture, to_px = np.zeros((side_px, side_px), np.uint8), np.linalg.inv(to_mm)
    for region in regions:
        moved = shapely.transform(region, lambda points: project(to_px, points) + 0.5)
        x0, y0, x1, y1 = np.clip(np.nan_to_num(moved.bounds) + np.array([-1, -1, 2, 2]), 0, side_px).astype(int)
        if (window := picture[y0:y1, x0:x1]).size:
            # `cover` sets its fineness in millimetres; calling a pixel a sixth of one makes it 5 samples a pixel.
            window[:] = cv2.add(
                window, cover(shapely.transform(moved, lambda points: points / 6), np.array([x0, y0]), window.shape, 6)
            )
    return picture
