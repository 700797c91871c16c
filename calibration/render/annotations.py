"""Ink about the game that is no part of it: rings, numbers, arrows, boxed names, doodles and colouring."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.drawings import oval
from calibration.render.figures import draw_figure
from calibration.render.hand import HANDS, WORDS, draw_ring, lettering, wobble, zigzag
from calibration.render.materials import real_word
from calibration.render.noise import heading, pick, turned
from calibration.render.pens import COLOURS_RGB, Ink, Pen
from calibration.render.scene import Scene, TrueShape, TrueShot, centre
from referee.common.arrays import Points

CRAYONS_RGB = (*COLOURS_RGB.values(), (1, 0.85, 0.2), (0.35, 0.65, 0.95), (0.4, 0.75, 0.35), (1, 0.6, 0.15))
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
TRIES = 30


def annotate(rng: Generator, scene: Scene) -> None:
    """Every annotation that the scene's conditions call for."""
    tags = scene.tags
    for tag in sorted(tags & {"ringed", "boxed-marks", "numbered", "spent-dots", "arrows"}):
        share, own = pick(rng, (1, 1, 0.5, 0.12)) * (0.3 if tag == "arrows" else 1), rng.random() < 0.75
        size, by_dot = rng.random(), rng.random() < 0.65
        disputed = min(scene.shots, key=lambda shot: abs(shot.margin_mm + 1), default=None)
        for number, shot in enumerate(scene.shots):
            if shot is disputed or rng.random() < share:
                pen = scene.pens[shot.side if own else 1 - shot.side]
                add_note(scene, about_shot(rng, tag, shot, number // 2 + 1, size, by_dot=by_dot), pen)
    for side in (0, 1):
        if "name-boxes" in tags:
            _box_name(rng, scene, side)
        for _ in range(pick(rng, (0, 1, 1, 1, 2)) if "smileys" in tags else 0):
            _doodle(rng, scene, side)
    for _ in range(rng.integers(3, 9) if "real-writing" in tags else 0):
        word, height = real_word(rng), rng.uniform(4, 10)
        corners = turned(SQUARE * [word.shape[1] / word.shape[0], 1] * height / 2, pick(rng, (0, np.pi, np.pi / 2)))
        if (place := _room_for(rng, scene, corners, int(rng.integers(2)))) is not None:
            scene.ink.append(Ink((corners + place,), pick(rng, scene.pens), 1.1, stamp=word, part="annotation"))
    taken = list(dict.fromkeys(shot.nearest for shot in scene.shots if shot.hit))
    for shape in taken if "blasts" in tags else ():
        _blast(rng, scene, shape)
    if tags & {"crayoned", "hatched"}:
        _colour_in(rng, scene)
    for shape in taken if "blacked-out" in tags else ():
        _black_out(rng, scene, shape)


def add_note(scene: Scene, strokes: list[Points], pen: Pen) -> None:
    """Add some strokes that are no part of the play."""
    scene.ink.append(Ink(tuple(strokes), replace(pen, width_mm=min(pen.width_mm, 1.0)), part="annotation"))


def about_shot(rng: Generator, tag: str, shot: TrueShot, number: int, size: float, *, by_dot: bool) -> list[Points]:
    """`size`, from 0 to 1, is the players' habit, and so is writing numbers by the dot and not by the mark."""
    dot, mark, radius = centre(shot.dot), centre(shot.mark), shapely.minimum_bounding_radius(shot.dot)
    way = heading(rng.uniform(0, 7))
    match tag:
        case "ringed" | "boxed-marks":
            reach = (radius + 1.2 + 3.3 * size) * rng.uniform(0.85, 1.15)
            ring = oval(0, 0, 1, rng.uniform(0.8, 1))[:-1] if tag == "ringed" else SQUARE
            ring = turned(ring * reach, rng.uniform(0, 7)) + mark + rng.normal(0, 0.1 * reach, 2)
            return draw_ring(rng, ring, 0.35, gaps=False)[0]
        case "numbered":
            height, beside = 2.5 + 2.5 * size, dot if by_dot else mark
            place = beside + way * (radius + height * rng.uniform(0.6, 1))
            digits = lettering(str(number), "futural", height, place, np.pi * shot.side + rng.normal(0, 0.15))
            return [wobble(rng, stroke, 0.25) for stroke in digits]
        case "spent-dots":
            arms = [way, turned(way, rng.uniform(1.2, 1.9))][: 1 + (size > 0.25)]
            reach = radius + rng.uniform(0.8, 2.5)
            return [wobble(rng, dot + np.outer([-reach, reach], arm) + rng.normal(0, 0.3, 2), 0.3) for arm in arms]
    tip = mark + way * (radius + rng.uniform(0.8, 3))
    if size < 0.3:  # a tick
        return [wobble(rng, tip + way * 3 + np.array([[-1.5, -0.5], [0, 1.5], [3, -3]]) * rng.uniform(0.7, 1.5), 0.3)]
    head = np.array([turned(way, 0.5), (0, 0), turned(way, -0.5)]) * rng.uniform(2, 4) + tip
    return [wobble(rng, tip + np.outer([0, rng.uniform(8, 25)], way), 0.7), wobble(rng, head, 0.3)]


def _room_for(rng: Generator, scene: Scene, points: Points, side: int) -> Points | None:
    """Where a drawing fits on a half, clear of the shapes. People like the corners and the edges."""
    room, reach = (scene.sheet & scene.fold.half(side)).buffer(-3), np.abs(points).max(0) + rng.uniform(4, 12, 2)
    taken = shapely.GeometryCollection([*(shape.outline for shape in scene.shapes), *scene.asides])
    for _ in range(TRIES):
        place = np.clip(scene.size_mm * rng.uniform(-0.6, 1.6, 2), reach, scene.size_mm - reach)
        hull = shapely.MultiPoint(points + place).convex_hull
        if room.contains(hull) and not taken.dwithin(hull, 2.5):
            return np.asarray(place)
    return None


def _set_aside(
    rng: Generator, scene: Scene, side: int, strokes: list[Points], closed: Points, inner: list[Ink]
) -> None:
    """A closed outline that is no shape, with the ink within it."""
    if (place := _room_for(rng, scene, closed, side)) is None:
        return
    add_note(scene, [stroke + place for stroke in strokes], scene.pens[side])
    scene.ink += [replace(ink, paths_mm=tuple(path + place for path in ink.paths_mm)) for ink in inner]
    scene.asides.append(shapely.Polygon(closed + place).buffer(0))


def _box_name(rng: Generator, scene: Scene, side: int) -> None:
    height, angle = rng.uniform(4, 10), pick(rng, (0, np.pi * side, np.pi / 2)) + rng.normal(0, 0.05)
    word = real_word(rng) if "real-writing" in scene.tags else None
    if word is None:
        name = [wobble(rng, s, 0.3) for s in lettering(pick(rng, WORDS), pick(rng, HANDS), height, np.zeros(2), 0)]
    else:
        name = [SQUARE * [word.shape[1] / word.shape[0], 1] * height / 2]
    half = np.abs(np.concatenate(name)).max(0) + rng.uniform(1.5, 6, 2)
    frame = SQUARE * half if rng.random() < 0.75 else oval(0, 0, *half * 1.2)[:-1]
    strokes, closed = draw_ring(rng, turned(frame + rng.normal(0, 1, 2), angle), rng.uniform(0.2, 1), gaps=False)
    written = Ink(tuple(turned(stroke, angle) for stroke in name), scene.pens[side], stamp=word, part="annotation")
    _set_aside(rng, scene, side, strokes, closed, [written])


def _doodle(rng: Generator, scene: Scene, side: int) -> None:
    radius, luck = rng.uniform(4, 11), rng.random()
    angle = pick(rng, (0, np.pi, np.pi / 2)) + rng.normal(0, 0.2)
    kind = "circle" if luck < 0.8 else pick(rng, ("heart", "pentagram", "cloud"))
    figure = draw_figure(rng, kind, radius, angle, printed=False, gaps=False)
    eye, mouth = rng.uniform(0.01, 0.1), oval(0, rng.uniform(0, 0.2), 0.55, rng.uniform(0.35, 0.55))[1:9]
    details = [oval(x, -0.3, pick(rng, (eye, 0.01)), eye) for x in (-0.35, 0.35)]
    details.append(mouth if rng.random() < 0.8 else mouth * [1, -1] + [0, 0.85])
    if luck > 0.65:  # a sun, or nothing more
        details = [np.outer([1.15, 1.6], heading(turn)) for turn in np.arange(0, 6.2, 0.7)] if luck < 0.8 else []
    strokes = figure.strokes_mm + [wobble(rng, turned(detail * radius, angle), 0.2) for detail in details]
    _set_aside(rng, scene, side, strokes, shapely.get_coordinates(figure.outline), [])


def _blast(rng: Generator, scene: Scene, shape: TrueShape) -> None:
    """An explosion over a shape that was hit: rays from its mark, or a jagged line round it."""
    mark = next(centre(shot.mark) for shot in scene.shots if shot.hit and shot.nearest is shape)
    turns = np.linspace(0, 2 * np.pi, 2 * int(rng.integers(5, 12)) + 1) + rng.uniform(0, 7)
    reach = rng.uniform(5, 14) * rng.uniform(0.8, 1.2, len(turns))
    if rng.random() < 0.5:
        mark, reach = centre(shape.outline), reach / 9 * shapely.minimum_bounding_radius(shape.outline)
    if rng.random() < 0.35:
        strokes = [mark + np.outer([rng.uniform(0, 3), far], heading(t)) for t, far in zip(turns, reach, strict=True)]
    else:
        strokes = [mark + heading(turns) * (reach * np.resize([1, rng.uniform(0.4, 0.6)], len(turns)))[:, None]]
    add_note(scene, [wobble(rng, stroke, 0.3) for stroke in strokes], scene.pens[shape.side ^ (rng.random() < 0.7)])


def _colour_in(rng: Generator, scene: Scene) -> None:
    for side in (0, 1):
        crayon = Pen("crayon", pick(rng, CRAYONS_RGB), rng.uniform(1, 2.5), rng.uniform(0.03, 0.35))
        strength, spacing = rng.uniform(0.25, 0.8), rng.random()
        for shape in (shape for shape in scene.shapes if shape.side == side):
            pen = crayon if "crayoned" in scene.tags else replace(shape.ink.pen, width_mm=shape.ink.pen.width_mm * 0.8)
            gap_mm = pen.width_mm * (0.5 + 0.5 * spacing if pen is crayon else 1.8 + 3 * spacing)
            region = shape.outline.buffer(-pen.width_mm / 2 + rng.normal(0, 0.2))
            if not region.is_empty:
                strokes = tuple(zigzag(rng, region, gap_mm, joined=pen is not crayon and spacing > 0.7))
                scene.ink.append(Ink(strokes, pen, strength if pen is crayon else 0.9, patchy=0.1, part="shape"))


def _black_out(rng: Generator, scene: Scene, shape: TrueShape) -> None:
    pen = pick(rng, scene.pens)
    region, solid = shape.outline.buffer(rng.uniform(-0.6, 0.3)), rng.random() < 0.6
    if region.is_empty:
        return
    for _ in range(1 + solid):
        add_note(scene, zigzag(rng, region, min(pen.width_mm, 1) * rng.uniform(0.7, 1.3), joined=False), pen)
    scene.crossed.append(shape)
    scene.shots[:] = [
        replace(shot, mark_strength=0.0) if solid and region.contains(shot.mark) else shot for shot in scene.shots
    ]
