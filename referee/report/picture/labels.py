"""Finding room for labels, so that none covers another or a mark."""

import math

import numpy as np

from referee.common.arrays import Array, Points
from referee.game.board import Point

TURNS = np.radians([0, 180, -40, 40, -140, 140, -90, 90])  # beside a point reads best
CHOICES = 8  # free places weighed for one label; any further would be far from what it names
STEP = 14  # pixels farther out for each further try


class Room:
    """The rectangles of a picture that are taken."""

    def __init__(self, width: int, height: int) -> None:
        self._size = np.array([width, height])
        self._lines = np.empty((0, 2))
        self._taken: list[tuple[float, float, float, float]] = []  # each a centre and half a size

    def take(self, centre: Point, size: Point) -> None:
        """Keep labels off a rectangle."""
        self._taken.append((*centre, size[0] / 2, size[1] / 2))

    def avoid(self, points: Points) -> None:
        """Keep labels off a line, given as close points, wherever they have a choice."""
        self._lines = np.concatenate([self._lines, points])

    def beside(self, point: Point, clearance: float, size: Point, tries: int = 1) -> Point | None:
        """Take the nearest free place round a point, if there is one within so many steps."""
        directions = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
        directions /= np.abs(directions).max(axis=1, keepdims=True)
        reaches = np.divide(size, 2) + clearance + 0.5 + STEP * np.arange(tries)[:, None, None]
        return self.among((point + directions * reaches).reshape(-1, 2), size)

    def among(self, centres: Points, size: Point) -> Point | None:
        """Take the first of these places that is free, preferring an early one that covers no line."""
        half, taken = np.divide(size, 2), np.array(self._taken).reshape(-1, 4)
        clashes = _within(centres, taken[:, :2], half + taken[:, 2:])
        free = ~clashes & (centres >= half + 4).all(axis=1) & (centres <= self._size - half - 4).all(axis=1)
        if not free.any():
            return None
        choices = centres[free][:CHOICES]
        on_line = _within(choices, self._lines, half[None] + 2)
        x, y = choices[on_line.argmin()].tolist()
        self.take((x, y), size)
        return x, y


def _within(points: Points, others: Points, reaches: Points) -> Array:
    """Whether each point is within reach of any of the others, both across and down."""
    across, down = (np.abs(points[:, axis, None] - others[:, axis]) < reaches[:, axis] for axis in (0, 1))
    return np.asarray((across & down).any(axis=1))


def gap_to(point: Point, centre: Point, size: Point) -> float:
    """The distance from a point to a rectangle."""
    return math.hypot(*(max(0.0, abs(p - c) - s / 2) for p, c, s in zip(point, centre, size, strict=True)))
