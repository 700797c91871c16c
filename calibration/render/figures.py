"""The figures that players draw as shapes."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.drawings import Design
from calibration.render.hand import draw_ring, wobble
from calibration.render.noise import heading, pick, turned, wave
from referee.common.arrays import Points

COMMON = (
    "circle",
    "circle",
    "square",
    "square",
    "triangle",
    "triangle",
    "rectangle",
    "rectangle",
    "pentagon",
    "hexagon",
    "diamond",
)
ODD = ("star", "star", "heart", "oval", "blob", "cloud", "crescent", "plus", "arrow", "jagged")
DOODLES = ("pentagram", "pentagram", "house", "house", "tank", "boat", "face", "fish")
SIDES = {"triangle": 3, "square": 4, "pentagon": 5, "hexagon": 6}
CORNERED = {
    "arrow": [(-1, -0.3), (0.2, -0.3), (0.2, -0.75), (1, 0), (0.2, 0.75), (0.2, 0.3), (-1, 0.3)],
    "house": [(-0.7, 0.7), (-0.7, -0.2), (0, -1), (0.7, -0.2), (0.7, 0.7)],
    "tank": [(-0.8, 0.55), (-1, 0), (-0.45, 0), (-0.4, -0.5), (0.4, -0.5), (0.45, 0), (1, 0), (0.8, 0.55)],
    "boat": [(-0.6, 0.7), (-1, 0.2), (-0.3, 0.2), (-0.3, -1), (0.5, 0.2), (1, 0.2), (0.6, 0.7)],
    "fish": [
        (-1, 0),
        (-0.6, -0.45),
        (0, -0.5),
        (0.55, -0.15),
        (1, -0.5),
        (1, 0.5),
        (0.55, 0.15),
        (0, 0.5),
        (-0.6, 0.45),
    ],
}
DETAILS: dict[str, list[list[tuple[float, float]]]] = {
    "house": [[(-0.7, -0.2), (0.7, -0.2)], [(-0.4, 0.7), (-0.4, 0.15), (-0.05, 0.15), (-0.05, 0.7)],
              [(0.15, 0), (0.5, 0), (0.5, 0.35), (0.15, 0.35), (0.15, 0)], [(0.32, 0), (0.32, 0.35)],
              [(0.15, 0.17), (0.5, 0.17)]],
    "tank": [[(-0.45, 0), (0.45, 0)], [(0.42, -0.3), (1.1, -0.4)], [(-0.7, 0.3), (0.7, 0.3)]],
    "boat": [[(-0.3, 0.2), (0.5, 0.2)], [(-0.3, -1), (-0.3, -1.2)]],
    "face": [[(-0.5, 0.3), (-0.2, 0.55), (0.2, 0.55), (0.5, 0.3)], [(-0.3, -0.45), (-0.3, -0.1)],
             [(0.3, -0.45), (0.3, -0.1)]],
    "fish": [[(-0.4, -0.45), (-0.25, 0), (-0.4, 0.45)], [(0.55, -0.15), (0.55, 0.15)]],
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Figure:
    """A drawn shape about the origin."""

    kind: str
    strokes_mm: list[Points]
    outline: shapely.Polygon  # the middle of its outermost line
    lines: BaseGeometry | None = None  # see `TrueShape`
    stick: bool = False


def _ring(rng: Generator, kind: str) -> Points:
    around = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    radius = np.ones(60)
    match kind:
        case _ if kind in SIDES:
            return heading((np.arange(SIDES[kind]) + 0.5) * 2 * np.pi / SIDES[kind])
        case _ if kind in CORNERED:
            return np.array(CORNERED[kind], float)
        case "rectangle":
            return np.asarray(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [0.95, rng.uniform(0.2, 0.65)])
        case "diamond":
            return np.asarray(heading(np.arange(4) * np.pi / 2) * [1, 0.65])
        case "star":
            return np.asarray(heading(np.arange(10) * np.pi / 5) * np.tile([1.2, rng.uniform(0.35, 0.65)], 5)[:, None])
        case "pentagram":
            return heading(np.arange(5) * 4 * np.pi / 5) * 1.2
        case "jagged":
            return np.asarray(heading(np.arange(8) * np.pi / 4) * rng.uniform(0.45, 1.1, (8, 1)))
        case "plus":
            arm = np.array([[0.35, -0.35], [1, -0.35], [1, 0.35]])
            return np.concatenate([turned(arm, quarter * np.pi / 2) for quarter in range(4)])
        case "heart":
            drop = 13 * np.cos(around) - 5 * np.cos(2 * around) - 2 * np.cos(3 * around) - np.cos(4 * around)
            return np.asarray(np.c_[np.sin(around) ** 3, -drop / 16])
        case "crescent":
            return shapely.get_coordinates(shapely.Point(0, 0).buffer(1) - shapely.Point(0.75, 0).buffer(0.85))[:-1]
        case "oval":
            return np.asarray(heading(around) * [1, rng.uniform(0.45, 0.7)])
        case "blob":
            radius = 0.85 + 0.15 * wave(rng, around, 2.2) * np.sin(around / 2)
        case "cloud":
            radius = 0.7 + 0.3 * np.abs(np.sin(around * rng.integers(5, 9) / 2))
    return np.asarray(heading(around) * radius[:, None])


def draw_figure(rng: Generator, kind: str, radius_mm: float, angle: float, *, printed: bool, gaps: bool) -> Figure:
    """One figure of this kind, printed or by hand."""
    ring = _ring(rng, kind) * radius_mm
    if printed:
        ring = turned(ring, angle)
        closed = np.r_[ring, ring[:1]]
        strokes = [closed]
    else:
        shake = rng.uniform(0.3, 1.3) * min(1, radius_mm / 12)
        ring = ring @ (np.eye(2) + rng.normal(0, 0.05, (2, 2)))
        ring = turned(ring + (len(ring) < 15) * rng.normal(0, 0.045 * radius_mm, ring.shape), angle)
        strokes, closed = draw_ring(rng, ring, shake, gaps=gaps)
        for _ in range(rng.choice([0, 0, 1, 1, 2]) if len(ring) < 12 else 0):  # a pen lifted at a corner leaves a spur
            corner = closed[np.argmin(np.hypot(*(closed - pick(rng, list(ring))).T))]
            spur = heading(rng.uniform(0, 7) + np.cumsum(rng.normal(0, 0.9, 3))) * rng.uniform(0.2, 0.9)
            strokes.append(corner + np.cumsum(np.r_[np.zeros((1, 2)), spur], 0))
    faces = shapely.polygonize([shapely.union_all([shapely.LineString(closed)])])
    whole = max(shapely.get_parts(shapely.union_all(shapely.get_parts(faces))), key=lambda part: part.area)
    outline = shapely.Polygon(whole.exterior.simplify(0.012))
    for detail in DETAILS.get(kind, []):
        strokes.append(wobble(rng, turned(np.array(detail) * radius_mm * 0.96, angle), 0.0 if printed else 0.4))
    return Figure(kind, strokes, outline)


def _in_haste(rng: Generator, part: Points, earlier: list[Points]) -> list[Points]:
    """The strokes of a closed part, which may stop short or run on, and leave out what an earlier part has drawn."""
    short, over = int(min(rng.uniform(0, 7), len(part) / 12)), int(rng.integers(2, 7))
    part = np.roll(part[:-1], rng.integers(len(part)) * (rng.random() < 0.5), axis=0)
    run_on = part[:over] + np.linspace(0, 1, len(part[:over]))[:, None] * rng.normal(0, 0.3, 2)
    part = part[: len(part) - short] if rng.random() < 0.45 else np.r_[part, run_on]
    if not earlier or rng.random() < 0.3:
        return [part]
    rest = shapely.LineString(part) - shapely.MultiLineString(earlier).buffer(0.45, quad_segs=1)
    return [shapely.get_coordinates(line) for line in shapely.get_parts(rest) if line.length > 0.3]


def draw_design(rng: Generator, kind: str, design: Design, radius_mm: float, angle: float, *, hasty: bool) -> Figure:
    """A figure of several parts, by hand. The parts bend together, and in haste they overlap or stop short."""
    skew, shake = np.eye(2) + rng.normal(0, 0.06, (2, 2)), rng.uniform(0.05, 0.3)
    rates, phases = rng.normal(0, 0.2, (2, 2)), rng.uniform(0, 7, 2)

    haste = rng.uniform(0.005, 0.035) if hasty else 0.0

    def drawn(path: Points) -> Points:
        points = turned(path @ skew * radius_mm, angle)
        if hasty:
            points = points + np.clip(
                rng.normal(0, haste * radius_mm, (1 if len(path) > 8 else len(path), 2)), -0.6, 0.6
            )
        points = wobble(rng, points, shake)
        return np.asarray(points + np.sin(points @ rates + phases) * radius_mm * 0.03)

    parts = [drawn(np.r_[part, part[:1]]) for part in design.parts]
    lines, details = ([drawn(path) for path in paths] for paths in (design.lines, design.details))
    faces = shapely.union_all([shapely.Polygon(part).buffer(0) for part in parts])
    if hasty:
        parts = [stroke for index, part in enumerate(parts) for stroke in _in_haste(rng, part, parts[:index])]
    hanging = shapely.MultiLineString(lines).simplify(0.02)
    # Parts that a shaky hand left a hair apart are still joined by their ink.
    pieces = np.r_[shapely.get_parts(faces), shapely.get_parts(hanging)]
    rims = shapely.shortest_line(pieces[:, None], pieces)
    bridges = rims[(shapely.length(rims) > 0) & (shapely.length(rims) < (1.8 if hasty else 0.6))]
    joined = shapely.union_all(
        [faces.buffer(0.15).buffer(-0.12), *shapely.buffer([hanging, *bridges], 0.03, quad_segs=2)]
    )
    whole = shapely.Polygon(max(shapely.get_parts(joined), key=lambda part: part.area).exterior.simplify(0.01))
    enclosed = whole.buffer(-0.1).buffer(0.35)
    return Figure(kind, parts + lines + details, whole, shapely.union_all([hanging, *bridges]) - enclosed, design.stick)
