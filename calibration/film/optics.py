"""Where a point of the sheet lies on the table, and where that is in a frame.

The *stage* is the picture of an ideal camera that never moves, with room around the frame for shake and distortion.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.noise import heading, turned
from calibration.render.scene import Scene
from referee.common.arrays import Array, Points

SHAKE_ROOM = 0.12  # the stage is this much larger than the frame of a camera that moves
# A pose is one array, so that it can be interpolated. These name its parts.
PLACE, ANGLE, LIFTS, BOW = slice(0, 2), 2, slice(3, 5), slice(5, 7)


def open_sheet(scene: Scene, pose: Array, points_mm: Points, side: int | None = None) -> Array:
    """Points of the sheet (or of one half's surface, continued) over the table, as x, y and height in mm."""
    crease = scene.crease
    across, along = crease.offset(points_mm), (points_mm - crease.through_mm) @ heading(crease.angle)
    lift = pose[LIFTS][(across >= 0).astype(int) if side is None else side]
    flat = points_mm - scene.size_mm / 2 - (across * (1 - np.cos(lift)))[..., None] * crease.normal
    outward = np.abs(across) if side is None else across * (2 * side - 1)
    height = outward * np.sin(lift) + (np.stack([across, along], -1) / 100) ** 2 @ pose[BOW]
    return np.concatenate([turned(flat, pose[ANGLE]) + pose[PLACE], height[..., None]], -1)


@dataclass(frozen=True, eq=False)
class Barrel:
    """A wide lens, as a mild fisheye: at r half-diagonals it shows what an ideal lens shows at tan(ar) / a.

    Here a² is three times `strength`. The product fits another formula, as it would have to for a real lens.
    """

    size_px: tuple[int, int]
    strength: float
    centre_px: Points

    def _through(self, curve: Callable[[Array], Array], points_px: Points) -> Points:
        outward = points_px - self.centre_px
        radii = np.linalg.norm(outward, axis=-1, keepdims=True) * 2 / np.hypot(*self.size_px)
        angles = np.maximum(radii * np.sqrt(3 * self.strength), 1e-9)
        return np.asarray(self.centre_px + outward * curve(angles) / angles)

    def straighten(self, points_px: Points) -> Points:
        """Where an ideal lens would show these points of a picture."""
        return self._through(np.tan, points_px)

    def bend(self, points_px: Points) -> Points:
        """The inverse of `straighten`."""
        return self._through(np.arctan, points_px)


def wide_lens(rng: Generator, size_px: tuple[int, int]) -> Barrel:
    """A lens like a wide webcam's or an action camera's, a little off the middle of its sensor."""
    return Barrel(size_px, rng.uniform(0.15, 0.28), np.array(size_px) * (0.5 + rng.normal(0, 0.008, 2)))


@dataclass(frozen=True, eq=False)
class Camera:
    """A camera over the table. A `sway` is how far it has moved: x and y in mm on the table, and roll."""

    lens: Barrel
    stage_px: tuple[int, int]
    turn: Array
    distance_mm: float
    zoom_px: float
    mirrored: bool = False

    @property
    def px_per_mm(self) -> float:
        return self.zoom_px / self.distance_mm

    def to_stage(self, over_table_mm: Array) -> Points:
        """Where points over the table are on the stage."""
        seen = (over_table_mm * [1, 1, -1]) @ self.turn.T
        on_axis = self.lens.centre_px + np.subtract(self.stage_px, self.lens.size_px) // 2
        return np.asarray(seen[..., :2] / (seen[..., 2:] + self.distance_mm) * self.zoom_px + on_axis)

    @cached_property
    def _stage_to_table(self) -> Array:
        square = np.array([[0, 0, 0], [100, 0, 0], [100, 100, 0], [0, 100, 0]], np.float32)
        return cv2.getPerspectiveTransform(self.to_stage(square).astype(np.float32), square[:, :2].copy())

    def on_table(self, points_px: Points) -> Points:
        """The points of the table at these points of the stage."""
        return cv2.perspectiveTransform(points_px.reshape(-1, 1, 2), self._stage_to_table).reshape(points_px.shape)

    def behind(self, over_table_mm: Array) -> Points:
        """The points of the table that these points hide."""
        return self.on_table(self.to_stage(over_table_mm))

    def stage_to_frame(self, points_px: Points, sway: Array) -> Points:
        """Where points of the stage are in the frame."""
        size, middle = self.lens.size_px, self.lens.centre_px
        ideal = points_px - np.subtract(self.stage_px, size) // 2 - sway[:2] * self.px_per_mm
        seen = self.lens.bend(turned(ideal - middle, -sway[2]) + middle)
        return np.asarray(seen * [-1, 1] + [size[0] - 1, 0]) if self.mirrored else seen

    def frame_to_stage(self, points_px: Points, sway: Array) -> Points:
        """The inverse of `stage_to_frame`."""
        size, middle = self.lens.size_px, self.lens.centre_px
        seen = points_px * [-1, 1] + [size[0] - 1, 0] if self.mirrored else points_px
        ideal = turned(self.lens.straighten(seen) - middle, sway[2]) + middle
        return np.asarray(ideal + sway[:2] * self.px_per_mm + np.subtract(self.stage_px, size) // 2)


def place_camera(rng: Generator, scene: Scene) -> Camera:
    """A webcam that sees all of the sheet, with room for it to move."""
    tags, wide = scene.tags, "wide-angle" in scene.tags
    size = (1280, 720) if "720p" in tags else (1920, 1080)
    lens = wide_lens(rng, size) if wide else Barrel(size, 0.0, np.array(size) / 2)
    room = 1 / (1 - 1.2 * lens.strength) + SHAKE_ROOM * bool(tags & {"hand-held", "bumped"})
    roll = np.pi * (rng.integers(2) + 0.5 * ("upright" not in tags)) + rng.normal(0, 0.04)
    tilt = heading(rng.uniform(0, 7)) * rng.uniform(0, 0.3)
    turn = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.r_[tilt, 0])[0]
    stage = (round(size[0] * room), round(size[1] * room))
    camera = Camera(lens, stage, turn, rng.uniform(*((240, 300) if wide else (400, 520))), 1.0, "mirrored" in tags)
    corners = camera.to_stage(open_sheet(scene, np.zeros(7), shapely.get_coordinates(scene.sheet)))
    reach = np.abs(corners - camera.to_stage(np.zeros(3))).max(0)
    fill = rng.uniform(0.85, 0.93) - 0.04 * bool(tags & {"hand-held", "bumped"}) + 0.3 * lens.strength
    return replace(camera, zoom_px=float((np.array(size) / 2 / reach).min() * fill))
