"""Examples for the sheet network: an evened sheet, and a map of each thing on it."""

from collections.abc import Iterable

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.paint import SHIFT, fixed
from calibration.render.scene import Scene, centre
from calibration.render.table import Thing
from calibration.train.sheets import askew, mask
from referee.common.arrays import Array, Image
from referee.photo import Photo
from referee.photo.sheetmap import project, resample
from referee.vision.ink.density import PAPER, estimate_paper, even_light
from referee.vision.ink.segmentation import COARSE, FINE, PX_PER_MM, WIDEST_BLOT_MM

SIDE_PX = 416
PEAK_PX = (1.1, 2.0)  # the spread of the peak that stands for a blot, from a small one to a large one
PEAK_REACH_PX = 6
LEAST_LINE_PX = 1.45  # half the width of a line in its map, so that a fine line is unbroken


def _rough(regions: Iterable[BaseGeometry], from_mm: Array) -> Image:
    picture = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    for region in regions:
        cv2.fillPoly(picture, [fixed(project(from_mm, shapely.get_coordinates(region)) + 0.5)], 255, shift=SHIFT)
    return picture


def _part(scene: Scene, part: str, from_mm: Array) -> Image:
    """Where ink of this part lies, a little wide."""
    picture = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    for ink in scene.ink:
        if ink.part == part and ink.paths_mm:
            paths = [fixed(project(from_mm, path) + 0.5) for path in ink.paths_mm]
            if ink.filled or ink.stamp is not None:
                cv2.fillPoly(picture, paths, 255, shift=SHIFT)
            else:
                cv2.polylines(picture, paths, False, 255, round(ink.pen.width_mm * PX_PER_MM + 1), shift=SHIFT)
    return picture


def _blots(scene: Scene, from_mm: Array, covered: Image, zoom: float) -> dict[str, Image]:
    peaks, dots, widths = np.zeros((3, SIDE_PX, SIDE_PX), np.uint8)
    marks = [(shot.mark, shot.dot, 0) for shot in scene.shots if shot.mark_strength]
    for blot, dot, is_dot in marks + [(shot.dot, shot.dot, 255) for shot in scene.shots]:
        (x, y), width_mm = project(from_mm, centre(blot)), 2 * shapely.minimum_bounding_radius(dot) * zoom
        if min(x, y) >= PEAK_REACH_PX and max(x, y) < SIDE_PX - PEAK_REACH_PX - 1 and not covered[int(y), int(x)]:
            rows, columns = np.mgrid[: 2 * PEAK_REACH_PX, : 2 * PEAK_REACH_PX] + 1 - PEAK_REACH_PX
            rows, columns = rows + int(y), columns + int(x)
            peak = 255 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 2 / np.interp(width_mm, (3, 8), PEAK_PX) ** 2)
            own = peak > peaks[rows, columns]
            at = rows[own], columns[own]
            peaks[at], dots[at], widths[at] = peak[own], is_dot, min(255, 255 * width_mm / WIDEST_BLOT_MM)
    return {"peaks": peaks, "dots": dots, "widths": widths}


def map_sheet(rng: Generator, scene: Scene, things: list[Thing], photo: Photo, to_px: Array) -> Array:
    """One example: three colours, then the maps in the order of the network's outputs."""
    zoom = rng.uniform(1.3, 2) if rng.random() < 0.08 else float(np.exp(rng.normal(0, 0.13)))
    angle = rng.uniform(0, 7) if rng.random() < 0.12 else rng.normal(0, 0.03)
    to_mm = askew(rng, angle, PX_PER_MM * zoom, scene.size_mm / 2 + rng.normal(0, 4, 2), SIDE_PX)
    from_mm = np.linalg.inv(to_mm)
    flat = resample(photo, to_px @ to_mm, (SIDE_PX, SIDE_PX))
    even = even_light(flat, estimate_paper(flat, PX_PER_MM))
    found = shapely.get_coordinates(scene.sheet.buffer(-rng.uniform(-2, 1.5), join_style="mitre"))[:4]
    even[_rough([shapely.Polygon(found + rng.normal(0, 0.8, (4, 2)))], from_mm) == 0] = PAPER

    def thick(line: BaseGeometry, width_mm: float) -> BaseGeometry:
        return line.buffer(max(width_mm / 2, LEAST_LINE_PX / PX_PER_MM / zoom), quad_segs=3)

    # A box round a name is an outline like any other, and is told from a shape by the map `aside`.
    outlines = [
        (shape.outline.buffer(-0.1).buffer(0.1) if shape.lines else shape.outline, shape.ink.pen.width_mm)
        for shape in scene.shapes
    ] + [(aside, scene.pens[int(scene.fold.offset(centre(aside)) > 0)].width_mm) for aside in scene.asides]
    covered = _rough([thing.region for thing in things], from_mm)
    maps = {
        "inside": mask([outline.buffer(-width / 2) for outline, width in outlines], to_mm, SIDE_PX),
        "middle": mask([outline for outline, _ in outlines], to_mm, SIDE_PX),
        "line": mask([thick(outline.boundary, width) for outline, width in outlines], to_mm, SIDE_PX),
        "strokes": mask([thick(s.lines, s.ink.pen.width_mm) for s in scene.shapes if s.lines], to_mm, SIDE_PX),
        "fold": _rough([shapely.LineString(scene.fold.across(scene.sheet)).buffer(1.4)], from_mm),
        "crossed": _rough([shape.outline.buffer(1).convex_hull for shape in scene.crossed], from_mm),
        "covered": covered,
        "aside": _rough([aside.convex_hull for aside in scene.asides], from_mm),
        "annotation": _part(scene, "annotation", from_mm),
        "printed": _part(scene, "print", from_mm),
        "ghost": _part(scene, "ghost", from_mm),
        **_blots(scene, from_mm, covered, zoom),
    }
    return np.concatenate([even.transpose(2, 0, 1), [maps[name] for name in FINE + COARSE]])
