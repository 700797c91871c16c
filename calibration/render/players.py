"""Two simulated players: they draw their shapes, then fire at each other's."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import shapely
import shapely.affinity
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render import dots
from calibration.render.drawings import DESIGNS
from calibration.render.figures import COMMON, DOODLES, ODD, Figure, draw_design, draw_figure
from calibration.render.noise import heading, pick, turned, wave
from calibration.render.pens import Ink, Pen, make_pen, printer
from calibration.render.scene import Scene, TrueShape, TrueShot, centre, true_margin
from calibration.render.sketches import choose_sketch, draw_sketch
from calibration.render.stationery import BINDING_MM
from referee.common.arrays import Points

Model: TypeAlias = Callable[[float, float], Figure | None]  # draws a figure, at a share of its size and an angle

AROUND = np.linspace(0, 2 * np.pi, 40, endpoint=False)
FLEET = ("tanks", "boats", "planes", "contraptions", "stick-men")
SKETCHED = frozenset({"sketches", "other-sketches"})
TRIES = 60  # at finding room for a shape or a dot


def point_in(rng: Generator, region: BaseGeometry) -> Points:
    """A random point of a region."""
    points = rng.uniform(region.bounds[:2], region.bounds[2:], (TRIES, 2))
    return np.asarray(points[np.argmax(shapely.contains_xy(region, points[:, 0], points[:, 1]))])


def draw_shapes(rng: Generator, scene: Scene, count: int, radii_mm: tuple[float, float] = (7, 24)) -> None:
    """The same set of up to `count` shapes on each half."""
    tags, printed = scene.tags, "printed" in scene.tags
    kinds = COMMON + (ODD * 2 if "odd-shapes" in tags else DOODLES * 2 + ODD if "doodles" in tags else ())
    pens = scene.pens
    if printed:
        pens = (printer(rng.uniform(0.06, 0.25), rng.uniform(0.3, 0.8)),) * 2
    elif "third-pen" in tags:
        pens = (make_pen(rng, pick(rng, ("black", "pencil", "blue"))),) * 2
    rooms: list[BaseGeometry] = [(scene.playable & scene.fold.half(side)).buffer(-4) for side in (0, 1)]
    if "punched" in tags:
        rooms = [room - shapely.box(0, 0, 17, 999) for room in rooms]
    if "spiral" in tags:
        rooms = [room - shapely.LineString(scene.fold.across(scene.sheet)).buffer(BINDING_MM + 3) for room in rooms]
    alike = (pick(rng, kinds), rng.uniform(8, 13)) if scene.rules != "fold-to-fire" else None
    designs = [] if printed else sorted((DESIGNS.keys() | SKETCHED) & tags or (FLEET if "fleet" in tags else ()))
    radii_mm = (3, 7) if "small-shapes" in tags else radii_mm
    army = _army(rng, tags, designs) if designs and "army" in tags else None
    for _ in range(count):
        kind, radius = alike or (pick(rng, kinds), float(np.exp(rng.uniform(*np.log(radii_mm)))))
        radius = max(radius, 3.2 if kind == "circle" else 5 if kind in COMMON else 9)
        pair, models = [], army or ([_model(rng, tags, pick(rng, designs))] * 2 if designs else None)
        for side in (0, 1):
            angle = rng.normal(0, 0.08) if alike else rng.uniform(0, 7)
            gaps = "gaps" in tags and rng.random() < 0.7
            size = rng.uniform(0.93, 1.07)
            if models:
                figure = models[side](size, pick(rng, (angle, np.pi * side + rng.normal(0, 0.2))))
            else:
                figure = draw_figure(rng, kind, radius * size, angle, printed=printed, gaps=gaps)
            if figure and (shape := _placed(rng, scene, figure, side, pens[side], rooms[side])):
                pair.append(shape)
        if len(pair) == 2:
            scene.shapes += pair
            scene.ink += [shape.ink for shape in pair]


def _model(rng: Generator, tags: frozenset[str], kind: str, radius_mm: float | None = None) -> Model:
    """What a player has in mind, which can be drawn again and again."""
    if kind in SKETCHED:
        radius = radius_mm or rng.uniform(9, 21)
        strokes = choose_sketch(rng, radius, unseen=kind != "sketches")
        return lambda size, angle: draw_sketch(rng, strokes, radius * size, angle)
    design, radius = DESIGNS[kind](rng), radius_mm or rng.uniform(9, 21)
    return lambda size, angle: draw_design(rng, kind, design, radius * size, angle, hasty="hasty" in tags)


def _army(rng: Generator, tags: frozenset[str], designs: list[str]) -> list[Model]:
    """One kind of figure for the whole game, which each player draws in their own way and all one way up."""
    kind, radius_mm, upright = pick(rng, designs), rng.uniform(7.5, 18), np.pi / 2 * rng.integers(4)

    def standing(model: Model, angle: float) -> Model:
        return lambda size, _: model(size * rng.uniform(0.92, 1.08), angle + rng.normal(0, 0.1))

    models = (_model(rng, tags, kind, radius_mm * rng.uniform(0.88, 1.12)) for _ in range(2))
    return [standing(model, upright + np.pi * rng.integers(2)) for model in models]


def _placed(rng: Generator, scene: Scene, figure: Figure, side: int, pen: Pen, room: BaseGeometry) -> TrueShape | None:
    """A figure at some free place in a room, if one is found."""
    for _ in range(TRIES):
        place = point_in(rng, room)
        outline = shapely.affinity.translate(figure.outline, place[0], place[1])
        others = [other.outline for other in scene.shapes]
        if room.contains(outline) and not shapely.dwithin(outline, others, pen.width_mm + 1.2).any():
            pen = replace(pen, width_mm=pen.width_mm * rng.uniform(0.9, 1.1))
            strokes = tuple(stroke + place for stroke in figure.strokes_mm)
            ink = Ink(strokes, pen, exact=True, patchy=min(pen.grain * 0.6, 0.2), part="shape")
            lines = shapely.affinity.translate(figure.lines, place[0], place[1]) if figure.lines else None
            return TrueShape(side, figure.kind, outline, ink, lines, figure.stick)
    return None


def play(rng: Generator, scene: Scene, most_shots: int, *, grazing: float = 0.2, to_the_end: bool = True) -> None:
    """Take turns. `grazing` is the share of shots aimed at an outline, so that close calls are common."""
    first, aim_mm = int(rng.integers(2)), rng.uniform(5, 11)
    span = (0.55, 0.8) if "tiny-dots" in scene.tags else (1.6, 1.9) if "bold-dots" in scene.tags else (0.85, 1.6)
    span = (2.1, 3.3) if "big-dots" in scene.tags else (0.45, 0.6) if "pen-tip" in scene.tags else span
    aim_mm *= 2 if "poor-aim" in scene.tags else 1
    radii_mm = np.full(2, rng.uniform(*span)) * rng.uniform(0.9, 1.1, 2)
    for turn in range(most_shots):
        side = (first + turn) % 2
        over = not (scene.standing(0) and scene.standing(1))
        if over and to_the_end and (scene.rules == "fold-to-fire" or side == first):
            return
        if "nearly-over" in scene.tags and turn and min(len(scene.standing(0)), len(scene.standing(1))) == 1:
            return
        for _ in range(TRIES):
            radius = radii_mm[side] * rng.uniform(0.75, 1.25)
            spot, void = aim(rng, scene, side, aim_mm, grazing)
            if has_room(scene, side, spot, radius, void=void):
                fire(rng, scene, side, spot, radius, void=void)
                break


def aim(rng: Generator, scene: Scene, side: int, aim_mm: float, grazing: float) -> tuple[Points, bool]:
    """Where a player would put the next dot, and whether that is in a no-play zone."""
    tags, luck = scene.tags, rng.random()
    zones = (scene.area - scene.playable.buffer(6)) & scene.fold.half(side)
    if "void" in tags and luck < 0.15 and zones.area > 100:
        return point_in(rng, zones), True
    own = [centre(shot.dot) for shot in scene.shots if shot.side == side]
    theirs = [centre(shot.mark) for shot in scene.shots if shot.side != side]
    if luck < 0.3 and (beside := own if "touching" in tags else theirs if "on-a-mark" in tags else []):
        return pick(rng, beside) + heading(rng.uniform(0, 7)) * rng.uniform(0.8, 3.2), False
    if luck > 0.6 and own and "heaped" in tags:
        last = next(shot.dot for shot in reversed(scene.shots) if shot.side == side)
        return centre(last) + heading(rng.uniform(0, 7)) * np.sqrt(last.area) * rng.uniform(0.8, 1.4), False
    if luck > 0.8 and "near-fold" in tags:
        along = heading(scene.crease.angle) * rng.uniform(-0.4, 0.4) * scene.size_mm[0]
        return scene.crease.through_mm + along + scene.crease.normal * (2 * side - 1) * rng.uniform(2, 6), False
    shapes = [shape for shape in scene.shapes if shape.side != side]
    target = pick(rng, shapes if "roving" in tags else scene.standing(1 - side)[:2] or shapes)
    if rng.random() < grazing:
        edge = target.outline.exterior.interpolate(rng.random(), normalized=True)
        return scene.crease.mirror(centre(edge) + rng.normal(0, 1.3, 2)), False
    return scene.crease.mirror(centre(target.outline) + rng.normal(0, aim_mm, 2)), False


def has_room(scene: Scene, side: int, spot: Points, radius_mm: float, *, void: bool) -> bool:
    """Whether a dot fits here, on this half and clear of the other blots."""
    allowed = (scene.area - scene.playable if void else scene.playable).buffer(-radius_mm - 2)
    if not allowed.contains(shapely.Point(spot)) or scene.crease.offset(spot) * (2 * side - 1) < radius_mm + 1:
        return False
    if "punched" in scene.tags and min(spot[0], scene.crease.mirror(spot)[0]) < 18:
        return False
    if "spiral" in scene.tags and abs(scene.fold.offset(spot)) < BINDING_MM + radius_mm:
        return False
    for shot in scene.shots:
        blot = shot.dot if shot.side == side else shot.mark
        reach = radius_mm + np.sqrt(blot.area / np.pi)
        may_touch = bool(scene.tags & ({"touching", "heaped"} if shot.side == side else {"on-a-mark"}))
        if np.hypot(*(centre(blot) - spot)) < reach * (1.1 if not may_touch else 0.8 if shot.side == side else 0.55):
            return False
    return True


def _ragged(rng: Generator, size: float) -> Points:
    ripple = sum(rng.normal(0, size / np.sqrt(k)) * np.sin(k * AROUND + rng.uniform(0, 7)) for k in range(3, 11))
    return np.asarray(1 + ripple)[:, None]


def fire(rng: Generator, scene: Scene, side: int, spot: Points, radius_mm: float, *, void: bool) -> None:
    """Add a shot to the scene: the dot's ink, then the mark's if it transfers."""
    if not scene.tags & dots.FAMILIES:
        _fire_round(rng, scene, side, spot, radius_mm, void=void)
        return
    pen, style = scene.pens[side], dots.choose_style(rng, scene.tags)
    dot = dots.ink_dot(rng, style, pen, spot, radius_mm)
    strength = _transfer(rng, scene, side, void=void)
    mark = dots.print_mark(rng, scene.tags, style, dot, scene.crease, pen, strength)
    scene.ink += [*(replace(ink, part="shot") for ink in dot.ink), *mark.ink]
    margin, nearest = _aimed_at(scene, side, mark.inked.segmentize(0.3))
    scene.shots.append(TrueShot(side, dot.edge, mark.edge, strength, nearest, margin, void))


def _transfer(rng: Generator, scene: Scene, side: int, *, void: bool) -> float:
    """The strength of a mark, which is 0 if it does not print."""
    strength = min(0.85, scene.pens[side].transfer * rng.uniform(0.7, 1.3))
    return 0.0 if void or ("no-transfer" in scene.tags and rng.random() < 0.35) else strength


def _aimed_at(scene: Scene, side: int, mark: BaseGeometry) -> tuple[float, TrueShape]:
    """A mark's margin, and the shape that it is measured to."""
    targets = sorted((shape for shape in scene.shapes if shape.side != side), key=lambda s: s.outline.distance(mark))
    return max(((true_margin(mark, shape, scene.rules), shape) for shape in targets[:2]), key=lambda pair: pair[0])


def _fire_round(rng: Generator, scene: Scene, side: int, spot: Points, radius_mm: float, *, void: bool) -> None:
    """A solid round dot, whose mark prints whole."""
    tags, pen, squash, inked = scene.tags, scene.pens[side], rng.uniform(1, 1.18), len(scene.ink)
    scribbled = "scribbled-dots" in tags
    rim = turned(heading(AROUND) * [squash, 1 / squash], rng.uniform(0, 7)) * radius_mm
    rim *= _ragged(rng, 0.07 if scribbled else rng.uniform(0, 0.025))
    landing = scene.crease.mirror(spot) + rng.normal(0, 0.12, 2)
    mirrored = scene.crease.mirror(rim + spot) - scene.crease.mirror(spot)
    edge = mirrored * rng.uniform(0.72, 1.02) * _ragged(rng, rng.uniform(0.02, 0.09)) + landing
    strength = _transfer(rng, scene, side, void=void)
    scene.ink.append(Ink((rim + spot,), pen, rng.uniform(0.55, 0.8) if scribbled else 1.0, filled=True, exact=True))
    if scribbled:
        turns = np.linspace(0, rng.uniform(12, 25), 80)
        spiral = heading(turns) * (0.15 + 0.55 * turns / turns[-1] + 0.08 * wave(rng, turns, 4))[:, None] * radius_mm
        scene.ink.append(Ink((spiral + spot,), replace(pen, width_mm=min(pen.width_mm, 0.35)), 0.8))
    if strength and "re-inked" in tags and rng.random() < 0.8:
        strength = 1.0
        scene.ink.append(Ink((edge,), pen, rng.uniform(0.9, 1.15), filled=True, exact=True))
    elif strength:
        crumbly = replace(pen, grain=rng.uniform(0.12, 0.55))
        soft_mm = rng.uniform(0, 0.1)
        scene.ink.append(
            Ink((edge,), crumbly, strength, filled=True, exact=True, patchy=rng.uniform(0, 0.25), soft_mm=soft_mm)
        )
    mark = shapely.Polygon(edge)
    scene.ink[inked:] = [replace(ink, part="shot") for ink in scene.ink[inked:]]
    margin, nearest = _aimed_at(scene, side, mark)
    scene.shots.append(TrueShot(side, shapely.Polygon(rim + spot), mark, strength, nearest, margin, void))
