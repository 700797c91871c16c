"""The map between millimetres on the sheet and pixels in the photo."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Array, Image, Points
from referee.game.board import Fold, Point
from referee.photo import Photo


def project(matrix: Array, points: ArrayLike) -> Points:
    """Apply a homography to points of any leading shape."""
    moved = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def grid_to_mm(origin_mm: ArrayLike, px_per_mm: float) -> Array:
    """The homography from the pixel indices of a picture whose top left corner is at `origin_mm`."""
    x, y = np.asarray(origin_mm, float) + 0.5 / px_per_mm
    return np.array([[1 / px_per_mm, 0, x], [0, 1 / px_per_mm, y], [0, 0, 1]])


def warp(picture: Image, to_px: Array, size: tuple[int, int], *, cubic: bool = False, pad: bool = False) -> Image:
    """The picture of this size whose pixels `to_px` takes to another's. Beyond that it is 0, or with `pad` its rim."""
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if cubic else cv2.INTER_LINEAR)
    return cv2.warpPerspective(picture, to_px, size, None, flags, cv2.BORDER_REPLICATE if pad else cv2.BORDER_CONSTANT)


def pyramid_level(photo: Photo, step_px: float) -> tuple[Image, Array]:
    """The pixels from which samples so far apart skip no thin line, and the homography from the photo's to them."""
    level = int(math.log2(max(1, step_px * photo.scale / 0.85)))
    scale = photo.scale / 2**level
    return photo.halved(level), np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])


def resample(photo: Photo, to_px: Array, size: tuple[int, int]) -> Image:
    """A `warp` of a photo that is free of aliasing."""
    centre, right, below = project(to_px, np.array(size) / 2 + [[0, 0], [1, 0], [0, 1]])
    step_px = min(math.dist(centre, right), math.dist(centre, below))
    pixels, shrink = pyramid_level(photo, step_px)
    return warp(pixels, shrink @ to_px, size, cubic=step_px * photo.scale < 1, pad=True)


@dataclass(frozen=True, eq=False)
class SheetMap:
    """One homography from millimetres to pixels, or one for each half where the sheet bends at the `hinge`."""

    planes: tuple[Array, ...]
    hinge: Fold | None = None

    def to_px(self, points_mm: ArrayLike) -> Points:
        """Where points of the sheet are in the photo."""
        points = np.asarray(points_mm, float)
        first, last = project(self.planes[0], points), project(self.planes[-1], points)
        return np.where(self._on_first(points)[..., None], first, last)

    def to_mm(self, points_px: ArrayLike) -> Points:
        """Where pixels of the photo are on the sheet."""
        first, last = (project(np.linalg.inv(self.planes[i]), points_px) for i in (0, -1))
        return np.where(self._on_first(first)[..., None], first, last)

    def plane_at(self, point_mm: ArrayLike) -> Array:
        """The homography that holds at a point."""
        return self.planes[0 if self._on_first(np.asarray(point_mm, float)) else -1]

    def px_per_mm(self, point_mm: ArrayLike) -> float:
        """The photo's resolution at a point, as the geometric mean over directions."""
        corner = project(self.plane_at(point_mm), np.add(point_mm, [[0, 0], [1, 0], [0, 1]]))
        return math.sqrt(abs(np.linalg.det(corner[1:] - corner[0])))

    def flatten(self, photo: Photo, origin_mm: Point, size_mm: Point, px_per_mm: float) -> Image:
        """A rectangle of the sheet as a scanner would see it."""
        size = (max(1, round(size_mm[0] * px_per_mm)), max(1, round(size_mm[1] * px_per_mm)))
        grid = grid_to_mm(origin_mm, px_per_mm)
        views = [resample(photo, plane @ grid, size) for plane in self.planes]
        if self.hinge is not None:
            (nx, ny), start = self.hinge.normal, self.hinge.offset_mm((grid[0, 2], grid[1, 2]))
            offsets = np.add.outer(np.arange(size[1]) * ny, np.arange(size[0]) * nx) / px_per_mm + start
            cv2.copyTo(views[1], (offsets >= 0).astype(np.uint8), views[0])
        return views[0]

    def _on_first(self, points: Points) -> Array:
        if self.hinge is None:
            return np.ones(points.shape[:-1], bool)
        return np.asarray((points - self.hinge.start_mm) @ self.hinge.normal < 0)
