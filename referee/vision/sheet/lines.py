"""Lines that may be the sheet's edges, by a gradient-directed Hough transform (O'Gorman and Clowes, 1976)."""

import math

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.vision.sheet.geometry import ramp
from referee.vision.sheet.slopes import CLEAR_OF_EDGE_PX, LEAST_SLOPE, Slopes
from referee.vision.sheet.view import View

_MAX_LINES = 48  # enough for a sheet's eight half sides among the grain, joints and clutter of a table
_COHERENT = (0.5, 0.9)  # an edge has one direction, where texture has many
_STANDS_OUT = (1.3, 6.0)  # steepness over the roughness of the smoother side: paper is smooth, and grain is not
_CLEAR_SLOPE = 0.02  # a steeper edge is no more likely to be the sheet's
_LEAST_WEIGHT = 0.08  # fainter votes cost time and change nothing
_ANGLES = 180
_SPREAD = np.arange(-4, 5, dtype=np.int32)  # of the angles that a point votes for, about its own
_CELL_PX = 2.0  # a paper's edge is this straight
_LEAST_VOTES = 4  # a dozen pixels of faint edge
_PARALLEL = 8  # angles: a line counts for less for each better one this near its direction, as in grain and print


def find_lines(view: View, slopes: Slopes) -> tuple[Points, Points]:
    """For each line, its point nearest to the view's centre and its direction."""
    weights = _weights(view, slopes)
    kept = np.flatnonzero(weights > _LEAST_WEIGHT)
    points, weights = slopes.points[kept], weights[kept]
    owners = _assign_to_lines(points, slopes.angles[kept], weights, float(np.hypot(*view.half_size)))
    owned = owners >= 0
    return _fit_lines(points[owned], weights[owned], owners[owned])


def _weights(view: View, slopes: Slopes) -> Array:
    """From 0 to 1, how much each point looks like a part of a sheet's edge."""
    x, y = view.to_index(slopes.points).T
    dx, dy = CLEAR_OF_EDGE_PX * np.cos(slopes.angles), CLEAR_OF_EDGE_PX * np.sin(slopes.angles)
    rows, columns = slopes.roughness.shape
    one, other = (
        slopes.roughness[
            np.rint(y + way * dy).astype(int).clip(0, rows - 1), np.rint(x + way * dx).astype(int).clip(0, columns - 1)
        ]
        for way in (-1, 1)
    )
    standing_out = ramp(slopes.steepness / (np.minimum(one, other) + LEAST_SLOPE / 6), *_STANDS_OUT)
    steep = 0.4 + 0.6 * ramp(slopes.steepness, LEAST_SLOPE, _CLEAR_SLOPE)
    return np.asarray(ramp(slopes.coherence, *_COHERENT) * standing_out * steep)


def _assign_to_lines(points: Points, angles: Array, weights: Array, radius: float) -> Array:
    """The number of the line that each point lies on, or -1."""
    half = math.ceil(radius / _CELL_PX) + 2
    turns = (np.rint(angles * (_ANGLES / np.pi)).astype(np.int32)[:, None] + _SPREAD) % _ANGLES
    table = np.arange(_ANGLES, dtype=np.float32) * np.float32(np.pi / _ANGLES)
    offsets = (points[:, :1] * np.cos(table)[turns] + points[:, 1:] * np.sin(table)[turns]) / _CELL_PX
    cells = turns * (2 * half + 1) + np.rint(offsets).astype(np.int32) + half
    votes: Array = np.bincount(cells.ravel(), weights.repeat(len(_SPREAD)), _ANGLES * (2 * half + 1)).astype(np.float32)
    votes = cv2.sepFilter2D(votes.reshape(_ANGLES, -1), -1, np.array([0.5, 1, 0.5]), np.ones(1)).ravel()
    # Each point then keeps only its best line, which clears away the near copies of every strong one.
    chosen = cells[np.arange(len(cells)), votes[cells].argmax(axis=1)]
    kept = np.bincount(chosen, weights, len(votes)).astype(np.float32).reshape(_ANGLES, -1)
    kept = np.vstack([kept[-1:, ::-1], kept, kept[:1, ::-1]])  # half a turn on, a line is itself reversed
    block = np.ones((3, 3), np.uint8)
    totals = cv2.boxFilter(kept, -1, (3, 3), normalize=False)
    peaks = np.flatnonzero(((kept == cv2.dilate(kept, block)) & (kept > 0) & (totals >= _LEAST_VOTES))[1:-1])
    strengths = totals[1:-1].take(peaks)
    order = np.argsort(-strengths)[: 4 * _MAX_LINES]
    peaks, strengths = peaks[order], strengths[order]
    apart = np.subtract.outer(*[peaks // (2 * half + 1)] * 2) % _ANGLES
    crowd = np.tril(np.minimum(apart, _ANGLES - apart) <= _PARALLEL).sum(axis=1)
    peaks = peaks[np.argsort(-strengths / (3 + crowd))[:_MAX_LINES]]
    ranks: Array = np.zeros(len(votes), np.uint8)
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
