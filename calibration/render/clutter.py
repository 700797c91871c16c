"""What else ends up on a played sheet, and counts for nothing."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.annotations import annotate
from calibration.render.crossings import strike_out
from calibration.render.hand import HANDS, WORDS, lettering, wobble, zigzag
from calibration.render.noise import heading, pick, turned
from calibration.render.pens import Ink, Pen, printer
from calibration.render.scene import Scene, TrueShape, centre

CIRCLE = heading(np.linspace(0, 2 * np.pi, 24))


def add_clutter(rng: Generator, scene: Scene) -> None:
    """Everything that the scene's conditions call for."""
    if scene.tags & {"crossed-out", "scribbled-out"}:
        for shape in dict.fromkeys(shot.nearest for shot in scene.shots if shot.hit):
            cross_out(rng, scene, shape)
    if "struck-out" in scene.tags:  # nearly all that fell; the last is often left, since the game is over
        fallen = dict.fromkeys(shot.nearest for shot in scene.shots if shot.hit)
        strike_out(rng, scene, list(fallen)[: len(fallen) - (rng.random() < 0.3)])
    if "textured" in scene.tags:
        _pool(rng, scene)
    for _ in range(rng.integers(2, 6) if "writing" in scene.tags else 0):
        write(rng, scene)
    annotate(rng, scene)
    drawn = len(scene.ink)
    if "ghosts" in scene.tags:
        _print_ghosts(rng, scene)
    if "show-through" in scene.tags:
        _show_through(rng, scene)
    _wear(rng, scene)
    scene.ink[drawn:] = [replace(ink, part="ghost") for ink in scene.ink[drawn:]]


def write(rng: Generator, scene: Scene, letters: str | None = None) -> None:
    """A name or a tally, or some large letters, where there is room."""
    pen, height = pick(rng, scene.pens), rng.uniform(3.5, 9) * (1.45 if letters else 1)
    angle = pick(rng, (0, np.pi, 0, np.pi, np.pi / 2)) + rng.normal(0, 0.07)
    strokes = lettering(letters or pick(rng, WORDS), "futural" if letters else pick(rng, HANDS), height, np.zeros(2), 0)
    if rng.random() < 0.4:
        left, count = np.concatenate(strokes)[:, 0].max() + 4, int(rng.integers(1, 6))
        strokes += [
            np.array([[left + 1.8 * i, -height / 2], [left + 1.8 * i, height / 2]]) for i in range(min(count, 4))
        ]
        strokes += [np.array([[left - 1, height / 3], [left + 7, -height / 3]])] * (count == 5)
    if "textured" in scene.tags and rng.random() < 0.5:  # underlined
        strokes.append(
            np.outer([-0.55, 0.55], [np.ptp(np.concatenate(strokes)[:, 0]), 0]) + np.array([0, 0.8 * height])
        )
    slant = np.array([[rng.uniform(0.75, 1.1), 0], [rng.normal(0, 0.15), 1]])
    strokes = [turned(wobble(rng, stroke @ slant, 0.35), angle) for stroke in strokes]
    for _ in range(20):
        place = rng.uniform(8, scene.size_mm - 8)
        box = shapely.multipoints(np.concatenate(strokes) + place).envelope
        if scene.sheet.contains(box) and all(box.distance(shape.outline) > 1.5 for shape in scene.shapes):
            scene.ink.append(Ink(tuple(stroke + place for stroke in strokes), pen, part="annotation"))
            return


def cross_out(rng: Generator, scene: Scene, shape: TrueShape) -> None:
    """Cross or scribble out one shape."""
    pen = scene.pens[1 - shape.side if rng.random() < 0.8 else shape.side]
    region = shape.outline.convex_hull if shape.lines else shape.outline
    if "scribbled-out" in scene.tags:
        strokes = zigzag(rng, region, rng.uniform(1, 2.2) + pen.width_mm * 0.5, joined=True)
    else:
        reach, angle = np.sqrt(region.area) * rng.uniform(0.5, 0.95), rng.uniform(0, 7)
        arms = (np.outer([-reach, reach], heading(angle + turn)) for turn in (0, rng.uniform(1.2, 1.9)))
        strokes = [wobble(rng, centre(region) + arm + rng.normal(0, 1, (2, 2)), 0.6) for arm in arms]
    scene.ink.append(Ink(tuple(strokes), pen, part="annotation"))
    scene.crossed.append(shape)


def _pool(rng: Generator, scene: Scene) -> None:
    """Wet pens leave a darker bead where they land, lift or rest."""
    share = pick(rng, (0, 0.15, 0.6))
    for ink in [ink for ink in scene.ink if ink.part == "shape" and ink.pen.grain < 0.2]:
        rests = [path[at] for path in ink.paths_mm for at in (0, -1, rng.integers(len(path))) if rng.random() < share]
        beads = tuple(rest + CIRCLE * ink.pen.width_mm * rng.uniform(0.45, 0.8) for rest in rests)
        scene.ink.append(Ink(beads, ink.pen, rng.uniform(0.4, 1), filled=True, soft_mm=0.08, part="shape"))


def _print_ghosts(rng: Generator, scene: Scene) -> None:
    for shape in scene.shapes:
        if rng.random() < 0.6 and "printed" not in scene.tags:
            paths = tuple(scene.crease.mirror(path) for path in shape.ink.paths_mm)
            scene.ink.append(
                Ink(paths, shape.ink.pen, rng.uniform(0.08, 0.25), patchy=rng.uniform(0.5, 1.2), soft_mm=0.1)
            )
    for shot in scene.shots:
        for _ in range(rng.integers(3) if 0 < shot.mark_strength < 1 else 0):
            edge = shapely.get_coordinates(shot.mark) + heading(rng.uniform(0, 7)) * rng.uniform(0.3, 1.4)
            pen = replace(scene.pens[shot.side], grain=0.35)
            scene.ink.append(Ink((edge,), pen, shot.mark_strength * rng.uniform(0.12, 0.42), filled=True, exact=True))


def _show_through(rng: Generator, scene: Scene) -> None:
    for shot in scene.shots:
        pen, place = scene.pens[shot.side], centre(shot.dot) + rng.normal(0, 0.35, 2)
        halo = CIRCLE * (np.sqrt(shot.dot.area / np.pi) + rng.uniform(0.5, 1.7)) + place
        scene.ink.append(Ink((halo,), pen, rng.uniform(0.06, 0.22), filled=True, soft_mm=rng.uniform(0.1, 0.4)))
    for _ in range(rng.integers(6)):
        place, pen = rng.uniform(0, scene.size_mm), pick(rng, scene.pens)
        back = lettering(pick(rng, WORDS), pick(rng, HANDS), rng.uniform(4, 14), place, rng.uniform(0, 7))
        scene.ink.append(Ink(tuple(back), pen, rng.uniform(0.04, 0.14), soft_mm=0.3))


def _wear(rng: Generator, scene: Scene) -> None:
    for _ in range(rng.integers(4, 20) if "smudged" in scene.tags else 0):
        smear = turned(CIRCLE * rng.uniform(1.5, 7, 2), rng.uniform(0, 7)) + rng.uniform(0, scene.size_mm)
        pen = pick(rng, (*scene.pens, printer(0.3, 0), printer(0.3, 0)))
        scene.ink.append(
            Ink((smear,), pen, rng.uniform(0.04, 0.2), filled=True, patchy=0.3, soft_mm=rng.uniform(0.6, 1.6))
        )
    for shot in scene.shots if "smudged" in scene.tags else ():
        if rng.random() < 0.25:
            drag = centre(shot.dot) + np.outer([0, rng.uniform(2, 6)], heading(rng.uniform(0, 7)))
            wide = replace(scene.pens[shot.side], width_mm=np.sqrt(shot.dot.area))
            scene.ink.append(Ink((drag,), wide, rng.uniform(0.06, 0.2), patchy=0.3, soft_mm=0.4))
    if "damaged" in scene.tags:
        for _ in range(rng.integers(2, 9)):
            wrinkle = wobble(rng, rng.uniform(0, scene.size_mm, (2, 2)), 2)
            dent = printer(0.3, rng.uniform(0.3, 1.2))
            scene.ink.append(Ink((wrinkle,), dent, rng.uniform(0.04, 0.16), patchy=0.6, soft_mm=0.3))
        stain = wobble(rng, CIRCLE * rng.uniform(10, 38) + rng.uniform(0, scene.size_mm), 1)
        tea = Pen("brown", (0.7, 0.55, 0.3), rng.uniform(1, 3))
        scene.ink.append(Ink((stain,), tea, rng.uniform(0.15, 0.4), patchy=0.6, soft_mm=0.4))
    specks = rng.uniform(0, scene.size_mm, (rng.integers(30 if "damaged" in scene.tags else 6), 2))
    for speck in specks:
        dust = speck + rng.normal(0, 0.12, (2, 2))
        scene.ink.append(Ink((dust,), printer(0.25, rng.uniform(0.15, 0.35)), rng.uniform(0.2, 0.9)))
