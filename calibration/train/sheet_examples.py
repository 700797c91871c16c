"""Examples for the sheet and twin networks: a view of a sheet, its reflection, and a map of each thing in both."""

from collections.abc import Iterable

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.materials import held, photos, real_page
from calibration.render.noise import heading, pick
from calibration.render.paint import SHIFT, fixed
from calibration.render.scene import Line, Scene, TrueShape, centre
from calibration.render.table import Thing
from calibration.train.sheets import askew, mask
from referee.common.arrays import Array, Image
from referee.photo import Photo
from referee.photo.sheetmap import project, resample
from referee.vision.ink.density import PAPER, estimate_paper, even_light
from referee.vision.ink.segmentation import CELL_PX, COARSE, FINE, PX_PER_MM, WIDEST_BLOT_MM, WIDEST_PEN_MM

SHAPE_PX = (384, 672)  # rows and columns of a view: a half of a sheet
CELLS = (SHAPE_PX[0] // CELL_PX, SHAPE_PX[1] // CELL_PX)
# One view. Where it is not `labelled`, all that is known is that it holds no shot.
VIEW = np.dtype(
    [("fine", "u1", (3 + len(FINE), *SHAPE_PX)), ("coarse", "u1", (len(COARSE), *CELLS)), ("labelled", "?")]
)
PEAK_MM = ((1, 3, 8), (0.33, 0.45, 0.8))  # the widths of blots, and the spread of the peak that stands for each
PEAK_HEIGHT = 1.45  # it is cut off at 1, so that its top gives the chance of a blot whose centre is a little in doubt
PEAK_REACH_PX = 10
LEAST_LINE_PX = 1.2  # half the width of a line in its map, so that a fine line is unbroken
CORE_SHARE, MOST_RIM_MM = 0.45, 5.0  # a core is a figure's hull, less so much of its inradius all round


def _rough(regions: Iterable[BaseGeometry], from_mm: Array, values: Iterable[float] | None = None) -> Image:
    picture, regions = np.zeros(SHAPE_PX, np.uint8), list(regions)
    for region, value in zip(regions, [1] * len(regions) if values is None else values, strict=True):
        rings = [shapely.get_coordinates(part) for part in shapely.get_parts(region) if part.area]
        cv2.fillPoly(picture, [fixed(project(from_mm, ring) + 0.5) for ring in rings], 255 * value, shift=SHIFT)
    return picture


def _part(scene: Scene, part: str, from_mm: Array) -> Image:
    """Where ink of this part lies, a little wide."""
    picture = np.zeros(SHAPE_PX, np.uint8)
    for ink in scene.ink:
        if ink.part == part and ink.paths_mm:
            points = fixed(project(from_mm, np.concatenate(ink.paths_mm)) + 0.5)
            paths = np.split(points, np.cumsum([len(path) for path in ink.paths_mm[:-1]], dtype=int))
            if ink.filled or ink.stamp is not None:
                cv2.fillPoly(picture, paths, 255, shift=SHIFT)
            else:
                cv2.polylines(picture, paths, False, 255, round(ink.pen.width_mm * PX_PER_MM + 2), shift=SHIFT)
    return picture


def _blots(scene: Scene, from_mm: Array, covered: Image, zoom: float) -> dict[str, Image]:
    reach = PEAK_REACH_PX
    dots, marks, widths = padded = np.zeros((3, SHAPE_PX[0] + 4 * reach, SHAPE_PX[1] + 4 * reach), np.uint8)
    blots = [(marks, shot.mark, shot.dot) for shot in scene.shots if shot.mark_strength]
    for peaks, blot, dot in blots + [(dots, shot.dot, shot.dot) for shot in scene.shots]:
        (x, y), width_mm = project(from_mm, centre(blot)) + 2 * reach, 2 * shapely.minimum_bounding_radius(dot) * zoom
        if min(x, y) >= reach and x < dots.shape[1] - reach - 1 and y < dots.shape[0] - reach - 1:
            rows, columns = np.mgrid[int(y) - reach : int(y) + reach + 1, int(x) - reach : int(x) + reach + 1]
            away = ((columns - x) ** 2 + (rows - y) ** 2) / (np.interp(width_mm, *PEAK_MM) * PX_PER_MM) ** 2
            peak = 255 * np.minimum(PEAK_HEIGHT * np.exp(-away / 2), 1)
            own = peak > np.maximum(dots[rows, columns], marks[rows, columns])
            widths[rows[own], columns[own]] = min(255, 255 * width_mm / WIDEST_BLOT_MM)
            peaks[rows, columns] = np.maximum(peaks[rows, columns], peak)
    inner = padded[:, 2 * reach : -2 * reach, 2 * reach : -2 * reach] * (covered == 0)
    return dict(zip(("dots", "marks", "widths"), inner, strict=True))


def _core(outline: BaseGeometry, others: list[BaseGeometry]) -> BaseGeometry:
    """One blob for a figure, whatever its parts, which keeps well clear of its neighbours' (Wang and others, 2019)."""
    hull = shapely.Polygon(shapely.get_coordinates(outline.convex_hull))
    core: BaseGeometry = hull.buffer(-min(CORE_SHARE * shapely.maximum_inscribed_circle(hull, 0.2).length, MOST_RIM_MM))
    for other in others:
        if other is not outline and core.dwithin(other, 2):
            core -= other.buffer(2.5, quad_segs=2)
    return core


def evened(photo: Photo, to_px: Array, shape: tuple[int, int] = SHAPE_PX) -> Image:
    """A view of a photo, with its light evened."""
    flat = resample(photo, to_px, shape[::-1])
    return even_light(flat, estimate_paper(flat, PX_PER_MM))


def pen_widths(scene: Scene) -> list[float]:
    """Those of the shapes, and then of the outlines that are no shapes."""
    pens = [scene.pens[int(scene.fold.offset(centre(aside)) > 0)] for aside in scene.asides]
    return [pen.width_mm for pen in (*(shape.ink.pen for shape in scene.shapes), *pens)]


def figure_regions(scene: Scene, zoom: float) -> dict[str, list[BaseGeometry]]:
    """What the maps of figures should show. A box round a name is a figure like any other."""

    def thick(line: BaseGeometry, width_mm: float) -> BaseGeometry:
        return line.buffer(max(width_mm / 2, LEAST_LINE_PX / PX_PER_MM / zoom), quad_segs=2)

    def closed(shape: TrueShape) -> BaseGeometry:
        return shape.outline.buffer(-0.1, quad_segs=2).buffer(0.1, quad_segs=2) if shape.lines else shape.outline

    outlines = list(zip([*map(closed, scene.shapes), *scene.asides], pen_widths(scene), strict=True))
    return {
        "inside": [outline.buffer(-width / 2, quad_segs=3) for outline, width in outlines],
        "line": [thick(outline.boundary, width) for outline, width in outlines],
        "strokes": [thick(s.lines, s.ink.pen.width_mm) for s in scene.shapes if s.lines],
    }


def _mirrored(line: Line, to_mm: Array) -> Array:
    flip = np.eye(2) - 2 * np.outer(line.normal, line.normal)
    return np.asarray(np.vstack([np.c_[flip, line.mirror(np.zeros(2))], [0, 0, 1]]) @ to_mm)


def map_sheet(rng: Generator, scene: Scene, things: list[Thing], photo: Photo, to_px: Array) -> Array:
    """Two views that the fold lays on each other."""
    zoom = pick(rng, (rng.uniform(1.3, 1.9), rng.uniform(0.68, 0.9), *[float(np.exp(rng.normal(0, 0.1)))] * 14))
    angle = rng.uniform(0, 7) if rng.random() < 0.1 else rng.normal(0, 0.03) + np.pi / 2 * ("lengthwise" in scene.tags)
    # Most views hold one half. In the rest the fold crosses the middle, or it would only ever be met at the rim.
    middle = scene.size_mm / 2 + scene.fold.normal * pick(rng, (-40, 40, -40, 40, rng.uniform(-25, 25)))
    first = askew(rng, angle, PX_PER_MM * zoom, middle + rng.normal(0, 3, 2), SHAPE_PX)
    found = shapely.get_coordinates(scene.sheet.buffer(-rng.uniform(-2, 1.5), join_style="mitre"))[:4]
    paper = shapely.Polygon(found + rng.normal(0, 0.8, (4, 2)))
    whole, exact = [shape.outline for shape in scene.shapes] + scene.asides, figure_regions(scene, zoom)
    hulls = [outline.convex_hull.buffer(2, quad_segs=2) for outline in whole]
    rough: dict[str, Iterable[BaseGeometry]] = {
        "core": [_core(outline, whole) for outline in whole],
        "stick": [hull for hull, shape in zip(hulls, scene.shapes, strict=False) if shape.stick],
        "fold": [shapely.LineString(scene.fold.across(scene.sheet)).buffer(1.4)],
        "crossed": [hull for hull, shape in zip(hulls, scene.shapes, strict=False) if shape in scene.crossed],
        "covered": [thing.region for thing in things],
        "aside": hulls[len(scene.shapes) :],
    }
    views = np.zeros(2, VIEW)
    for view, to_mm in zip(views, (first, _mirrored(scene.crease, first)), strict=True):
        from_mm, even = np.linalg.inv(to_mm), evened(photo, to_px @ to_mm)
        even[_rough([paper], from_mm) == 0] = PAPER
        maps = {name: mask(regions, to_mm, SHAPE_PX) for name, regions in exact.items()}
        maps |= {name: _rough(regions, from_mm) for name, regions in rough.items()}
        maps |= {name: _part(scene, name.removesuffix("ed"), from_mm) for name in ("annotation", "printed", "ghost")}
        maps |= _blots(scene, from_mm, maps["covered"], zoom)
        maps["pen"] = _rough(hulls, from_mm, [min(width * zoom / WIDEST_PEN_MM, 1) for width in pen_widths(scene)])
        view["fine"], view["labelled"] = [*even.transpose(2, 0, 1), *(maps[name] for name in FINE)], True
        view["coarse"] = [cv2.resize(maps[name], CELLS[::-1], interpolation=cv2.INTER_AREA) for name in COARSE]
    return views


def map_page(rng: Generator) -> Array:
    """Two views of a real diagram or a real printed page, as if it had been folded."""
    pixels = real_page(pick(rng, held(photos("ink", "paper"), unseen=False)))
    size, px_per_mm = np.array(pixels.shape[1::-1]), max(pixels.shape) / rng.uniform(230, 380)
    fold = Line(size / 2 + rng.normal(0, 20, 2), np.pi / 2 * rng.integers(2))
    middle = fold.through_mm + px_per_mm * (heading(fold.angle) * rng.normal(0, 20) + fold.normal * rng.uniform(25, 50))
    first = askew(rng, fold.angle, PX_PER_MM / px_per_mm, middle, SHAPE_PX)
    views = np.zeros(2, VIEW)
    for view, to_px in zip(views, (first, _mirrored(fold, first)), strict=True):
        view["fine"][:3] = evened(Photo(pixels, (size[0], size[1])), to_px).transpose(2, 0, 1)
    return views
