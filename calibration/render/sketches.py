"""Figures that other people drew, with the inside and the thin lines that the rules give them."""

import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.figures import Figure
from calibration.render.hand import smoothed, wobble
from calibration.render.materials import real_sketch
from calibration.render.noise import turned
from referee.common.arrays import Points

JOINED_MM = 2.5  # a stroke that ends this near to other ink was meant to meet it
LEFT_OPEN_MM = 1.0  # of such a gap; the pen closes the rest
# Thin lines over outline, by length. Between these two, people would disagree on whether it is a stick figure.
UNCLEAR = (0.45, 1.3)
LEAST_KEPT = 0.75  # of the ink; a sketch that is in pieces is no one shape
MOST_INK = 26  # radii of line; with more, a small sketch is a blot


def _bridges(paths: list[Points]) -> list[Points]:
    """A line from each loose end to the ink that it nearly meets."""
    lines, bridges = [shapely.LineString(path) for path in paths], []
    for index, path in enumerate(paths):
        for way in (path, path[::-1]):
            far = np.flatnonzero(np.hypot(*(way - way[0]).T) > 2 * JOINED_MM)
            rest = [shapely.LineString(way[far[0] - 1 :])] if len(far) else []
            others = shapely.MultiLineString([*lines[:index], *lines[index + 1 :], *rest])
            if not others.is_empty and 0 < others.distance(end := shapely.Point(way[0])) < JOINED_MM:
                bridges.append(shapely.get_coordinates(shapely.shortest_line(end, others)))
    return bridges


def _as_figure(paths: list[Points], radius_mm: float) -> Figure | None:
    """None where the rules leave in doubt what the figure is."""
    bridges, drawn = _bridges(paths), shapely.MultiLineString(paths)
    if drawn.length > MOST_INK * radius_mm:
        return None
    inked = shapely.MultiLineString(paths + bridges).buffer(0.03, quad_segs=1)
    whole = max((shapely.Polygon(part.exterior) for part in shapely.get_parts(inked)), key=lambda part: part.length)
    kept = [path for path in paths if shapely.intersects_xy(whole, *path[0])]
    enclosed = whole.buffer(-0.1).buffer(0.1)
    hanging = shapely.MultiLineString(kept + bridges) & whole - enclosed.buffer(0.25)
    lines = hanging.length / max(enclosed.length, 1)
    stick, roomy = lines > UNCLEAR[1], enclosed.buffer(-0.5).area > 0.25 * whole.convex_hull.area
    if (
        not (stick or (roomy and lines < UNCLEAR[0]))
        or shapely.MultiLineString(kept).length < LEAST_KEPT * drawn.length
    ):
        return None
    if whole.convex_hull.area < 0.5 * radius_mm**2:  # little more than a line
        return None
    for start, end in bridges:
        if (gap := np.hypot(*(end - start))) > LEFT_OPEN_MM and shapely.intersects_xy(whole, *start):
            kept.append(np.array([start, end + (start - end) * LEFT_OPEN_MM / gap / 2]))
    return Figure("stick-figure" if stick else "sketch", kept, whole.simplify(0.01), hanging, stick)  # type: ignore[arg-type]


def choose_sketch(rng: Generator, radius_mm: float, *, unseen: bool) -> list[Points]:
    """The strokes, one unit in radius, of a sketch that makes one clear shape at about this size."""
    while True:
        strokes = real_sketch(rng, unseen=unseen)
        strokes = [smoothed(stroke) for stroke in strokes] if rng.random() < 0.6 else strokes
        if strokes and _as_figure([stroke * radius_mm for stroke in strokes], radius_mm):
            return strokes


def draw_sketch(rng: Generator, strokes: list[Points], radius_mm: float, angle: float) -> Figure | None:
    """One more copy of a sketch, by hand. None if this copy is no clear shape."""
    skew, shake = np.eye(2) + rng.normal(0, 0.06, (2, 2)), rng.uniform(0.05, 0.3)
    paths = (wobble(rng, turned(stroke @ skew * radius_mm, angle), shake) for stroke in strokes)
    return _as_figure([shapely.get_coordinates(shapely.LineString(path).simplify(0.03)) for path in paths], radius_mm)
