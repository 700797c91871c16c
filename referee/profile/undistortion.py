"""Pictures as an ideal lens would have taken them, and points between those and the pictures as taken."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Array, Image, Points
from referee.profile.distortion import Distortion, centred, half_diagonal

MESH_PX = 8  # the map is worked out this far apart, and interpolated
BAND_PX = 256  # rows mapped at a time
MOST_KEPT_PIXELS = 9_000_000  # maps are kept for video up to 4K; those of a photo would take more memory than it does


@dataclass(frozen=True)
class Undistortion:
    """For pictures of one size. The middle keeps its scale, so the straight picture is larger than the one taken."""

    distortion: Distortion
    size_px: tuple[int, int]

    @cached_property
    def straight_px(self) -> tuple[int, int]:
        """The largest size that the picture fills. A made-up border would hide a sheet that runs out of view."""
        corner, along = np.divide(self.size_px, 2 * half_diagonal(self.size_px)), np.linspace(0, 1, 9)
        edges = (np.c_[np.ones(9), along] * corner, np.c_[along, np.ones(9)] * corner)
        width, height = (self.distortion.undo(edge)[:, axis].min() / corner[axis] for axis, edge in enumerate(edges))
        return round(self.size_px[0] * width), round(self.size_px[1] * height)

    def to_straight(self, points_px: ArrayLike) -> Points:
        """Where points of the picture as taken are in the straight one."""
        ideal = self.distortion.undo(centred(points_px, self.size_px))
        return np.asarray(ideal * half_diagonal(self.size_px) + np.subtract(self.straight_px, 1) / 2)

    def to_input(self, points_px: ArrayLike) -> Points:
        """Where points of the straight picture are in the one taken."""
        unit_px = half_diagonal(self.size_px)
        ideal = (np.asarray(points_px, float) - np.subtract(self.straight_px, 1) / 2) / unit_px
        return np.asarray(self.distortion.apply(ideal) * unit_px + np.subtract(self.size_px, 1) / 2)

    def straighten(self, pixels: Image, interpolation: int) -> Image:
        """The straight picture."""
        width, height = self.straight_px
        straight = np.empty((height, width, *pixels.shape[2:]), pixels.dtype)
        small = self.size_px[0] * self.size_px[1] <= MOST_KEPT_PIXELS
        for rows, where in _kept_bands(self) if small else _bands(self):
            cv2.remap(pixels, where, None, interpolation, straight[rows], cv2.BORDER_REPLICATE)
        return straight


def _bands(undistortion: Undistortion) -> Iterator[tuple[slice, Array]]:
    width, height = undistortion.straight_px
    columns, rows = width // MESH_PX + 3, BAND_PX // MESH_PX + 2
    mesh = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) - 0.5) * MESH_PX - 0.5
    for top in range(0, height, BAND_PX):
        coarse = undistortion.to_input(mesh + np.array([0, top])).astype(np.float32)
        dense = cv2.resize(coarse, (columns * MESH_PX, rows * MESH_PX))[MESH_PX:, MESH_PX:]
        yield slice(top, top + BAND_PX), np.ascontiguousarray(dense[: min(BAND_PX, height - top), :width])


@lru_cache(maxsize=2)
def _kept_bands(undistortion: Undistortion) -> tuple[tuple[slice, Array], ...]:
    return tuple(_bands(undistortion))
