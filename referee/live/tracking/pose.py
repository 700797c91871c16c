"""Where each point of a sheet is in one frame, however the sheet is bent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Array, Image, Points
from referee.game.board import Point
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap, grid_to_mm, project, pyramid_level
from referee.vision.sheet.framing import homography

STEP_MM, MARGIN_MM = 4.0, 20.0  # of the mesh; paper bends little within a step, except at the fold
MESH_PX = 8  # a flat picture's map is worked out this far apart, and interpolated
SQUARE_MM = 4.0 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def mesh_points(size_mm: Point) -> Points:
    """The nodes of the mesh over a sheet."""
    xs, ys = (np.arange(-MARGIN_MM, length + MARGIN_MM + STEP_MM, STEP_MM) for length in size_mm)
    return np.stack(np.meshgrid(xs, ys), -1)


def _fit_plane(points_mm: Points, points_px: Points) -> Array:
    return np.asarray(cv2.findHomography(points_mm.reshape(-1, 2), points_px.reshape(-1, 2))[0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Pose(SheetMap):
    """The plane that fits the sheet best, and a mesh of how far the sheet is from it."""

    size_mm: Point
    offsets_px: Array

    @classmethod
    def of(cls, to_px: Callable[[Points], Points], size_mm: Point) -> Self:
        """The pose with this map from millimetres to pixels."""
        nodes = mesh_points(size_mm)
        nodes_px = to_px(nodes.reshape(-1, 2)).reshape(nodes.shape)
        plane = _fit_plane(nodes[5:-5:5, 5:-5:5], nodes_px[5:-5:5, 5:-5:5])
        return cls((plane,), size_mm=size_mm, offsets_px=nodes_px - project(plane, nodes))

    def to_px(self, points_mm: ArrayLike) -> Points:
        points, mesh = np.asarray(points_mm, float), self.offsets_px
        place = np.clip((points + MARGIN_MM) / STEP_MM, 0, np.array(mesh.shape[1::-1]) - 1.001)
        node = place.astype(int)
        (x, y), across, down = np.moveaxis(node, -1, 0), (place - node)[..., :1], (place - node)[..., 1:]
        upper, lower = (mesh[row, x] * (1 - across) + mesh[row, x + 1] * across for row in (y, y + 1))
        return np.asarray(project(self.planes[0], points) + upper * (1 - down) + lower * down)

    def to_mm(self, points_px: ArrayLike) -> Points:
        back = np.linalg.inv(self.planes[0])
        points = wanted = project(back, points_px)
        for _ in range(8):
            points = points + wanted - project(back, self.to_px(points))
        return points

    def plane_at(self, point_mm: ArrayLike) -> Array:
        square = np.asarray(point_mm, float) + SQUARE_MM
        return homography(square, self.to_px(square))

    def flatten(self, photo: Photo, origin_mm: Point, size_mm: Point, px_per_mm: float) -> Image:
        width, height = (max(1, round(length * px_per_mm)) for length in size_mm)
        xs, ys = ((np.arange(-1, length // MESH_PX + 2) + 0.5) * MESH_PX - 0.5 for length in (width, height))
        nodes_px = self.to_px(project(grid_to_mm(origin_mm, px_per_mm), np.stack(np.meshgrid(xs, ys), -1)))
        step_px = self.px_per_mm(np.add(origin_mm, np.divide(size_mm, 2))) / px_per_mm
        pixels, shrink = pyramid_level(photo, step_px)
        nodes = project(shrink, nodes_px).astype(np.float32)
        dense = cv2.resize(nodes, None, fx=MESH_PX, fy=MESH_PX)[MESH_PX : MESH_PX + height, MESH_PX : MESH_PX + width]
        return cv2.remap(pixels, dense, None, cv2.INTER_CUBIC if step_px * photo.scale < 0.7 else cv2.INTER_LINEAR)
