"""A played sheet in millimetres, before any camera sees it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.render.noise import heading
from calibration.render.pens import Ink, Pen
from referee.common.arrays import Array, Points


@dataclass(frozen=True, eq=False)
class Line:
    """A straight line. Half 0 is on its negative side."""

    through_mm: Points
    angle: float

    @property
    def normal(self) -> Points:
        return heading(self.angle + np.pi / 2)

    def offset(self, points: Points) -> Array:
        return np.asarray((points - self.through_mm) @ self.normal)

    def mirror(self, points: Points) -> Points:
        return np.asarray(points - 2 * self.offset(points)[..., None] * self.normal)

    def across(self, region: BaseGeometry) -> Points:
        """Its two ends within a convex region."""
        reach = np.outer([-999, 999], heading(self.angle))
        return shapely.get_coordinates(shapely.LineString(self.through_mm + reach) & region)

    def half(self, side: int) -> shapely.Polygon:
        ends = self.through_mm + np.outer([-999, 999], heading(self.angle))
        return shapely.Polygon(np.r_[ends, ends[::-1] + self.normal * (2 * side - 1) * 999])


@dataclass(frozen=True, eq=False)
class TrueShape:
    side: int
    kind: str
    outline: shapely.Polygon
    ink: Ink
    lines: BaseGeometry | None = None  # that hang on it or join its parts; `outline` runs round these too
    stick: bool = False

    @cached_property
    def inside(self) -> BaseGeometry:
        return self.outline.buffer(-self.ink.pen.width_mm / 2)

    @cached_property
    def inked(self) -> BaseGeometry:
        """All its ink, and all that its ink encloses."""
        return self.outline.buffer(self.ink.pen.width_mm / 2)


@dataclass(frozen=True, eq=False)
class TrueShot:
    side: int
    dot: shapely.Polygon
    mark: shapely.Polygon
    mark_strength: float  # 0 if it did not transfer
    nearest: TrueShape
    margin_mm: float
    void: bool = False

    @property
    def hit(self) -> bool:
        return self.margin_mm > 0 and not self.void


@dataclass(eq=False)
class Scene:
    """Filled in step by step: paper, shapes, play, then whatever else people add."""

    tags: frozenset[str]
    rules: str
    paper: str
    size_mm: Points
    area: shapely.Polygon
    fold: Line  # as drawn
    crease: Line  # as folded
    pens: tuple[Pen, Pen]
    ink: list[Ink] = field(default_factory=list)
    shapes: list[TrueShape] = field(default_factory=list)
    shots: list[TrueShot] = field(default_factory=list)
    crossed: list[TrueShape] = field(default_factory=list)
    asides: list[BaseGeometry] = field(default_factory=list)  # closed outlines that are no shapes

    @property
    def sheet(self) -> shapely.Polygon:
        return shapely.box(0, 0, self.size_mm[0], self.size_mm[1])

    @cached_property
    def playable(self) -> BaseGeometry:
        return self.area & shapely.transform(self.area, self.fold.mirror)

    def standing(self, side: int) -> list[TrueShape]:
        taken = [shot.nearest for shot in self.shots if shot.hit]
        return [shape for shape in self.shapes if shape.side == side and shape not in taken]


def centre(blot: BaseGeometry) -> Points:
    """A blot's centre of area."""
    return np.array(blot.centroid.coords[0])


def true_margin(mark: BaseGeometry, shape: TrueShape, rules: str) -> float:
    """The margin by the rules' definition, written apart from the product's so that each checks the other."""
    middle, edge = centre(mark), shapely.get_coordinates(mark)
    region: BaseGeometry
    inner = np.r_[(edge + middle) / 2, middle[None]]
    points = np.r_[edge, inner[shapely.intersects_xy(mark, inner)]]
    if shape.stick:
        region, rules = shape.inked, "fold-to-fire"
    elif rules == "foldshot-digital":
        region, points = shape.outline, middle[None]
    else:
        region = shape.inside
    if region.is_empty:
        return -float(mark.distance(shape.outline)) - 1
    gaps = np.asarray(shapely.distance(shapely.points(points), region.boundary))
    depths = np.where(shapely.contains_xy(region, points[:, 0], points[:, 1]), gaps, -gaps)
    return float(depths.min() if rules == "foldshot" else depths.max())
