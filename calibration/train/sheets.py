"""Small, busy sheets to learn from, and the means to cut examples from them."""

from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render import children_mix, folk_mix
from calibration.render.clutter import add_clutter, write
from calibration.render.crossings import strike_out
from calibration.render.hand import WORDS, lettering, wobble
from calibration.render.light import develop, illuminate
from calibration.render.noise import heading, pick
from calibration.render.paint import cover, paint
from calibration.render.pens import Ink, printer
from calibration.render.players import draw_shapes, play
from calibration.render.scene import Scene, centre
from calibration.render.stationery import lay_sheet
from calibration.render.table import Thing, draw_things, table_top
from referee.common.arrays import Array, Image
from referee.photo import Photo
from referee.photo.sheetmap import project

TABLE_MM = 4  # of table shown round the sheet
# Conditions that are hard to learn, and the chance of each on top of its usual one.
STRESSED = {"roving": 0.85, "gaps": 0.2, "doodles": 0.04, "odd-shapes": 0.15, "punched": 0.04, "ghosts": 0.1,
            "touching": 0.08, "on-a-mark": 0.12, "no-transfer": 0.08, "re-inked": 0.01, "fingers": 0.08,
            "pens-beside": 0.04, "covered": 0.03, "heaped": 0.3, "wide-x-dots": 0.02, "glyph-dots": 0.02,
            "boxed-marks": 0.03, "smileys": 0.1, "barely": 0.04, "squared": 0.05, "show-through": 0.1,
            "name-boxes": 0.3}  # fmt: skip
# The habits of children, and the chance of each on a sheet that is not theirs.
BORROWED = {"struck-out": 0.15, "textured": 0.35, "real-pens": 0.2, "streaked": 0.2, "hasty": 0.5, "shared-pen": 0.06}
# On so busy a sheet, several of these together leave nothing that could be read.
CLUTTER = {"ringed", "boxed-marks", "numbered", "spent-dots", "hatched", "blacked-out", "blasts", "scribbled-out",
           "crossed-out", "struck-out"}  # fmt: skip
SIZE_MM = (166, 174)
SPARSE = 0.2  # the share of sheets with a few large shapes and much bare paper
SHARES = (0.48, 0.38, 0.14)  # of sheets: children's, with people's habits, and with none
FIGURE_SHARES = (0.66, 0.26, 0.08)  # the same, of the sheets that teach figures alone
RINGED = 0.14  # the share of those with rings round their marks, which pass for a part of a figure in the same pen
LETTERS = "AABBCDDEGHIJKLMNOOOPQRSTUVWYZabdegopq0689"


def _conditions(rng: Generator, *, for_figures: bool) -> frozenset[str]:
    shares = FIGURE_SHARES if for_figures else SHARES
    kind, seed = rng.choice(len(shares), p=shares), int(rng.integers(2**31))
    if kind:
        tags = folk_mix(seed, habit=1.2 * (kind == 1), trouble=0.6 if kind == 1 else 1.3, real=kind == 1)
        tags |= {tag for tag, chance in BORROWED.items() if rng.random() < chance}
    else:
        tags = children_mix(seed, trouble=0.5, real=True) | folk_mix(seed, habit=0.15, trouble=0)
        tags -= {"printed", "one-pen"} | ({"army"} if rng.random() < 0.7 else set())  # more kinds of figure to a sheet
    tags |= {tag for tag, chance in STRESSED.items() if rng.random() < chance}
    if for_figures and rng.random() < RINGED:
        tags = tags - CLUTTER | {"ringed", pick(rng, ("shared-pen", "shared-pen", "roving"))}
    return tags - set(rng.permutation(sorted(tags & CLUTTER))[1 + (rng.random() < 0.15 and "blasts" not in tags) :])


def busy_sheet(rng: Generator, *, for_figures: bool = False) -> Scene:
    """A crowded game under several conditions, with things on it that only look like play."""
    tags = _conditions(rng, for_figures=for_figures)
    scene = lay_sheet(rng, tags, SIZE_MM)
    shapes = int(rng.integers(*((8, 13) if "hasty" in tags else (4, 10))))
    shots = int(rng.integers(*(14, 30) if tags & {"ringed", "boxed-marks", "big-dots"} else (24, 48)))
    if rng.random() < 0.1:
        wider = rng.uniform(1.1, 1.5)
        scene.pens = (replace(scene.pens[0], width_mm=scene.pens[0].width_mm * wider), scene.pens[1])
    radii_mm = (3, 14) if rng.random() < 0.2 else (12, 55) if rng.random() < 0.15 else (7, 24)
    if for_figures:  # shots are slow to render
        shapes, shots = shapes + 2, shots // 2
    if rng.random() < SPARSE / (1 + for_figures):
        shapes, shots, radii_mm = int(rng.integers(2, 5)), shots // 2, (14, 45)
    draw_shapes(rng, scene, shapes, radii_mm)
    if scene.shapes:
        play(rng, scene, shots, grazing=0.42, to_the_end=False)
    add_clutter(rng, scene)
    if "struck-out" in tags:  # or a mark would be the only sign of a cross
        spared = [shape for shape in scene.shapes if shape not in scene.crossed and rng.random() < 0.55]
        strike_out(rng, scene, spared, loosely=True)
    for _ in range(rng.integers(3)):
        write(rng, scene, "".join(rng.choice(list(LETTERS), rng.integers(2, 6))) if rng.random() < 0.5 else None)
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
    if rng.random() < 0.2:  # a title in a heavy face
        height, place = rng.uniform(3, 8), rng.uniform(0, scene.size_mm)
        title = lettering(pick(rng, WORDS), pick(rng, ("futural", "scripts")), height, place, np.pi * rng.integers(2))
        heavy = replace(pick(rng, scene.pens), width_mm=height * rng.uniform(0.1, 0.2))
        scene.ink.append(Ink(tuple(title), heavy, part="annotation"))
    for _ in range(rng.integers(3)):  # stray strokes and open curves
        turns = rng.uniform(0, 7) + np.linspace(0, pick(rng, (0.05, 0.05, 1, 2.5)), 12)
        stroke = np.cumsum(heading(turns) * rng.uniform(0.4, 4), 0) + rng.uniform(0, scene.size_mm)
        scene.ink.append(Ink((wobble(rng, stroke),), pick(rng, scene.pens), part="annotation"))
    for shape in scene.shapes:
        luck, blots = rng.random(), (blot for shot in scene.shots for blot in (shot.dot, shot.mark))
        if luck < 0.2 and 75 < shape.outline.area < 500 and not any(shape.outline.intersects(blot) for blot in blots):
            body = (shapely.get_coordinates(shape.outline),)  # coloured in
            scene.ink.append(Ink(body, shape.ink.pen, rng.uniform(0.7, 1.1), filled=True, patchy=0.1, part="shape"))
        elif luck > 0.95:  # named or numbered
            label = pick(rng, (*WORDS[:16], *"12345678"))
            height = min(6, np.sqrt(shape.outline.area) / (len(label) + 2))
            strokes = lettering(label, "futural", height, centre(shape.outline), 0)
            scene.ink.append(Ink(tuple(strokes), shape.ink.pen, part="annotation"))


def scan(rng: Generator, scene: Scene, px_per_mm: float, things: list[Thing]) -> tuple[Photo, Array]:
    """A photo from straight above, which is quicker than one in perspective, and its map from millimetres."""
    fine = max(6.0, px_per_mm)
    sheet, rim = paint(rng, scene, fine), round(TABLE_MM * fine)
    picture = table_top(rng, (64, 64), white="white-desk" in scene.tags)
    picture = cv2.resize(picture, (sheet.shape[1] + 2 * rim, sheet.shape[0] + 2 * rim))
    shaded = np.zeros(sheet.shape[:2], np.uint8)  # one half leans away from the light
    half = shapely.get_coordinates(scene.crease.half(int(rng.integers(2))) & scene.sheet)
    cv2.fillPoly(shaded, [(half * fine).astype(np.int32)], 1)
    picture[rim:-rim, rim:-rim] = cv2.copyTo(
        cv2.convertScaleAbs(sheet, alpha=1 - 0.2 * rng.random() ** 2), shaded, sheet
    )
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


def askew(rng: Generator, angle: float, px_per_mm: float, middle_mm: Array, shape: tuple[int, int]) -> Array:
    """The map to millimetres from a picture that is turned, and a little out of true."""
    linear = heading(np.array([angle, angle + np.pi / 2])).T @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) / px_per_mm
    return np.vstack([np.c_[linear, middle_mm - linear @ (np.array(shape[::-1]) - 1) / 2], [0, 0, 1]])


def mask(regions: list[BaseGeometry], to_mm: Array, shape: tuple[int, int]) -> Image:
    """How much of each pixel of a picture the regions cover."""
    picture, to_px = np.zeros(shape, np.uint8), np.linalg.inv(to_mm)
    for region in regions:
        moved = shapely.transform(region, lambda points: project(to_px, points) + 0.5)
        x0, y0, x1, y1 = np.clip(np.nan_to_num(moved.bounds) + np.array([-1, -1, 2, 2]), 0, shape[::-1] * 2).astype(int)
        if (window := picture[y0:y1, x0:x1]).size:
            # `cover` sets its fineness in millimetres; calling a pixel a sixth of one makes it 5 samples a pixel.
            window[:] = cv2.add(
                window, cover(shapely.transform(moved, lambda points: points / 6), np.array([x0, y0]), window.shape, 6)
            )
    return picture
