"""Placing the sides that are out of the picture, from those that are in it."""

import math

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.game.paper import A4_MM
from referee.vision.sheet.geometry import is_convex, length
from referee.vision.sheet.perspective import USUAL_FOCAL

_SQUARE_SPREAD = 0.01  # radians by which a seen side may miss its direction on the sheet
_TILT_SPREAD = 0.25  # radians: people who photograph from near by hold the camera about level
_RATIO = A4_MM[1] / A4_MM[0]  # the longer of the usual papers, so that nothing is left out
_HIDDEN_SPREAD = 0.3  # of the logarithm of the sheet's length over the length in view: people frame most of it
_EXCESS_SPREAD = 0.08  # likewise, by which errors of perspective make the part in view longer than the sheet
_HORIZON = 0.3  # a point of the table is at most three times as far off as the middle of the picture


def complete_sides(sides: list[Points], seen: Array, half_size: Points) -> list[Points]:
    """Move the unseen sides to make a rectangle of paper's proportions that holds all that is in view.

    They stay along the picture's border if the seen ones fit no such rectangle.
    """
    if seen.all():
        return sides
    focal = USUAL_FOCAL * 2 * float(np.hypot(*half_size))
    turn = _orientation(np.array([[side[0], side[-1]] for side in sides]) / focal, seen)
    to_sheet = turn.T @ np.diag([1 / focal, 1 / focal, 1])
    picture = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half_size
    outline = np.array([side[0] for side in sides])
    visible = cv2.intersectConvexConvex(outline.astype(np.float32), picture.astype(np.float32))[1]
    if visible is None:
        return sides
    points = _lift(visible.reshape(-1, 2)) @ to_sheet.T
    if points[:, 2].min() < _HORIZON:
        return sides
    flat = points[:, :2] / points[:, 2:]
    (left, top), (right, bottom) = _grow(flat.min(axis=0), flat.max(axis=0), seen)
    # Lines of the sheet's plane, as lines of the picture.
    guesses = np.array([[0, 1, -top], [1, 0, -right], [0, 1, -bottom], [1, 0, -left]]) @ to_sheet
    starts, ends = (
        np.array([np.cross(*_lift(side[part])) if seen[i] else guesses[i] for i, side in enumerate(sides)])
        for part in (slice(2), slice(-2, None))
    )
    meetings = np.cross(np.roll(ends, 1, axis=0), starts)
    if (np.abs(meetings[:, 2]) * 4 * focal <= length(meetings)).any():
        return sides
    corners = meetings[:, :2] / meetings[:, 2:]
    if not is_convex(corners):
        return sides
    return [_between(side if seen[i] else side[:0], corners[i], corners[(i + 1) % 4]) for i, side in enumerate(sides)]


def _lift(points: Points) -> Array:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


def _between(side: Points, start: Points, end: Points) -> Points:
    places = (side[1:-1] - start) @ (end - start) / length(end - start) ** 2
    return np.vstack([start, side[1:-1][(places > 0.01) & (places < 0.99)], end])


def _orientation(chords: Points, seen: Array) -> Array:
    """The least tilted rotation whose columns run along side 0, along side 1 and into the sheet.

    Six Gauss-Newton steps, since importing scipy's solver would take longer than finding the sheet.
    """
    index = np.flatnonzero(seen)
    planes = np.cross(_lift(chords[index, 0]), _lift(chords[index, 1]))  # through the lens and each seen side
    planes /= np.linalg.norm(planes, axis=1, keepdims=True)
    dx, dy = chords[index[0], 1] - chords[index[0], 0]
    turn = cv2.Rodrigues(np.array([0, 0, math.atan2(dy, dx) - index[0] * math.pi / 2]))[0]
    for _ in range(6):
        along, normal = turn.T[index % 2], turn[:, 2]
        errors = np.concatenate([(planes * along).sum(axis=1) / _SQUARE_SPREAD, normal[:2] / _TILT_SPREAD])
        slopes = np.vstack([np.cross(along, planes) / _SQUARE_SPREAD, np.cross(normal, np.eye(3)[:2]) / _TILT_SPREAD])
        turn = cv2.Rodrigues(np.asarray(np.linalg.lstsq(slopes, -errors)[0], float))[0] @ turn
    return np.asarray(turn)


def _grow(low: Points, high: Points, seen: Array) -> tuple[Points, Points]:
    """The likeliest box of paper's proportions that holds this one and moves none of its seen sides."""
    free_low, free_high = ~seen[[3, 0]], ~seen[[1, 2]]
    size, free = high - low, free_low | free_high
    options = []
    for axis in np.flatnonzero(free):
        for wanted in size[1 - axis] * np.array([_RATIO, 1 / _RATIO]):
            hidden = math.log(wanted / size[axis])
            doubt = max(hidden / _HIDDEN_SPREAD, -hidden / _EXCESS_SPREAD)
            options.append((doubt, np.eye(2)[axis] * max(0, wanted - size[axis])))
    growth = min(options, key=lambda option: option[0])[1]
    each = growth / np.maximum(free_low.astype(int) + free_high, 1)
    return low - each * free_low, high + each * free_high
