"""The four-sided outlines that the lines can make, each side straight or with one kink."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.vision.sheet.evidence import NEUTRAL, EdgeLines
from referee.vision.sheet.geometry import area, cross, ramp, reach, side_vectors
from referee.vision.sheet.view import View

_MAX_STRAIGHT, _MAX_KINKED = 32, 14  # sides that are tried; the work grows with the fourth power of their number
_MAX_RIVALS = 1200  # the best supported are kept, which bounds the work on a tiled floor
_CLEAR_EXTRA = 0.4  # evidence this far above neutral is seldom given by anything but a sheet
_PARALLEL = math.cos(math.radians(10))  # a line counts for less for each better one this near its direction
_MAX_KINK = math.radians(40)  # a well tented sheet, seen steeply
_LEAST_ARM_PX = 8.0  # of support that each arm of a kinked side adds to the other's line
_CORNER = (math.radians(35), math.radians(145))  # what perspective can make of a right angle
_LEAST_AREA = 0.02  # of the picture: a smaller sheet could not be read
_LEAST_SIDE_PX = 30.0
_SHORTFALL_PX = (2.0, 16.0)  # of support lost before a corner: from a worn tip to an edge that is not there
_SHORTFALL_STATIONS = 20  # how far from the corner that is counted
_OVERRUN_PX = (6.0, 46.0)  # the stretch past a corner in which an edge should have stopped


@dataclass(frozen=True, eq=False)
class Rivals:
    """Outlines, clockwise in the view. Every array has a row for each, and most have a column for each side."""

    corners: Points
    kinks: Points  # the middle of a straight side
    seen: Array  # false where the side is the picture's border
    side_support: Array  # evidence above neutral, in pixels
    side_in_view: Array  # length that could be judged
    support: Array  # the mean along the whole outline
    overrun: Array  # from 0 to 8: how many of the sides' ends run on past their corner
    shortfall: Array  # from 0 to 8: how many stop short of it

    def take(self, rows: Array) -> Self:
        """Some of the outlines."""
        return type(self)(*(array[rows] for array in vars(self).values()))


@dataclass(frozen=True, eq=False)
class _Sides:
    """A side follows one line up to a joint and another from there. A place on it is measured from the joint."""

    lines: EdgeLines
    arms: Array  # (sides, 2): the line before the joint and the line after
    joints: Array  # (sides, 2): the joint's place on each

    def point(self, sides: Array, places: Array) -> Points:
        arm = (places > 0).astype(np.intp)
        line = self.arms[sides, arm]
        along = (self.joints[sides, arm] + places)[..., None]
        return np.asarray(self.lines.origins[line] + along * self.lines.directions[line])

    def value(self, table: Array, sides: Array, places: Array) -> Array:
        arm = (places > 0).astype(np.intp)
        return self.lines.look_up(table, self.arms[sides, arm], self.joints[sides, arm] + places)

    def total(self, sums: Array, sides: Array, places: Array) -> Array:
        arm = (places > 0).astype(np.intp)
        return np.asarray(
            self.value(sums, sides, places) - self.lines.look_up(sums, self.arms[sides, arm], self.joints[sides, arm])
        )


def find_rivals(view: View, lines: EdgeLines) -> Rivals:
    """The outlines that the best supported lines make. The picture's own border is always among them."""
    sides = _choose_sides(view, lines)
    places, turns_right = _crossings(sides)
    count = len(places)
    own = np.arange(count)[:, None]
    support, in_view = (sides.total(sums, own, places) for sums in (lines.support, lines.in_view))
    near, far = _OVERRUN_PX
    before, after = (
        sides.total(lines.support, own, places + end) - sides.total(lines.support, own, places + start)
        for start, end in ((-far, -near), (near, far))
    )
    before, after = (np.clip(part / ((1 - NEUTRAL) * (far - near)), 0, 1) for part in (before, after))

    late, early = (sides.value(table, own, places) for table in _shortfalls(lines.support))

    kinked, border = sides.arms[:, 0] != sides.arms[:, 1], own[:, 0] >= count - 4
    rings = _rings(places, turns_right, kinked, border)
    starts, ends = rings * count + np.roll(rings, 1, axis=1), rings * count + np.roll(rings, -1, axis=1)
    side_support = support.take(ends) - support.take(starts)
    perimeter = np.minimum((places.take(ends) - places.take(starts)).sum(axis=1), 4 * view.half_size.sum())
    mean = side_support.sum(axis=1) / perimeter
    best = np.argsort(np.where(border[rings].all(axis=1), -np.inf, -mean))[:_MAX_RIVALS]
    rings, starts, ends = rings[best], starts[best], ends[best]

    corners = sides.point(own, places).reshape(-1, 2)[starts]
    joints = sides.point(own[:, 0], np.zeros(count))[rings]
    rivals = Rivals(
        corners=corners,
        kinks=np.where(kinked[rings][..., None], joints, corners + side_vectors(corners) / 2),
        seen=~border[rings],
        side_support=side_support[best],
        side_in_view=in_view.take(ends) - in_view.take(starts),
        support=mean[best],
        overrun=(before.take(starts) + after.take(ends)).sum(axis=1),
        shortfall=(late.take(starts) + early.take(ends)).sum(axis=1),
    )
    return rivals.take(area(corners) >= _LEAST_AREA * 4 * view.half_size.prod())


def _choose_sides(view: View, lines: EdgeLines) -> _Sides:
    """The best supported lines, the pairs of lines that are better still when joined, and the four borders."""
    support, count = lines.support[:-4], len(lines.support) - 4
    ending, starting = _runs(support)
    # Ranked mainly by a higher standard than neutral, so that a short clear edge comes before a long streak of grain.
    clear_ending, clear_starting = _runs(support - _CLEAR_EXTRA * lines.in_view[:-4])
    merit = ending.max(axis=1) / 8 + clear_ending.max(axis=1)
    better = (merit[:, None] <= merit) & (lines.directions[:count] @ lines.directions[:count].T > _PARALLEL)
    straight = np.argsort(-merit / (1 + better.sum(axis=1)))[: min(_MAX_STRAIGHT, np.count_nonzero(merit > 0))]

    origins, directions = lines.origins, lines.directions
    first, second = np.nonzero(directions[:count] @ directions[:count].T > math.cos(_MAX_KINK))
    on_first = reach(origins[first], directions[first], origins[second], directions[second])
    on_second = reach(origins[second], directions[second], origins[first], directions[first])
    into, out_of = lines.look_up(ending, first, on_first), lines.look_up(starting, second, on_second)
    gain = np.minimum(
        into - lines.look_up(ending, second, on_second), out_of - lines.look_up(starting, first, on_first)
    )
    usable = np.flatnonzero(
        (gain >= _LEAST_ARM_PX) & view.holds(origins[first] + on_first[:, None] * directions[first])
    )
    clear = np.minimum(lines.look_up(clear_ending, first, on_first), lines.look_up(clear_starting, second, on_second))
    pairs = usable[np.argsort(-(gain / 2 + clear)[usable])[:_MAX_KINKED]]

    plain = np.concatenate([straight, count + np.arange(4)])
    arms = np.vstack([np.stack([first[pairs], second[pairs]], axis=1), np.stack([plain, plain], axis=1)])
    joints = np.vstack([np.stack([on_first[pairs], on_second[pairs]], axis=1), np.zeros((len(plain), 2))])
    return _Sides(lines, arms, joints)


def _runs(support: Array) -> tuple[Array, Array]:
    """The support of the best stretch that ends at each station, and of the best that starts there."""
    return support - np.minimum.accumulate(support, axis=1), np.maximum.accumulate(support[:, ::-1], axis=1)[
        :, ::-1
    ] - support


def _shortfalls(support: Array) -> tuple[Array, Array]:
    """From 0 to 1 at each station: whether an edge starts only well after it, and whether one ended well before."""
    window = np.ones((1, _SHORTFALL_STATIONS), np.uint8)
    in_view = np.diff(support, axis=1) != 0
    lowest_ahead = cv2.erode(support, window, anchor=(0, 0))
    highest_behind = cv2.dilate(support, window, anchor=(_SHORTFALL_STATIONS - 1, 0))
    late, early = ramp(support - lowest_ahead, *_SHORTFALL_PX), ramp(highest_behind - support, *_SHORTFALL_PX)
    # For a corner out of the picture, what counts is where its side leaves the picture.
    first, last = in_view.argmax(axis=1), in_view.shape[1] - in_view[:, ::-1].argmax(axis=1)
    stations = np.arange(support.shape[1]).clip(first[:, None], last[:, None])
    return np.take_along_axis(late, stations, axis=1), np.take_along_axis(early, stations, axis=1)


def _crossings(sides: _Sides) -> tuple[Array, Array]:
    """For each side and each other, the place on the first where they cross, and whether that can be a corner."""
    count = len(sides.arms)
    joints, directions = sides.point(np.arange(count), np.zeros(count)), sides.lines.directions[sides.arms]
    places, turns = np.zeros((count, count)), np.zeros((count, count))
    for arm, other in ((0, 0), (0, 1), (1, 0), (1, 1)):
        mine, theirs = directions[:, None, arm], directions[None, :, other]
        here, there = (
            reach(joints[:, None], mine, joints[None], theirs),
            reach(joints[None], theirs, joints[:, None], mine),
        )
        real = ((here > 0) == arm) & ((there > 0) == other)
        places = np.where(real, here, places)
        turns = np.where(real, np.arctan2(cross(mine, theirs), (mine * theirs).sum(axis=-1)), turns)
    return places, (turns > _CORNER[0]) & (turns < _CORNER[1])


def _rings(places: Array, turns_right: Array, kinked: Array, border: Array) -> Array:
    """Every four sides that close clockwise, each ring once."""
    # A kink lies between its side's corners, so no corner may be on the wrong arm.
    corner = turns_right & ~(kinked[:, None] & (places < _LEAST_SIDE_PX / 2))
    corner &= ~(kinked[None] & (places.T > -_LEAST_SIDE_PX / 2))
    least = np.where(border, 1, _LEAST_SIDE_PX)[None, :, None]
    runs = corner[:, :, None] & corner[None] & (places[None] - places.T[:, :, None] > least)  # from a, along b, to c
    a, b, c = np.nonzero(runs)
    lowest = (a < b) & (a < c)
    a, b, c = a[lowest], b[lowest], c[lowest]
    path, d = np.nonzero(runs[b, c] & runs[c, :, a] & runs[:, a, b].T & (np.arange(len(places)) > a[:, None]))
    return np.stack([a[path], b[path], c[path], d], axis=1)
