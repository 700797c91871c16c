"""The two faces of a sheet as ink is added, and their picture on the stage in any pose."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
import shapely

from calibration.film.game import Game
from calibration.film.optics import BOW, LIFTS, Camera, open_sheet
from calibration.film.timeline import Stroke
from calibration.render.paint import SHIFT, fixed, lay_ink, paint
from calibration.render.scene import Scene
from referee.common.arrays import Array, Image, Points

MESH_PX = 16  # maps are solved this far apart, and interpolated
SHOW_THROUGH = 0.06  # the share of the front's ink that is seen from the back
LEFT_BY_RUBBER = 0.1
SHADOW_PX = 6  # shadows are worked out in cells of this size
SHADOW_CAST = np.array([0.25, 0.15])  # how far a shadow falls to the side, for each millimetre of height


def dense_map(where: Callable[[Points], Points], size_px: tuple[int, int]) -> Image:
    """A smooth function's value at every pixel."""
    columns, rows = (-(-length // MESH_PX) + 2 for length in size_px)
    mesh = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) - 0.5) * MESH_PX - 0.5
    dense = cv2.resize(where(mesh).astype(np.float32), (columns * MESH_PX, rows * MESH_PX))
    return dense[MESH_PX : MESH_PX + size_px[1], MESH_PX : MESH_PX + size_px[0]]


class Paper:
    """One game's sheet. Time only runs forwards for it."""

    def __init__(self, seed: list[int], game: Game, strokes: list[Stroke], px_per_mm: float) -> None:
        self.scene, self.px_per_mm, self._seed, self._to_come = game.scene, px_per_mm, seed, list(strokes)
        rng = np.random.default_rng(seed)
        self._dry = [paint(rng, replace(game.scene, ink=ink), px_per_mm) for ink in (game.blank, [])]
        if game.printed is not None:
            printed = cv2.resize(game.printed, self._dry[0].shape[1::-1], interpolation=cv2.INTER_AREA)
            self._dry[0] = cv2.multiply(self._dry[0], printed, scale=1 / 255)
        self._spare = self._dry[1].copy()
        self._blank, self._depth = self._dry[0].copy(), rng.random()
        self.faces = self._dry

    def advance(self, t: float) -> bool:
        """Bring the ink up to a time, and say whether any was added."""
        waiting = len(self._to_come)
        while self._to_come and self._to_come[0].end_s <= t:
            stroke, rng = self._to_come.pop(0), np.random.default_rng([*self._seed, len(self._to_come)])
            if stroke.erases:
                self._erase(stroke)
            else:
                lay_ink(rng, self._dry[stroke.on_back], stroke.ink, self.px_per_mm, self._depth)
        self.faces = list(self._dry)
        wet = [stroke for stroke in self._to_come[:2] if stroke.start_s < t and not stroke.erases]
        for stroke in wet:
            face = self.faces[stroke.on_back] = self.faces[stroke.on_back].copy()
            lay_ink(np.random.default_rng(self._seed), face, stroke.so_far(t), self.px_per_mm, self._depth)
        return bool(wet) or len(self._to_come) < waiting

    def _erase(self, stroke: Stroke) -> None:
        paths = [np.rint(path * self.px_per_mm).astype(np.int32) for path in stroke.ink.paths_mm]
        where = cv2.polylines(np.zeros(self._blank.shape[:2], np.uint8), paths, False, 1, round(2.5 * self.px_per_mm))
        cv2.copyTo(
            cv2.addWeighted(self._dry[0], LEFT_BY_RUBBER, self._blank, 1 - LEFT_BY_RUBBER, 0), where, self._dry[0]
        )

    def lay_blank(self, stage: Image, camera: Camera, pose: Array) -> None:
        """Draw another sheet of the same paper, with nothing on it."""
        faces, self.faces = self.faces, [self._spare] * 2
        self.lay(stage, camera, pose)
        self.faces = faces

    def lay(self, stage: Image, camera: Camera, pose: Array) -> None:
        """Draw the sheet and its shadow on the stage, the lower half first."""
        scene, lifts = self.scene, pose[LIFTS]
        lower, upper = np.argsort(lifts).tolist()
        # The lower half runs on under the upper, so that no table shows along the crease.
        edges = {
            side: shapely.get_coordinates((scene.sheet & scene.crease.half(side).buffer(lap_mm)).segmentize(12))
            for side, lap_mm in ((lower, 0.6), (upper, 0.0))
        }
        raised = {side: open_sheet(scene, pose, edge, side) for side, edge in edges.items()}
        swinging = lifts[upper] > np.pi / 2
        _cast_shadow(stage, camera, [raised[lower]] if swinging else list(raised.values()))
        for side, edge in edges.items():
            if swinging and side == upper:
                _cast_shadow(stage, camera, [raised[upper]])
            outline = camera.to_stage(raised[side])
            face = self.faces[0]
            if shapely.is_ccw(shapely.linearrings(outline)) != shapely.is_ccw(shapely.linearrings(edge)):
                face = cv2.addWeighted(face, SHOW_THROUGH, self.faces[1], 1 - SHOW_THROUGH, 0)
            light = 1 - (0.2 + 0.1 * side) * abs(np.sin(lifts[side]))
            self._lay_half(stage, face, outline, _inverse(scene, camera, pose, side), light)

    def _lay_half(
        self, stage: Image, face: Image, outline_px: Points, to_mm: Callable[[Points], Points], light: float
    ) -> None:
        low, high = np.maximum(outline_px.min(0) - 2, 0).astype(int), np.maximum(outline_px.max(0) + 3, 0).astype(int)
        window = stage[low[1] : high[1], low[0] : high[0]]
        if not window.size:
            return
        where = dense_map(lambda px: to_mm(px + low) * self.px_per_mm - 0.5, (window.shape[1], window.shape[0]))
        seen = cv2.remap(face, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        seen = cv2.convertScaleAbs(seen, alpha=light)
        # OpenCV's smoothed edge lies half a pixel outside the polygon.
        inset = shapely.get_coordinates(shapely.Polygon(outline_px).buffer(-0.5, join_style="mitre"))
        if not len(inset):
            return
        ring = fixed(inset - low + 0.5)
        mask = cv2.fillPoly(np.zeros(window.shape[:2], np.uint8), [ring], 255, cv2.LINE_AA, SHIFT)
        rim = np.divmod(np.flatnonzero((mask > 0) & (mask < 255)), mask.shape[1])
        seen[rim] = window[rim] + (mask[rim] / 255)[:, None] * (seen[rim].astype(float) - window[rim])
        cv2.copyTo(seen, mask, window)


def _inverse(scene: Scene, camera: Camera, pose: Array, side: int) -> Callable[[Points], Points]:
    """The function from the stage to one half of the sheet."""
    corners, flat = shapely.get_coordinates(scene.sheet)[:4], pose.copy()
    flat[BOW] = 0
    seen = camera.to_stage(open_sheet(scene, flat, corners, side))
    plane = cv2.getPerspectiveTransform(seen.astype(np.float32), corners.astype(np.float32))

    def to_mm(mesh_px: Points) -> Points:
        guess = wanted = cv2.perspectiveTransform(mesh_px, plane)
        for _ in range(3 if pose[BOW].any() and abs(pose[LIFTS][side]) < 0.6 else 0):
            guess = np.clip(guess, -60, scene.size_mm + 60)
            guess = (
                guess + wanted - cv2.perspectiveTransform(camera.to_stage(open_sheet(scene, pose, guess, side)), plane)
            )
        return np.asarray(np.clip(guess, -60, scene.size_mm + 60))

    return to_mm


def _cast_shadow(stage: Image, camera: Camera, outlines_mm: list[Array]) -> None:
    fallen = [edge[:, :2] + (np.maximum(edge[:, 2:], 0) + 2) * SHADOW_CAST for edge in outlines_mm]
    outlines = [camera.to_stage(np.c_[edge, np.zeros(len(edge))]) for edge in fallen]
    every, reach = np.concatenate(outlines), 3 * SHADOW_PX
    low, high = np.maximum(every.min(0) - reach, 0).astype(int), np.maximum(every.max(0) + reach, 0).astype(int)
    window = stage[low[1] : high[1], low[0] : high[0]]
    if min(window.shape[:2]) < SHADOW_PX:
        return
    shade = np.full((window.shape[0] // SHADOW_PX, window.shape[1] // SHADOW_PX), 255, np.uint8)
    for outline in outlines:
        cells = (outline - low) * shade.shape[::-1] / window.shape[1::-1]
        cv2.fillPoly(shade, [fixed(cells)], 195, cv2.LINE_8, SHIFT)
    light = cv2.resize(cv2.blur(shade, (3, 3)), window.shape[1::-1])
    cv2.multiply(window, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), window, scale=1 / 255)
