"""A sheet that is not flat, seen by a camera that is not square to it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from calibration.render.light import develop, illuminate
from calibration.render.noise import heading, pick
from calibration.render.paint import paint
from calibration.render.scene import Line, Scene, centre
from calibration.render.table import draw_things, place_things, table_top
from referee.common.arrays import Array, Points

SIZES_PX = {"720p": (720, 1280), "12mp": (3024, 4032), "1080p": (1080, 1920), "chat": (1200, 1600)}
USUAL_PX = (1728, 2304)
MESH_PX = 8  # the map from photo to sheet is solved this far apart, and interpolated


@dataclass(frozen=True, eq=False)
class View:
    """How the sheet lies and where the camera is."""

    size_px: tuple[int, int]
    crease: Line
    lifts: Array  # of each half about the crease, in radians
    curl: Array  # height in mm at 100 mm from the middle, along x and along y
    turn: Array
    distance_mm: float
    zoom_px: float = 1.0
    shift_px: Points | float = 0.0

    def to_px(self, points_mm: Points) -> Points:
        """Where points of the sheet are in the photo."""
        across = self.crease.offset(points_mm)
        lift = np.where(across < 0, self.lifts[0], self.lifts[1])
        flat = points_mm - self.crease.through_mm - (across * (1 - np.cos(lift)))[..., None] * self.crease.normal
        height = np.abs(across) * np.sin(lift) + (flat / 100) ** 2 @ self.curl
        seen = np.concatenate([flat, -height[..., None]], -1) @ self.turn.T
        return np.asarray(seen[..., :2] / (seen[..., 2:] + self.distance_mm) * self.zoom_px + self.shift_px)

    def px_per_mm(self, point_mm: Points) -> float:
        """The resolution at a point."""
        corner = self.to_px(point_mm + np.array([[0, 0], [0.1, 0], [0, 0.1]]))
        return float(np.sqrt(abs(np.linalg.det(corner[1:] - corner[0]))) * 10)


def choose_view(rng: Generator, scene: Scene, size_px: tuple[int, int] | None = None) -> View:
    """A view that fits the scene's conditions and keeps all the play in the picture."""
    tags, flat = scene.tags, "scan" not in scene.tags
    size = size_px or next((size for tag, size in SIZES_PX.items() if tag in tags), USUAL_PX)
    quarters = int(rng.integers(4))
    size = size[::-1] if quarters % 2 else size
    roll = quarters * np.pi / 2 + flat * (rng.uniform(-0.7, 0.7) if "askew" in tags else rng.normal(0, 0.06))
    tilt = heading(rng.uniform(0, 7)) * flat * (rng.uniform(0.55, 0.8) if "steep" in tags else rng.uniform(0, 0.35))
    turn = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.r_[tilt, 0])[0]
    lifts = (rng.uniform(0.08, 0.28, 2) * rng.choice([-1, 1]) if "tented" in tags else rng.normal(0, 0.025, 2)) * flat
    curl = rng.normal(0, 4.5 if "curled" in tags else 0.6, 2) * flat
    view = View(size, scene.crease, lifts, curl, turn, rng.uniform(330, 480) * (1.6 if "far" in tags else 1))
    if not flat:
        zoom = size[0] / scene.size_mm[quarters % 2]
        view = replace(view, size_px=(size[0], round(scene.size_mm[1 - quarters % 2] * zoom)))
    play = [shape.outline for shape in scene.shapes] + [blot for shot in scene.shots for blot in (shot.dot, shot.mark)]
    held, fill = (
        scene.sheet,
        rng.uniform(0.45, 0.6) if "far" in tags else 0.14 if "tiny" in tags else rng.uniform(0.78, 0.96),
    )
    if tags & {"close-up", "cut-off"}:
        inset = 25 if "close-up" in tags else 10
        held, fill = shapely.GeometryCollection([*play, held.buffer(-inset)]).convex_hull.buffer(4), 1.0
    outline = view.to_px(shapely.get_coordinates(held.segmentize(10)))
    low, high = outline.min(0), outline.max(0)
    zoom = float((view.size_px / (high - low)).min() * (fill if flat else 1))
    slack = view.size_px - (high - low) * zoom
    shift = slack * rng.uniform(0.3, 0.7, 2) - low * zoom
    if "half-out" in tags:
        shift[np.argmax(size)] += 0.3 * max(size)
    return replace(view, zoom_px=zoom, shift_px=shift)


def closer_view(rng: Generator, view: View, spot_mm: Points, span_mm: float) -> View:
    """A second view of the same sheet, `span_mm` wide, from another angle and with this spot near its middle."""
    turn = cv2.Rodrigues(np.array([0, 0, rng.uniform(0, 7)]))[0] @ cv2.Rodrigues(np.r_[rng.normal(0, 0.12, 2), 0])[0]
    near = replace(view, size_px=(1200, 1600), turn=turn, zoom_px=1.0, shift_px=0.0)
    near = replace(near, zoom_px=1200 / span_mm / near.px_per_mm(spot_mm))
    return replace(near, shift_px=near.size_px * rng.uniform(0.4, 0.6, 2) - near.to_px(spot_mm))


def _sheet_coordinates(view: View, size_mm: Points) -> Points:
    """For each pixel, the point of the sheet that it shows."""
    columns, rows = (-(-length // MESH_PX) for length in view.size_px)
    mesh = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) + 0.5) * MESH_PX - 0.5
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size_mm
    rough = cv2.getPerspectiveTransform(view.to_px(corners).astype(np.float32), corners.astype(np.float32))
    wanted = cv2.perspectiveTransform(mesh, rough)
    guess = wanted
    for _ in range(14):
        guess = np.clip(guess, -30, size_mm + 30)
        guess = guess + 0.8 * (wanted - cv2.perspectiveTransform(view.to_px(guess), rough))
    dense = cv2.resize(guess.astype(np.float32), (columns * MESH_PX, rows * MESH_PX))
    return dense[: view.size_px[1], : view.size_px[0]]


def photograph(rng: Generator, scene: Scene, view: View) -> bytes:
    """A JPEG of the scene."""
    px_per_mm = view.px_per_mm(scene.size_mm / 2)
    fine = float(np.clip(1.25 * px_per_mm, 6, 16))
    sheet = paint(rng, scene, fine)
    where_mm = _sheet_coordinates(view, scene.size_mm)
    where = where_mm * np.float32(fine) - np.float32(0.5)
    seen = cv2.remap(sheet, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    across = where_mm @ scene.crease.normal.astype(np.float32) > scene.crease.through_mm @ scene.crease.normal
    darker = cv2.convertScaleAbs(seen, alpha=1 - abs(view.lifts.sum()) * rng.uniform(0.1, 0.4))
    cv2.copyTo(darker, (across ^ (rng.random() < 0.5)).astype(np.uint8), seen)
    paper = np.full(sheet.shape[:2], 255, np.uint8)
    if "damaged" in scene.tags:  # a corner is torn off or turned under
        bite = np.array([[0, 0], [rng.uniform(4, 14), 0], [0, rng.uniform(4, 14)]]) * fine
        cv2.fillPoly(paper, [np.abs(bite - pick(rng, ((0, 0), paper.shape[::-1]))).astype(np.int32)], 0)
    alpha = cv2.remap(paper, where, None, cv2.INTER_LINEAR) / np.float32(255)
    top = table_top(rng, (seen.shape[0], seen.shape[1]), white="white-desk" in scene.tags)
    move = np.c_[np.eye(2), rng.normal(0, 0.8 * px_per_mm, 2)]
    shadow = cv2.stackBlur(cv2.warpAffine(alpha, move, view.size_px), (int(3 * px_per_mm) | 1,) * 2)
    lit = cv2.cvtColor(cv2.convertScaleAbs(shadow, alpha=-255 * rng.uniform(0.12, 0.4), beta=255), cv2.COLOR_GRAY2BGR)
    picture = cv2.blendLinear(seen, cv2.multiply(top, lit, scale=1 / 255), alpha, 1 - alpha)
    draw_things(rng, picture, place_things(rng, scene), view.to_px)
    glare_mm = centre(pick(rng, scene.shapes).outline) if "burnt-out" in scene.tags else rng.uniform(0, scene.size_mm)
    return develop(rng, illuminate(rng, picture, scene.tags, view.to_px(glare_mm), px_per_mm), scene.tags, px_per_mm)
