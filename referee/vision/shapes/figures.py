"""Figures: drawings that may be shapes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Points
from referee.game.board import Fold, Player, Shape
from referee.game.evidence import expit, logit
from referee.vision.tracing import parts, point, ring

SURE = 0.75  # a belief that is beyond doubt
STICK = 0.3  # the thin lines of a stick figure, times its chance of being one, are so long beside its outlines
HAIR_MM = 0.04  # half the width that a thin line has in an outline


@dataclass(frozen=True, eq=False)
class Figure:
    """One drawing."""

    spaces: tuple[shapely.Polygon, ...]  # the bare paper within its outlines
    strokes: tuple[shapely.LineString, ...]  # the middles of its thin lines
    line_mm: float
    ink: Array
    core: float  # this and the rest are chances: that it is a figure, by the sheet network
    vote: float  # and by the figure network,
    lined: float  # that a line runs where it was traced,
    annotation: float  # that an annotation does,
    written_in: float  # that one lies within it,
    vague: float  # that a spot of its inside is misjudged,
    p_stick: float
    p_crossed: float
    aside: float  # that it is a name's box or a smiley, by the sheet network
    aside_vote: float  # and by the figure network,
    explained: float  # and that it is print, a ghost or the rim of a finger

    @cached_property
    def belief(self) -> float:
        """The chance that it is a figure, by both networks."""
        return float(expit(logit(np.array([self.core, self.vote])).mean()))

    @cached_property
    def inside(self) -> BaseGeometry:
        """All the paper that it encloses. A line between two of its spaces is within it."""
        if len(self.spaces) < 2:
            return self.spaces[0] if self.spaces else shapely.Polygon()
        closed = shapely.union_all(self.spaces).buffer(self.line_mm * 0.75).buffer(-self.line_mm * 0.75)
        return shapely.union_all([*(shapely.Polygon(part.exterior) for part in parts(closed)), *self.spaces])

    @cached_property
    def extent(self) -> BaseGeometry:
        """Its inside and its thin lines together."""
        return shapely.GeometryCollection([*self.spaces, *self.strokes])

    @cached_property
    def hull(self) -> BaseGeometry:
        return self.extent.convex_hull

    @cached_property
    def centre_mm(self) -> Points:
        return np.array(self.hull.centroid.coords[0])

    @cached_property
    def width_mm(self) -> float:
        return 2 * float(shapely.minimum_bounding_radius(self.hull)) + self.line_mm

    @property
    def stick(self) -> bool:
        """Whether it is mostly lines, as a stick man is."""
        return sum(stroke.length for stroke in self.strokes) * self.p_stick > STICK * self.inside.length

    def moved(self, move: Callable[[Points], Points]) -> "Figure":
        """The same figure in other millimetres."""
        spaces = tuple(part for space in self.spaces for part in parts(shapely.transform(space, move))[:1])
        return replace(self, spaces=spaces, strokes=tuple(shapely.transform(self.strokes, move)))

    def joined(self, part: "Figure") -> "Figure":
        """This figure with another as a part of it."""
        return replace(self, spaces=self.spaces + part.spaces, strokes=self.strokes + part.strokes)

    def half(self, fold: Fold) -> Player:
        return fold.half(point(self.centre_mm))

    def as_shape(self, owner: Player, shape_id: str) -> Shape:
        """Its outline runs along the lines that join its parts, and along every line of a stick figure."""
        body, *limbs = parts(self.inside.buffer(self.line_mm / 2, quad_segs=2)) or [shapely.Polygon()]
        outline: BaseGeometry = body
        for limb in [*limbs, *self.strokes * self.stick]:
            bridge = [] if outline.is_empty else [shapely.shortest_line(outline, limb)]
            outline = shapely.union_all([outline, *shapely.buffer([limb, *bridge], HAIR_MM, quad_segs=1)])
        return Shape(
            shape_id,
            owner,
            ring(parts(outline.simplify(0.05 if outline is body else 0.01))[0]),
            tuple(ring(part) for part in parts(self.inside)),
            self.line_mm,
            self.p_crossed > 0.5,
            tuple(ring(shapely.get_coordinates(stroke)) for stroke in self.strokes),
            self.stick,
            p_crossed=self.p_crossed,
        )
