"""How far inside a shape the deciding point of a mark lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Points
from referee.game.board import Blot, Shape
from referee.game.chance import chance_positive
from referee.game.figures import inked_region
from referee.game.geometry import insides, polygons
from referee.game.rules import RuleSet

# A mark's edge is tried this often. The error is far smaller, except where the mark lies in a shape's corner.
EDGE_STEP_MM = 0.2
# Its interior is tried on shrunken copies of the edge, for a mark that covers the middle of a small shape.
INNER_RINGS = ((0.66, 4), (0.33, 8))  # the scale, and how many points of the edge go to one
INK_SPREAD_MM = 0.15  # a line's outer edge is inferred from its width, and is less well known than its inner one
# By the chance that an outline is misdrawn: the spread of a margin if it is. A doubtful one loses whole parts.
MISDRAWN_MM = ((0, 0.15), (0.7, 2.5))


def margin_mm(mark: Blot, shape: Shape, rules: RuleSet) -> float:
    """The margin of one mark against one shape: positive for a hit, negative for a miss."""
    return float(Contacts.of([mark], [shape]).margins_mm(rules)[0])


def margin_line(mark: Blot, inside: BaseGeometry, rules: RuleSet) -> BaseGeometry:
    """The line along which a margin is shown: from the mark's deciding point to the boundary of what is inside."""
    points = np.array([mark.centre_mm])
    if rules.deciding_point != "centre":
        edge = polygons([mark.edge_mm or (mark.centre_mm,)])[0].segmentize(EDGE_STEP_MM / 4)
        points = np.r_[points, shapely.get_coordinates(edge)]
    depths = _depths_mm(np.array([inside]), points)
    deciding = points[depths.argmin() if rules.deciding_point == "outermost" else depths.argmax()]
    return shapely.shortest_line(shapely.Point(deciding), inside.boundary)


def counts_as_inside(shape: Shape, rules: RuleSet) -> BaseGeometry:
    """The region that the deciding point of a mark must lie in."""
    if shape.stick:
        return inked_region(shape)
    bare: BaseGeometry = insides([shape])[0]
    return bare.buffer(shape.line_mm / 2) if rules.deciding_point == "centre" else bare


@dataclass(frozen=True, eq=False)
class Contacts:
    """Marks and shapes as geometry, so that many can be measured at once. `select` sets them side by side."""

    marks: Array
    centres_mm: Points
    insides: Array  # of a stick figure, with its ink
    lines_mm: Array
    sticks: Array
    misdrawn: Array  # see `Shape.p_misdrawn`
    spreads_mm: Array

    @classmethod
    def of(cls, marks: Sequence[Blot], shapes: Sequence[Shape]) -> Self:
        """The geometry of some marks and some shapes."""
        regions, sticks = insides(shapes), np.array([shape.stick for shape in shapes], bool)
        for index in np.flatnonzero(sticks).tolist():
            regions[index] = inked_region(shapes[index])
        shapely.prepare(regions)
        return cls(
            polygons([mark.edge_mm or (mark.centre_mm,) for mark in marks]),
            np.array([mark.centre_mm for mark in marks], float).reshape(-1, 2),
            regions,
            np.array([shape.line_mm for shape in shapes], float),
            sticks,
            np.array([shape.p_misdrawn for shape in shapes], float),
            np.array([mark.spread_mm for mark in marks], float),
        )

    def nearest(self, allowed: Array, slack_mm: float) -> tuple[Array, Array]:
        """The indices of each mark and of the allowed shapes that may be within `slack_mm` of its nearest."""
        if not allowed.any():
            return np.zeros(0, int), np.zeros(0, int)
        # A shape is no nearer than its bounding box, which rules out most pairs at little cost.
        marks, shapes = shapely.bounds(self.marks)[:, None], shapely.bounds(self.insides)[None]
        gaps = np.maximum(np.maximum(marks[..., :2] - shapes[..., 2:], shapes[..., :2] - marks[..., 2:]), 0)
        least = np.where(allowed, np.hypot(gaps[..., 0], gaps[..., 1]), np.inf)
        at_most = shapely.distance(shapely.points(self.centres_mm), self.insides[least.argmin(axis=1)])
        rows, columns = np.nonzero(least <= at_most[:, None] + slack_mm)
        return rows, columns

    def select(self, marks: Array, shapes: Array) -> Self:
        """Pairs of a mark and a shape, by their indices."""
        own = self.insides[shapes], self.lines_mm[shapes], self.sticks[shapes], self.misdrawn[shapes]
        return type(self)(self.marks[marks], self.centres_mm[marks], *own, self.spreads_mm[marks])

    def margins_mm(self, rules: RuleSet) -> Array:
        """The margin of each pair."""
        margins = np.empty(len(self.marks))
        for chosen, point in ((self.sticks, "deepest"), (~self.sticks, rules.deciding_point)):
            if chosen.any():
                margins[chosen] = self.select(chosen, chosen)._margins_mm(point)
        return margins

    def chances(self, margins_mm: Array) -> list[float]:
        """The chance that each pair is a hit, from its margin."""
        overlaps, spreads = margins_mm.tolist(), self.spreads_mm.tolist()
        for index in np.flatnonzero(self.sticks):
            spreads[index] = math.hypot(spreads[index], INK_SPREAD_MM)
            if overlaps[index] > 0:
                # No point is deep in a thin line, yet a line through the middle of a mark is far from missing it.
                mark = self.marks[index]
                shared = shapely.get_coordinates(shapely.segmentize(mark & self.insides[index], EDGE_STEP_MM))
                overlaps[index] = shapely.distance(mark.boundary, shapely.points(shared)).max(initial=overlaps[index])
        gross = np.hypot(spreads, np.interp(self.misdrawn, *MISDRAWN_MM))
        as_drawn, if_not = (np.array([*map(chance_positive, overlaps, each)]) for each in (spreads, gross))
        return list((as_drawn + self.misdrawn * (if_not - as_drawn)).tolist())

    def hits(self, rules: RuleSet) -> Array:
        """Whether each pair's margin is positive, which is much quicker to tell than its size."""
        hits = self._hits(rules.deciding_point)
        return np.where(self.sticks, self._hits("deepest"), hits) if self.sticks.any() else hits

    def _margins_mm(self, deciding_point: str) -> Array:
        if deciding_point == "centre":
            return np.asarray(_depths_mm(self.insides, self.centres_mm) + self.lines_mm / 2)
        # A mark wholly on one side of the boundary may be decided by its nearest point, which shapely finds exactly.
        sign = 1.0 if deciding_point == "deepest" else -1.0
        across = self._hits(deciding_point) == (sign > 0)
        margins = np.empty(len(self.marks))
        margins[~across] = -sign * shapely.distance(self.marks[~across], shapely.boundary(self.insides[~across]))
        if across.any():
            margins[across] = sign * _reach_mm(self.marks[across], self.centres_mm[across], self.insides[across], sign)
        return margins

    def _hits(self, deciding_point: str) -> Array:
        if deciding_point == "centre":
            return np.asarray(self._margins_mm(deciding_point) > 0)
        if deciding_point == "outermost":
            return np.asarray(shapely.contains_properly(self.insides, self.marks))
        return np.asarray(shapely.intersects(self.insides, self.marks))


def _depths_mm(regions: Array, points: Points) -> Array:
    """The signed distance of each point from the boundary of its region, positive inside."""
    distances = shapely.distance(shapely.boundary(regions), shapely.points(points))
    return np.asarray(np.where(shapely.contains_xy(regions, points), distances, -distances))


def _reach_mm(marks: Array, centres: Points, regions: Array, sign: float) -> Array:
    """How far each mark reaches into its region (`sign` 1) or out of it (`sign` -1), given that it does."""
    edge, owners = shapely.get_coordinates(shapely.segmentize(marks, EDGE_STEP_MM), return_index=True)
    inner = [centres[owners[::step]] * (1 - scale) + edge[::step] * scale for scale, step in INNER_RINGS]
    inner_points = np.concatenate([centres, *inner])
    inner_owners = np.concatenate([np.arange(len(marks)), *(owners[::step] for _, step in INNER_RINGS)])
    inked = shapely.intersects_xy(marks[inner_owners], inner_points)
    points, owners = np.concatenate([edge, inner_points[inked]]), np.concatenate([owners, inner_owners[inked]])

    across = shapely.contains_xy(regions[owners], points) == (sign > 0)
    boundaries = shapely.boundary(regions)
    reach = np.zeros(len(marks))
    np.maximum.at(reach, owners[across], shapely.distance(boundaries[owners[across]], shapely.points(points[across])))
    for index in np.flatnonzero(reach == 0):  # a sharp corner of the outline has slipped between the points tried
        part = marks[index] & regions[index] if sign > 0 else marks[index] - regions[index]
        if part.area > 0:
            reach[index] = part.representative_point().distance(boundaries[index])
    return reach
