"""Finding a known sheet again by its ink, wherever it has been slid, turned or tented. Its edges need not show."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Image, Points
from referee.game.board import Fold, Point, Shape
from referee.live.tracking.paper import InkMap, ink_of
from referee.live.tracking.pose import Pose
from referee.live.tracking.preview import Preview
from referee.live.tracking.warp_fit import Bends, Template, band, fit_bend, template_of
from referee.photo import Photo
from referee.photo.sheetmap import grid_to_mm, project, warp

SEARCH_PX_PER_MM, SEARCH_BLUR_MM, SEARCH_REACH_MM = 0.25, 5.0, 130.0
NEAR_DEGREES, STEP_DEGREES = 12, 6
RIVALS = 3
# The blur, the resolution and the number of steps of each round of fitting.
COARSE = ((8.0, 0.25, 6), (4.0, 0.5, 6), (2.0, 1.0, 5), (1.1, 1.0, 4))
FINE_BLUR_MM, ROOM_MM = 0.6, 30.0
SETTLED_MM = 0.12
FOUND_INK = 0.35  # of a line's darkness must be at its place; a blurred line is paler
FOUND_LINE = 0.75  # of a shape's line
IN_VIEW = 0.4  # of a shape's line, for it to count either way
PALEST_LINE = 0.06


@dataclass(frozen=True, eq=False)
class Registration:
    """The sheet in one frame, and how well it matches."""

    photo: Photo
    pose: Pose
    flat: InkMap
    matched: tuple[Shape, ...]
    unmatched: tuple[Shape, ...]  # in view, and not where they should be
    sharpness: float  # 1 if the lines are as dark as they were at first


@dataclass(frozen=True, eq=False)
class Reference:
    """All the ink that is known to be on the sheet, each piece as it was first seen, so that nothing drifts."""

    flat: InkMap
    fold: Fold
    size_mm: Point
    shapes: tuple[Shape, ...]

    @cached_property
    def bends(self) -> Bends:
        return Bends(self.fold, self.size_mm)

    def _reduced(self, px_per_mm: float) -> Image:
        return _rescaled(self._ink, px_per_mm)

    @cached_property
    def _ink(self) -> Image:
        """As a preview has it, at a pixel to a millimetre."""
        return ink_of(_rescaled(self.flat.dark, 1 / self.flat.px_per_mm))

    @cached_property
    def _coarse(self) -> list[Template]:
        return [template_of(self._reduced(scale), scale, blur_mm, self.bends) for blur_mm, scale, _ in COARSE]

    @cached_property
    def _fine(self) -> Template:
        return template_of(_rescaled(self.flat.bold, 2 / 3), self.flat.px_per_mm * 2 / 3, FINE_BLUR_MM, self.bends)

    @cached_property
    def _lines(self) -> list[tuple[Points, Array]]:
        """For each shape, points along its line and their darkness."""
        lines = []
        for shape in self.shapes:
            line = shapely.LinearRing(shape.outline_mm)
            points = shapely.get_coordinates(line.interpolate(np.arange(0, line.length, 1.0)))
            dark = _darkest_near(self.flat, points)
            lines.append((points[dark > PALEST_LINE], dark[dark > PALEST_LINE]))
        return lines

    def guesses(self, preview: Preview, last: Pose) -> Iterator[Pose]:
        """Poses that the sheet may have now, likeliest first: it lies on the same table, so it is slid and turned."""
        near = range(-NEAR_DEGREES, NEAR_DEGREES + 1, STEP_DEGREES)
        middle, plane = np.divide(self.size_mm, 2), last.planes[0]
        side = max(self.size_mm) + 2 * SEARCH_REACH_MM
        table_to_mm = grid_to_mm(middle - side / 2, SEARCH_PX_PER_MM)
        ink, _ = _rectified(preview, plane, middle - side / 2, np.array([side, side]))
        table = band(_rescaled(ink, SEARCH_PX_PER_MM), SEARCH_BLUR_MM * SEARCH_PX_PER_MM)
        for angles, mirrored in ((near, False), (range(0, 360, STEP_DEGREES), False), (range(0, 360, 6), True)):
            slides = sorted((self._slide(table, table_to_mm, each, mirrored) for each in angles), key=lambda s: -s[0])
            tried: list[int] = []
            for _, angle, move in slides:
                if len(tried) < (1 if angles is near else RIVALS) and all(abs(angle - each) > 20 for each in tried):
                    tried.append(angle)
                    yield self.bent(preview, plane @ move)

    def _slide(self, table: Image, table_to_mm: Array, angle: int, mirrored: bool) -> tuple[float, int, Array]:
        """How well the sheet fits, turned so, where it fits best; and that move in millimetres."""
        side = round(float(np.hypot(*self.size_mm)) * SEARCH_PX_PER_MM)
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), [0, 0, 1]]) @ np.diag([1 - 2 * mirrored, 1, 1])
        turn[:2, 2] = side / SEARCH_PX_PER_MM / 2 - turn[:2, :2] @ np.divide(self.size_mm, 2)
        grid = grid_to_mm((0, 0), SEARCH_PX_PER_MM)
        turned = cv2.warpAffine(self._searched, (np.linalg.inv(grid) @ turn @ grid)[:2], (side, side))
        _, best, _, place = cv2.minMaxLoc(cv2.matchTemplate(table, turned, cv2.TM_CCORR))
        turn[:2, 2] += project(table_to_mm, place) - grid[:2, 2]
        return best, angle, turn

    @cached_property
    def _searched(self) -> Image:
        return band(self._reduced(SEARCH_PX_PER_MM), SEARCH_BLUR_MM * SEARCH_PX_PER_MM)

    def bent(self, preview: Preview, plane: Array) -> Pose:
        """The pose, to about half a millimetre, of a sheet that lies near this plane."""
        origin = np.full(2, -ROOM_MM)
        ink, shown = _rectified(preview, plane, origin, np.add(self.size_mm, 2 * ROOM_MM))
        weights = self.bends.none()
        for template, (_, scale, steps) in zip(self._coarse, COARSE, strict=True):
            pictures = _rescaled(ink, scale), _rescaled(shown, scale)
            weights = fit_bend(template, *pictures, grid_to_mm(origin, scale), weights, steps)
        return Pose.of(lambda points: project(plane, points + self.bends.terms(points) @ weights), self.size_mm)

    def check(self, photo: Photo, preview: Preview, pose: Pose) -> Registration:
        """Settle a pose to a fraction of a pixel, and see which shapes are then in their places."""
        found = self._compare(photo, preview, pose)
        if not found.matched:
            return found
        ink, shown = (_rescaled(each, 2 / 3) for each in (found.flat.bold, found.flat.shown))
        to_mm = grid_to_mm((0, 0), found.flat.px_per_mm * 2 / 3)
        weights = fit_bend(self._fine, ink, shown, to_mm, self.bends.none(), 6)
        if np.abs(self._fine.terms @ weights).max(initial=0) < SETTLED_MM:
            return found
        better = Pose.of(lambda points: pose.to_px(points + self.bends.terms(points) @ weights), self.size_mm)
        return self._compare(photo, preview, better)

    def _compare(self, photo: Photo, preview: Preview, pose: Pose) -> Registration:
        flat = InkMap.of(photo, pose, preview.colour, preview.sample)
        matched, unmatched, ratios = [], [], []
        for shape, (points, dark) in zip(self.shapes, self._lines, strict=True):
            shown = flat.sample(flat.shown, points) > 0
            if not len(points) or shown.mean() < IN_VIEW:
                continue
            ratio = _darkest_near(flat, points[shown]) / dark[shown]
            if np.mean(ratio > max(FOUND_INK, 0.5 * min(1, np.median(ratio)))) > FOUND_LINE:
                matched.append(shape)
                ratios.append(np.median(ratio))
            else:
                unmatched.append(shape)
        return Registration(
            photo, pose, flat, tuple(matched), tuple(unmatched), float(np.median(ratios)) if ratios else 0.0
        )


def _darkest_near(flat: InkMap, points_mm: Points) -> Array:
    around = points_mm[:, None] + 0.3 * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])
    return np.asarray(flat.sample(flat.bold, around).reshape(-1, 5).max(1))


def _rescaled(picture: Image, factor: float) -> Image:
    return picture if factor == 1 else cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def _rectified(preview: Preview, plane: Array, origin_mm: Points, size_mm: Points) -> tuple[Image, Image]:
    """The ink of a preview and where it is clear, on a plane, at a pixel to a millimetre."""
    shrink = np.linalg.inv(grid_to_mm((-0.5, -0.5), 0.5**preview.sample.halvings))
    to_small, size = shrink @ plane @ grid_to_mm(origin_mm, 1), (round(size_mm[0]), round(size_mm[1]))
    return warp(preview.ink, to_small, size), warp(preview.clear, to_small, size).astype(np.float32)
