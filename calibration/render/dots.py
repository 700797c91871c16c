"""The ways in which people ink a dot, and in which its mark comes through."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.hand import lettering
from calibration.render.materials import real_dot
from calibration.render.noise import field, heading, pick, turned, wave
from calibration.render.paint import SHIFT, cover, fixed
from calibration.render.pens import Ink, Pen, filling
from calibration.render.scene import Line, centre
from referee.common.arrays import Points
from referee.photo.sheetmap import grid_to_mm
from referee.vision.tracing import trace

STYLES = ("loop-dots", "zigzag-dots", "ring-dots", "x-dots", "blob-dots")
MADE_OF_LINES = ("x-dots", "wide-x-dots", "hash-dots", "glyph-dots")
TRANSFERS = ("rubbed", "crumbs", "streaked")
FAMILIES = frozenset({*STYLES, *MADE_OF_LINES, "mixed-dots", "real-dots", "other-real-dots", *TRANSFERS})
STREAK_PX_PER_MM = 14
SPECK_MM = 0.35  # a smaller crumb is no part of a mark
NOOK_MM = 1.2  # the edge of an X bridges the nooks between its arms with this radius


@dataclass(frozen=True, eq=False)
class Blot:
    """A dot or a mark as it lies on the sheet."""

    ink: list[Ink]
    inked: BaseGeometry
    edge: shapely.Polygon  # one outline round all of it


def _to_and_fro(rng: Generator, passes: int) -> Points:
    """A zigzag over the unit disc."""
    across = np.linspace(-0.85, 0.85, passes + 1) + rng.normal(0, 0.25 / passes, passes + 1)
    along = np.sqrt(np.maximum(1 - across**2, 0.1)) * (-1.0) ** np.arange(passes + 1)
    return np.column_stack([across, along * rng.uniform(0.7, 1.1, passes + 1)])


def _strokes(rng: Generator, style: str, fineness: float) -> list[Points]:
    """The pen's paths within the unit disc. `fineness` is the dot's radius over the pen's width."""
    match style:
        case "zigzag-dots":
            layers = range(pick(rng, (1, 1, 2)))
            passes = (max(2, round(fineness * rng.uniform(1, 4))) for _ in layers)
            return [turned(_to_and_fro(rng, count), rng.uniform(0, 7)) for count in passes]
        case "ring-dots":
            turns = np.linspace(0, rng.uniform(5.6, 16), 44)
            return [heading(turns) * (0.93 + rng.uniform(0.02, 0.12) * wave(rng, turns, 7))[:, None]]
        case "x-dots" | "wide-x-dots":
            arms = (0, rng.uniform(1.1, 2), rng.uniform(0, 3))[: pick(rng, (2, 2, 2, 2, 2, 3))]
            return [np.outer([-1, 1], heading(arm)) * rng.uniform(0.8, 1.1) + rng.normal(0, 0.07, 2) for arm in arms]
        case "glyph-dots":
            glyph = lettering(pick(rng, "AVTZSNEY7423"), "futural", 1, np.zeros(2), 0)
            return [stroke / np.hypot(*np.concatenate(glyph).T).max() for stroke in glyph]
        case "hash-dots":
            bars = [np.array([[-0.9, at], [0.9, at]]) + rng.normal(0, 0.06, (2, 2)) for at in (-0.35, 0.35)]
            return bars + [bar[:, ::-1] for bar in bars]
    turns = np.linspace(0, 2 * np.pi * max(1.5, fineness * rng.uniform(0.7, 2.2)), 70)
    if rng.random() < 0.5:  # a spiral
        return [heading(turns) * (0.1 + 0.85 * turns / turns[-1] + 0.09 * wave(rng, turns, 5))[:, None]]
    drift = np.c_[wave(rng, turns, 17), wave(rng, turns, 17)] * rng.uniform(0.12, 0.3)
    return [heading(turns) * (0.62 + 0.15 * wave(rng, turns, 9))[:, None] + drift]


def _edge(inked: BaseGeometry, style: str) -> shapely.Polygon:
    closed = inked.buffer(NOOK_MM, quad_segs=4).buffer(-NOOK_MM, quad_segs=4) if style in MADE_OF_LINES else None
    whole = closed if isinstance(closed, shapely.Polygon) and not closed.is_empty else inked.convex_hull
    assert isinstance(whole, shapely.Polygon)
    return shapely.Polygon(whole.exterior)


def choose_style(rng: Generator, tags: frozenset[str]) -> str:
    """How the next dot is inked."""
    named = sorted(tags & (FAMILIES - {"mixed-dots", *TRANSFERS}))
    return pick(rng, (*STYLES, "solid") if "mixed-dots" in tags else named or ["solid"])


def ink_dot(rng: Generator, style: str, pen: Pen, spot: Points, radius_mm: float) -> Blot:
    """A dot of this style."""
    squash = rng.uniform(1, 1.25)
    pose = turned(np.diag([squash, 1 / squash]), rng.uniform(0, 7))
    if style.endswith("real-dots"):
        stamp = real_dot(rng, unseen=style != "real-dots")
        size = np.array(stamp.shape[::-1])
        linear = turned(np.eye(2), rng.uniform(0, 7)) * 3.1 * radius_mm / size.mean()
        to_mm = np.r_[np.c_[linear.T, spot - (size - 1) / 2 @ linear], [[0, 0, 1]]]
        corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 0.5) * size @ linear + spot
        inked = shapely.union_all(trace(cv2.GaussianBlur(stamp, (0, 0), 0.6), to_mm, 0.4))
        return Blot([Ink((corners,), pen, rng.uniform(0.85, 1.3), stamp=stamp, part="shot")], inked, _edge(inked, ""))
    if style in ("solid", "blob-dots"):
        around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        lumps = wave(rng, around, rng.uniform(1.2, 4)) * np.sin(around / 2) * (0.03 if style == "solid" else 0.17)
        inked = shapely.Polygon(heading(around) * (1 + lumps)[:, None] @ pose * radius_mm + spot).buffer(0)
        if style == "blob-dots" and rng.random() < 0.5:  # the pen drags as it lifts
            tail = np.outer([0, radius_mm * rng.uniform(1.1, 1.6)], heading(rng.uniform(0, 7))) + spot
            inked |= shapely.LineString(tail).buffer(min(pen.width_mm, radius_mm) / 2, quad_segs=2)
        return Blot([filling(inked, pen, rng.uniform(0.85, 1.2), "shot")], inked, _edge(inked, style))
    radius_mm = max(radius_mm, rng.uniform(1.4, 2.8)) if style in MADE_OF_LINES else radius_mm
    radius_mm = rng.uniform(2.6, 4.4) if style == "wide-x-dots" else radius_mm
    bold = style == "ring-dots" and rng.random() < 0.4
    width_mm = min(radius_mm * rng.uniform(0.3, 0.7) if bold else pen.width_mm * rng.uniform(0.8, 1.3), 0.7 * radius_mm)
    paths = [path @ pose * (radius_mm - width_mm / 2) + spot for path in _strokes(rng, style, radius_mm / width_mm)]
    inked = shapely.MultiLineString(paths).buffer(width_mm / 2, quad_segs=2)
    inks = [filling(inked, pen, rng.uniform(0.8, 1.15), "shot")]
    if style not in MADE_OF_LINES:  # darker where the pen passed twice
        inks.append(Ink(tuple(path[: len(path) // 2 + 1] for path in paths), replace(pen, width_mm=width_mm / 2), 0.4))
    return Blot(inks, inked, _edge(inked, style))


def _pressed(rng: Generator, tags: frozenset[str], middle: Points, radius_mm: float) -> BaseGeometry | None:
    """Where the paper was pressed hard enough to print. None is all over."""
    if "crumbs" in tags:
        count = int(rng.integers(2, 9))
        places = middle + heading(rng.uniform(0, 7, count)) * np.sqrt(rng.random((count, 1))) * radius_mm * 0.9
        radii = np.maximum(rng.uniform(0.12, 0.45, count) * radius_mm, 0.17)
        return shapely.union_all(shapely.buffer(shapely.points(places), radii, quad_segs=2))
    if "rubbed" not in tags or rng.random() < 0.12:
        return None
    nib_mm = rng.uniform(0.25, 0.6) * max(1, radius_mm / 2)
    if rng.random() < 0.5:
        path = _to_and_fro(rng, max(2, round(radius_mm / nib_mm * rng.uniform(0.8, 2)))) * rng.uniform(0.8, 1.5)
    else:
        turns = np.linspace(0, rng.uniform(4.5, 18), 40)
        path = heading(turns) * (rng.uniform(0.45, 0.9) + 0.12 * wave(rng, turns, 8))[:, None]
    path = (turned(path, rng.uniform(0, 7)) + rng.normal(0, 0.17, 2)) * radius_mm + middle
    return shapely.LineString(path).buffer(nib_mm / 2, quad_segs=2)


def _streaks(rng: Generator, image: BaseGeometry, radius_mm: float, pen: Pen, strength: float) -> Blot | None:
    """A mark that is as dark as the scribble on the back was hard. Its edge is where it falls to half its strength."""
    scale, corner = STREAK_PX_PER_MM, np.floor((np.array(image.bounds[:2]) - 0.5) * STREAK_PX_PER_MM)
    columns, rows = np.ceil((np.array(image.bounds[2:]) + 0.5) * scale - corner).astype(int)
    pressure, nib_mm = np.zeros((rows, columns), np.float32), rng.uniform(0.18, 0.55)
    for _ in range(pick(rng, (1, 1, 2))):
        if rng.random() < 0.6:
            path = _to_and_fro(rng, max(3, round(radius_mm / nib_mm * rng.uniform(1, 3.5)))) * rng.uniform(0.9, 1.5)
        else:
            path = _strokes(rng, "loop-dots", radius_mm / nib_mm)[0] * rng.uniform(0.85, 1.3)
        path = (turned(path, rng.uniform(0, 7)) + rng.normal(0, 0.15, 2)) * radius_mm + centre(image)
        scribble, width_px = np.zeros((rows, columns), np.uint8), max(1, round(nib_mm * scale) - 1)
        cv2.polylines(scribble, [fixed(path * scale - corner)], False, 255, width_px, cv2.LINE_AA, SHIFT)
        pressure += scribble * np.float32(rng.uniform(0.5, 1) / 255)
    pressure = cv2.GaussianBlur(pressure, (0, 0), rng.uniform(0.5, 2)) + rng.uniform(0, 0.75) ** 2
    for cell_mm, most in ((radius_mm, 0.35), (0.25, 0.45)):
        pressure *= np.exp(field(rng, pressure.shape, cell_mm * scale) * rng.uniform(0.05, most))
    amount = pressure * cover(image, corner, pressure.shape, scale)
    smooth, to_mm = cv2.GaussianBlur(amount, (0, 0), 0.1 * scale), grid_to_mm(corner / scale, scale)
    level = float(np.percentile(smooth[amount > 0], 85)) if amount.any() else np.inf
    if not (crumbs := [part for part in trace(smooth, to_mm, level / 2) if part.area > np.pi / 4 * SPECK_MM**2]):
        return None
    corners = (corner + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * [columns, rows]) / scale
    ink = Ink((corners,), replace(pen, grain=0, tooth=0), strength, stamp=amount / level, part="shot")
    inked = shapely.MultiPolygon(crumbs).buffer(0).simplify(0.02)
    return Blot([ink] if strength else [], inked, _edge(inked, ""))


def print_mark(
    rng: Generator, tags: frozenset[str], style: str, dot: Blot, crease: Line, pen: Pen, strength: float
) -> Blot:
    """The mark that a dot leaves across the crease."""
    slip, radius_mm = rng.normal(0, 0.12, 2), float(np.sqrt(dot.edge.area / np.pi))
    image = shapely.transform(dot.inked, lambda points: crease.mirror(points) + slip).buffer(0)
    if "streaked" in tags and style not in MADE_OF_LINES and (mark := _streaks(rng, image, radius_mm, pen, strength)):
        return mark
    solid = image.area > 0.8 * dot.edge.area
    inked = image.buffer(-radius_mm * rng.uniform(0, 0.22) if solid else rng.uniform(-0.04, 0.04), quad_segs=2)
    if (pressed := _pressed(rng, tags, centre(image), radius_mm)) is not None:
        inked = inked.intersection(pressed).buffer(-0.05, quad_segs=1).buffer(0.05, quad_segs=2)
        strength = min(0.9, strength * rng.uniform(1, 1.5))
    if inked.area < max(0.12 * image.area, 0.2):
        inked = image
    ink = filling(inked, replace(pen, grain=rng.uniform(0.03, 0.5)), strength, "shot")
    inks = [replace(ink, patchy=rng.uniform(0, 0.25), soft_mm=rng.uniform(0, 0.1))]
    if "rubbed" in tags and rng.random() < 0.6:  # the scribble on the back shows through round the dot
        back = turned(_to_and_fro(rng, int(rng.integers(3, 9))), rng.uniform(0, 7)) * (radius_mm + rng.uniform(0, 1.3))
        wide = replace(pen, width_mm=rng.uniform(0.4, 1))
        inks.insert(0, Ink((back + centre(dot.edge),), wide, rng.uniform(0.04, 0.2), soft_mm=0.2, part="ghost"))
    return Blot(inks if strength else [], inked, _edge(inked, style))
