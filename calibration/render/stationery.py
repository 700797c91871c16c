"""The sheet before play: its size, what is printed on it, its fold and its shaded zones."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.hand import WORDS, lettering, wobble, zigzag
from calibration.render.noise import heading, pick
from calibration.render.pens import Ink, Pen, players_pens, printer
from calibration.render.scene import Line, Scene
from referee.common.arrays import Points
from referee.game.paper import A4_MM, LETTER_MM

PAPERS_MM = {"a4": A4_MM, "letter": LETTER_MM}
BINDING_MM = 9  # a spiral binding reaches this far to either side of the fold
OFFICIAL_MARGINS_MM = (15.24, 30.48, 15.24, 21.59)


def lay_sheet(rng: Generator, tags: frozenset[str], size_mm: tuple[float, float] | None = None) -> Scene:
    """A sheet that is ready for its shapes."""
    paper = "letter" if "official" in tags else pick(rng, list(PAPERS_MM))
    size = np.array(size_mm or PAPERS_MM[paper])
    left, top, right, bottom = OFFICIAL_MARGINS_MM if "official" in tags else (0, 0, 0, 0)
    area = shapely.box(left, top, size[0] - right, size[1] - bottom)
    angle = np.pi / 2 if "lengthwise" in tags else 0.0
    if tags & {"official", "tilted-fold"}:
        angle = np.radians(rng.uniform(4, 86)) * rng.choice([-1, 1])
    fold = Line(np.array(area.centroid.coords[0]), angle)
    slip = 4.0 if "crease-off" in tags else 1.0
    crease = Line(fold.through_mm + fold.normal * rng.normal(0, 0.35) * slip, angle + rng.normal(0, 0.003) * slip)
    rules = "foldshot-digital" if "foldshot-digital" in tags else "foldshot" if "one-pen" in tags else "fold-to-fire"
    scene = Scene(
        tags, rules, paper, size, area, crease if "crease-only" in tags else fold, crease, players_pens(rng, tags)
    )
    _rule_paper(rng, scene)
    dent = printer(0.3, rng.uniform(0.3, 0.7))
    scene.ink.append(Ink((crease.across(scene.sheet),), dent, rng.uniform(0.05, 0.25), patchy=0.2, soft_mm=0.15))
    if "official" in tags:
        _print_official(rng, scene)
    elif "spiral" in tags:
        _bind(rng, scene, scene.fold.across(scene.sheet))
    else:
        _draw_fold(rng, scene)
    return scene


def _rule_paper(rng: Generator, scene: Scene) -> None:
    width, height = scene.size_mm
    tint = pick(rng, ((0.45, 0.62, 0.85), (0.55, 0.57, 0.62), (0.45, 0.7, 0.72), (0.55, 0.55, 0.8)))
    pen, strength = Pen("blue", tint, rng.uniform(0.15, 0.3)), rng.uniform(0.35, 1.3)
    if "dark-ruling" in scene.tags:
        pen, strength = printer(rng.uniform(0.15, 0.5), rng.uniform(0.15, 0.3)), rng.uniform(0.6, 1)
    gap = pick(rng, (6.35, 7.1, 8.0, 8.7) if "ruled" in scene.tags else (4.0, 5.0, 5.0, 6.35))
    rows, columns = (np.arange(rng.uniform(0, gap), end, gap) for end in (height, width))
    if scene.tags & {"ruled", "squared"}:
        scene.ink.append(Ink(tuple(np.array([[0, y], [width, y]]) for y in rows), pen, strength))
    if "squared" in scene.tags:
        scene.ink.append(Ink(tuple(np.array([[x, 0], [x, height]]) for x in columns), pen, strength))
    if "ruled" in scene.tags and rng.random() < 0.7:
        margins = rng.uniform(20, 33) + np.arange(rng.integers(1, 3)) * 1.3
        red = Pen("red", (0.9, 0.45, 0.5), 0.3)
        scene.ink.append(Ink(tuple(np.array([[x, 0], [x, height]]) for x in margins), red, strength))
    if "dotted" in scene.tags:
        specks = tuple(np.array([[x, y], [x + 0.1, y]]) for x in columns for y in rows)
        scene.ink.append(Ink(specks, printer(0.55, 0.45), strength))
    if "dot-grid" in scene.tags:
        specks = tuple(np.array([[x, y], [x + 0.02, y]]) for x in columns for y in rows)
        scene.ink.append(Ink(specks, printer(rng.uniform(0.05, 0.5), rng.uniform(0.45, 1.2))))
    for slope in (-0.577, 0.577) if "isometric" in scene.tags else ():
        starts = np.arange(-width, height + width, gap * 1.5)
        scene.ink.append(Ink(tuple(np.array([[0, y], [width, y + slope * width]]) for y in starts), pen, strength))
    if "scrap" in scene.tags:
        _print_back(rng, scene)
    if "punched" in scene.tags:
        table = Pen("table", tuple(rng.uniform(0.1, 0.7) * rng.uniform(0.8, 1.2, 3)), 0)
        hole = heading(np.linspace(0, 2 * np.pi, 30)) * rng.uniform(2.7, 3.8)
        for share in pick(rng, ([0.365, 0.635], [0.11, 0.5, 0.89], [0.1, 0.365, 0.635, 0.9])):
            scene.ink.append(Ink((hole + np.array([11, share * height]),), table, filled=True, opaque=True))


def _print_back(rng: Generator, scene: Scene) -> None:
    """A page of text on the back, which shows through."""
    height, font, flip = rng.uniform(2, 5), pick(rng, ("futural", "timesr")), pick(rng, ([1, -1], [-1, 1]))
    line = lettering(" ".join(pick(rng, WORDS) for _ in range(int(40 / height))), font, height, np.zeros(2), 0)
    rows = np.arange(rng.uniform(10, 30), scene.size_mm[1] - 10, height * rng.uniform(1.8, 2.6))
    places = np.c_[scene.size_mm[0] / 2 + rng.normal(0, 12, len(rows)), rows]
    strokes = tuple(stroke * flip + place for place in places for stroke in line)
    scene.ink.append(Ink(strokes, printer(0.15, height * 0.16), rng.uniform(0.04, 0.17), soft_mm=0.15, part="ghost"))


def _bind(rng: Generator, scene: Scene, ends: Points) -> None:
    """A spiral binding: two rows of holes, and the wire between them."""
    length = float(np.hypot(*(ends[1] - ends[0])))
    way, pitch, reach = (ends[1] - ends[0]) / length, rng.uniform(5, 9), rng.uniform(3, BINDING_MM - 2.5)
    hole = heading(np.linspace(0, 2 * np.pi, pick(rng, (5, 17))) + np.pi / 4) * rng.uniform(1, min(2.3, pitch / 3))
    span = scene.fold.normal * reach + way * rng.uniform(0, 1.2)
    wires = tuple(ends[0] + way * at + np.outer([-1, 1], span) for at in np.arange(4, length - 3, pitch))
    table, wire = printer(rng.uniform(0.05, 0.4), 0), printer(rng.uniform(0.05, 0.6), rng.uniform(0.6, 1.4))
    scene.ink.append(Ink(tuple(end + hole for pair in wires for end in pair), table, filled=True, opaque=True))
    scene.ink += [Ink(wires, wire), Ink((ends,), printer(0.15, rng.uniform(0.3, 2)), rng.uniform(0.3, 1))]


def _zones(scene: Scene) -> list[BaseGeometry]:
    if not scene.tags & {"official", "tilted-fold"}:
        return []
    return [zone for zone in shapely.get_parts(scene.area - scene.playable) if zone.area > 20]


def _dashes(ends: Points, on_mm: float, off_mm: float) -> tuple[Points, ...]:
    length = float(np.hypot(*(ends[1] - ends[0])))
    way = (ends[1] - ends[0]) / length
    return tuple(ends[0] + np.outer([at, at + on_mm], way) for at in np.arange(0, length - on_mm, on_mm + off_mm))


def _draw_fold(rng: Generator, scene: Scene) -> None:
    printed = "printed" in scene.tags
    pen = printer(0.1, rng.uniform(0.3, 0.7)) if printed else pick(rng, scene.pens)
    ends = scene.fold.across(scene.sheet.buffer(-rng.uniform(1, 8)))
    if "crease-only" not in scene.tags:
        line = (ends if printed else wobble(rng, ends, rng.uniform(0, 1.2)),)
        scene.ink.append(
            Ink(_dashes(ends, rng.uniform(2, 7), rng.uniform(1.5, 4)) if rng.random() < 0.1 else line, pen)
        )
    thin, gap, joined = (
        replace(pen, width_mm=pen.width_mm * rng.uniform(0.5, 1)),
        rng.uniform(2, 6),
        rng.random() < 0.25,
    )
    for zone in _zones(scene):
        edge = shapely.line_merge(zone.boundary - scene.sheet.boundary.buffer(0.5))
        paths = [shapely.get_coordinates(part) for part in shapely.get_parts(edge) if part.length > 1]
        scene.ink.append(Ink(tuple(paths + zigzag(rng, zone, gap, joined=joined and not printed)), thin))
    if printed:
        for side, y in enumerate((10, scene.size_mm[1] - 10)):
            place = np.array([rng.uniform(0.3, 0.7) * scene.size_mm[0], y])
            words = lettering(f"PLAYER {2 - side}", "futural", rng.uniform(3, 6), place, np.pi * (1 - side))
            scene.ink.append(Ink(tuple(words), pen))


def _print_official(rng: Generator, scene: Scene) -> None:
    black, grey = printer(rng.uniform(0.06, 0.2), 0.49), printer(rng.uniform(0.45, 0.7), 0.25)
    middle, (x0, y0, x1, y1) = scene.fold.through_mm, scene.area.bounds
    ring = heading(np.linspace(0, 2 * np.pi, 20)) * rng.uniform(0.6, 0.9) + middle
    dashes = _dashes(scene.fold.across(scene.area), 2.47, 1.76)
    scene.ink.append(Ink((shapely.get_coordinates(scene.area), ring, *dashes), black))
    logo = lettering(
        "FOLD TO FIRE", pick(rng, ("futural", "futuram")), rng.uniform(4, 7), np.array([middle[0], y0 - 15]), 0
    )
    scene.ink.append(Ink(tuple(logo), replace(black, width_mm=rng.uniform(0.6, 1.3))))
    footer = lettering(
        "One sheet, two pens, no ruler", "futural", 2.5, np.array([middle[0], y1 + rng.uniform(3, 9)]), 0
    )
    scene.ink.append(Ink(tuple(footer), replace(black, width_mm=0.35)))
    gap, arm = rng.uniform(5, 9), rng.uniform(0.6, 1.1)
    grid = np.stack(np.meshgrid(np.arange(x0 + 3, x1, gap), np.arange(y0 + 3, y1, gap)), -1).reshape(-1, 2)
    for zone in _zones(scene):
        spots = grid[shapely.contains_xy(zone, grid[:, 0], grid[:, 1])]
        crosses = [spot + arm * np.array([[-1, -tilt], [1, tilt]]) for spot in spots for tilt in (-1, 1)]
        scene.ink.append(Ink((shapely.get_coordinates(zone), *crosses), grey))
    label = printer(rng.uniform(0.35, 0.65), rng.uniform(0.3, 0.6))
    for side in (0, 1):
        place = middle + scene.fold.normal * (2 * side - 1) * rng.uniform(0.2, 0.45) * (x1 - x0)
        words = lettering(f"PLAYER {side + 1}", "futural", rng.uniform(2, 4), place, np.pi * rng.integers(2))
        scene.ink.append(Ink(tuple(words), label))
