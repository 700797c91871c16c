"""Straight lines that may be edges of the sheet, by a Hough transform in which each point votes along its own edge."""

import math

import cv2
import numpy as np

from referee.arrays import Array, Image, Points
from referee.vision.sheet.geometry import ramp
from referee.vision.sheet.view import View

_MAX_LINES = 44  # enough for a sheet's eight half sides among the grain, joints and clutter of a table
_LEAST_SLOPE = 0.003  # of tone a pixel: a step of 1%, which is white paper on a white desk
_CLEAR_SLOPE = 0.02  # a steeper edge is no more likely to be the sheet's
_ANGLES = 180
_SPREAD = np.arange(-4, 5)  # of the angles that a point votes for, about its own
_CELL_PX = 2.0  # a paper's edge is this straight
_LEAST_VOTES = 6  # a dozen pixels of faint edge


def find_lines(view: View) -> tuple[Points, Points]:
    """For each line, its point nearest to the view's centre and its direction."""
    points, angles, weights = _edge_points(view.ground)
    points = points - (view.half_size - 0.5).astype(np.float32)
    owners = _assign_to_lines(points, angles, weights, float(np.hypot(*view.half_size)))
    owned = owners >= 0
    return _fit_lines(points[owned], weights[owned], owners[owned])


def _edge_points(tones: Image) -> tuple[Points, Array, Array]:
    """Points on the ridges of the colour gradient, the angles of their normals, and how much each looks like an edge."""
    smooth = cv2.GaussianBlur(tones, (3, 3), 0)
    dx, dy = (cv2.Sobel(smooth, -1, x, 1 - x, scale=1 / 8) for x in (1, 0))
    xx, xy, yy = (cv2.transform(a * b, np.ones((1, 3))) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    slope = np.sqrt(xx + yy)
    xx, xy, yy = (cv2.blur(moment, (5, 5)) for moment in (xx, xy, yy))
    peak = np.zeros(slope.shape, bool)
    middle, upright = slope[1:-1, 1:-1], (xx > yy)[1:-1, 1:-1]
    peak[1:-1, 1:-1] = (middle > _LEAST_SLOPE) & (
        upright & (middle >= slope[1:-1, :-2]) & (middle >= slope[1:-1, 2:])
        | ~upright & (middle >= slope[:-2, 1:-1]) & (middle >= slope[2:, 1:-1])
    )
    index = np.flatnonzero(peak)
    around = cv2.blur(slope, (15, 15))
    xx, xy, yy, slope, around = (plane.ravel()[index] for plane in (xx, xy, yy, slope, around))
    # An edge has one direction, and stands out from its surroundings. Texture has many, or is the same all over.
    weights = ramp(np.hypot(xx - yy, 2 * xy) / (xx + yy), 0.5, 0.9) * ramp(slope / around, 1.1, 2.2)
    weights *= 0.4 + 0.6 * ramp(slope, _LEAST_SLOPE, _CLEAR_SLOPE)
    kept = weights > 0.1
    rows, columns = np.divmod(index[kept], tones.shape[1])
    angles = np.arctan2(2 * xy[kept], (xx - yy)[kept]) / 2
    return np.stack([columns, rows], axis=1).astype(np.float32), angles, weights[kept]


def _assign_to_lines(points: Points, angles: Array, weights: Array, radius: float) -> Array:
    """The number of the line that each point lies on, or -1."""
    half = math.ceil(radius / _CELL_PX) + 2
    turns = (np.rint(angles * (_ANGLES / np.pi)).astype(np.int32)[:, None] + _SPREAD) % _ANGLES
    table = np.arange(_ANGLES, dtype=np.float32) * np.float32(np.pi / _ANGLES)
    offsets = (points[:, :1] * np.cos(table)[turns] + points[:, 1:] * np.sin(table)[turns]) / _CELL_PX
    cells = turns * (2 * half + 1) + np.rint(offsets).astype(np.int32) + half
    votes = np.bincount(cells.ravel(), weights.repeat(len(_SPREAD)), _ANGLES * (2 * half + 1)).astype(np.float32)
    votes = cv2.sepFilter2D(votes.reshape(_ANGLES, -1), -1, np.array([0.5, 1, 0.5]), np.ones(1)).ravel()
    # Each point then keeps only its best line, which clears away the near copies of every strong one.
    chosen = cells[np.arange(len(cells)), votes[cells].argmax(axis=1)]
    kept = np.bincount(chosen, weights, len(votes)).astype(np.float32).reshape(_ANGLES, -1)
    kept = np.vstack([kept[-1:, ::-1], kept, kept[:1, ::-1]])  # half a turn on, a line is itself reversed
    block = np.ones((3, 3), np.uint8)
    totals = cv2.boxFilter(kept, -1, (3, 3), normalize=False)
    peaks = np.flatnonzero(((kept == cv2.dilate(kept, block)) & (kept > 0) & (totals >= _LEAST_VOTES))[1:-1])
    peaks = peaks[np.argsort(-totals[1:-1].ravel()[peaks])[:_MAX_LINES]]
    ranks = np.zeros(len(votes), np.uint8)
    ranks[peaks] = np.arange(len(peaks), 0, -1)
    grid = ranks.reshape(_ANGLES, -1)
    ranks = cv2.dilate(np.vstack([grid[-1:, ::-1], grid, grid[:1, ::-1]]), block)[1:-1].ravel()
    return np.asarray(ranks[chosen].astype(int) - 1)


def _fit_lines(points: Points, weights: Array, owners: Array) -> tuple[Points, Points]:
    owners = np.unique(owners, return_inverse=True)[1]
    x, y = points.astype(float).T
    total = np.bincount(owners, weights)
    mx, my, xx, xy, yy = (np.bincount(owners, weights * term) / total for term in (x, y, x * x, x * y, y * y))
    angles = np.arctan2(2 * (xy - mx * my), xx - mx * mx - yy + my * my) / 2
    directions, means = np.stack([np.cos(angles), np.sin(angles)], axis=1), np.stack([mx, my], axis=1)
    return means - directions * (means * directions).sum(axis=1, keepdims=True), directions
