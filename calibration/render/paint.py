"""From ink in millimetres to a picture of the flat sheet."""

import math

import cv2
import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.render.materials import real_sheet
from calibration.render.noise import field, pick
from calibration.render.pens import Ink
from calibration.render.scene import Scene
from calibration.render.texture import along_paths, toothed
from referee.common.arrays import Array, Image, Points

EXACT_PX_PER_MM = 26  # edges that margins are measured to are laid down this finely, then averaged
PAPER_TINTS_BGR = (
    (0.4, 0.6, 0.75),
    (0.8, 0.72, 1),
    (1, 0.87, 0.7),
    (0.7, 0.95, 0.72),
    (0.45, 0.72, 1),
    (0.7, 0.7, 0.7),
)
SHIFT = 4  # OpenCV's drawing takes coordinates with this many binary places


def fixed(points_px: Points) -> Array:
    """Coordinates, counted from a picture's corner, as OpenCV's drawing wants them."""
    return np.asarray(np.round((points_px - 0.5) * 2**SHIFT), np.int32)


def cover(region: BaseGeometry, corner_px: Points, shape: tuple[int, ...], px_per_mm: float) -> Image:
    """The share of each pixel that a region covers, from 0 to 255."""
    times = math.ceil(EXACT_PX_PER_MM / px_per_mm)
    fine = np.zeros((shape[0] * times, shape[1] * times), np.uint8)
    trimmed = region.buffer(-0.45 / (px_per_mm * times))  # filling includes the pixels on the edge
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(trimmed))]
    if rings:
        cv2.fillPoly(fine, [fixed((ring * px_per_mm - corner_px) * times) for ring in rings], 255, shift=SHIFT)
    return cv2.resize(fine, (shape[1], shape[0]), interpolation=cv2.INTER_AREA)


def _coverage(ink: Ink, corner_px: Points, shape: tuple[int, ...], px_per_mm: float) -> Image:
    if ink.stamp is not None:
        corners = (ink.paths_mm[0][:3] * px_per_mm - corner_px - 0.5).astype(np.float32)
        shrink = min(1.0, 1.5 * math.dist(corners[0], corners[1]) / ink.stamp.shape[1])
        stamp = cv2.resize(ink.stamp.astype(np.float32), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        own = (np.array([[0, 0], [1, 0], [1, 1]]) * stamp.shape[::-1] - 0.5).astype(np.float32)
        return cv2.warpAffine(stamp, cv2.getAffineTransform(own, corners), (shape[1], shape[0]))
    if ink.exact:
        if ink.filled:
            region = ink.region or shapely.Polygon(ink.paths_mm[0]).buffer(0)
        else:
            lines = shapely.MultiLineString(list(ink.paths_mm)).simplify(0.01)
            region = lines.buffer(ink.pen.width_mm / 2, quad_segs=4)
        return cover(region, corner_px, shape, px_per_mm) * np.float32(1 / 255)
    canvas = np.zeros(shape, np.uint8)
    paths = [fixed(path * px_per_mm - corner_px) for path in ink.paths_mm]
    if ink.filled:
        return cv2.fillPoly(canvas, paths, 255, cv2.LINE_AA, SHIFT) * np.float32(1 / 255)
    wanted = ink.pen.width_mm * px_per_mm
    thickness = max(1, round(wanted - 1))
    cv2.polylines(canvas, paths, False, 255, thickness, cv2.LINE_AA, SHIFT)
    return canvas * np.float32(min(1, wanted / (thickness + 0.6)) / 255)


def lay_ink(rng: Generator, paper: Image, ink: Ink, px_per_mm: float, depth: float) -> None:
    """Add ink to a picture of the sheet. `depth` runs from a pigment (0) to a dye (1)."""
    every, reach = np.concatenate(ink.paths_mm), ink.pen.width_mm / 2 + 3 * ink.soft_mm + 0.4
    low = np.maximum(np.floor((every.min(0) - reach) * px_per_mm), 0).astype(int)
    high = np.maximum(np.ceil((every.max(0) + reach) * px_per_mm), 0).astype(int)
    window = paper[low[1] : high[1], low[0] : high[0]]
    if not window.size:
        return
    shape = window.shape[:2]
    if ink.pen.strip is not None and not ink.filled and ink.stamp is None:
        paths = [path * px_per_mm - low - 0.5 for path in ink.paths_mm]
        amount = along_paths(rng, ink.pen.strip, paths, max(ink.pen.width_mm, 0.2) * px_per_mm, shape)
    else:
        amount = _coverage(ink, low, shape, px_per_mm)
        amount = toothed(rng, amount, ink.pen.tooth, px_per_mm) if ink.pen.tooth else amount
    if ink.opaque:
        window[:] = window + amount[..., None] * (np.array(ink.pen.rgb[::-1]) * 255 - window)
        return
    if ink.soft_mm * px_per_mm > 0.4:
        amount = cv2.GaussianBlur(amount, (0, 0), ink.soft_mm * px_per_mm)
    if ink.pen.grain:
        amount *= np.clip(1 + ink.pen.grain * field(rng, shape, rng.uniform(0.12, 0.36) * px_per_mm), 0, 1.6)
    if ink.patchy:
        amount *= np.clip(1 + ink.patchy * field(rng, shape, (1.2 if ink.filled else 6) * px_per_mm), 0, 1.6)
    # Thin ink lies between a dye, which multiplies, and a pigment, which covers a share of the paper.
    levels, colour = np.arange(256)[:, None] / 200, np.array(ink.pen.rgb[::-1])
    passed = depth * colour**levels + (1 - depth) * np.maximum(1 - levels * (1 - colour), colour * 0.8)
    table = np.round(passed * 255).astype(np.uint8)[:, None]
    filter_ = cv2.applyColorMap(cv2.convertScaleAbs(amount, alpha=200 * ink.strength), table)
    window[:] = cv2.multiply(window, filter_, scale=1 / 255)


def paint(rng: Generator, scene: Scene, px_per_mm: float) -> Image:
    """The sheet under even white light."""
    shape = (round(scene.size_mm[1] * px_per_mm), round(scene.size_mm[0] * px_per_mm))
    rough = rng.uniform(0.5, 3) * (2.5 if rng.random() < 0.08 else 1)
    fibres = field(rng, shape, rng.uniform(0.2, 0.8) * px_per_mm) * rough + field(
        rng, shape, 3 * px_per_mm
    ) * rng.uniform(0, 1.5)
    tint = (rng.uniform(0.5, 0.75), 0.95, 1.0) if "yellow-pad" in scene.tags else (rng.uniform(0.93, 1), 1.0, 1.0)
    if "coloured-paper" in scene.tags:
        tint = pick(rng, PAPER_TINTS_BGR)
    paper = cv2.merge([cv2.convertScaleAbs(fibres, alpha=share, beta=242 * share) for share in tint])
    if "crumpled" in scene.tags:
        facets = sum(np.abs(field(rng, shape, cell * px_per_mm)) * cell**0.5 for cell in (9, 22, 50))
        relief = cv2.Sobel(np.asarray(facets, np.float32), -1, 1, 0) * px_per_mm * rng.uniform(0.3, 2)
        paper = cv2.multiply(paper, cv2.merge([cv2.convertScaleAbs(relief, beta=190)] * 3), scale=1 / 200)
    if "real-paper" in scene.tags:
        paper = cv2.multiply(paper, real_sheet(rng, shape)[0], scale=1 / 200)
    if "real-print" in scene.tags:  # on the back
        back = cv2.convertScaleAbs(cv2.blur(real_sheet(rng, shape)[1], (3, 3)), alpha=-rng.uniform(0.1, 0.35), beta=255)
        paper = cv2.multiply(paper, cv2.merge([back] * 3), scale=1 / 255)
    depth = rng.random()
    for ink in sorted(scene.ink, key=lambda ink: ink.opaque):
        if ink.paths_mm:
            lay_ink(rng, paper, ink, px_per_mm, depth)
    return paper
