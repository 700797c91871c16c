"""What the coach's two charts show, for the picture and the page to draw alike.

Both are in millimetres as the player sees them: x is to their right, and y runs down towards them.
"""

import math
from dataclasses import dataclass

import shapely

from referee.game.board import Point, Ring
from referee.game.geometry import ring_points
from referee.game.judgement import Judgement
from referee.play.aim import bearings
from referee.play.coach import Review
from referee.play.hiding import centres_mm
from referee.report.coach.findings import FACING

RING_MM = 10  # between the rings of the aim plot
FEWEST_RINGS = 2


@dataclass(frozen=True)
class AimPlot:
    """Every target laid on one centre, with the marks round it."""

    rings_mm: tuple[int, ...]
    hits: tuple[Point, ...]
    misses: tuple[Point, ...]
    lean: Point | None  # the mean, only in the directions in which the coach claims a lean

    @property
    def key(self) -> str:
        """How to read it."""
        lean = " The orange arrow shows which way you often miss." if self.lean else ""
        return f"The middle is where you aimed. Full dots are hits, and rings are misses.{lean} {FACING}"


@dataclass(frozen=True)
class MappedShape:
    """One of a player's own shapes."""

    id: str
    outline: Ring
    middle: Point
    easy: bool


@dataclass(frozen=True)
class HalfMap:
    """A player's own half, with the fold along y = 0 at its top."""

    outline: Ring
    shapes: tuple[MappedShape, ...]
    safer: tuple[MappedShape, ...]

    @property
    def key(self) -> str:
        """How to read it."""
        safer = " Dashed ones show safer places." if self.safer else ""
        return f"This is your half, with the fold at the top. Orange shapes were easy to hit.{safer}"


def aim_plot(review: Review) -> AimPlot | None:
    """The plot, if any shot's target can be told."""
    grouping = review.grouping
    if grouping.mean_mm is None:
        return None
    points = [((round(each.right_mm, 1), round(-each.long_mm, 1)), each.hit) for each in grouping.offsets]
    rings = max(FEWEST_RINGS, *(math.ceil(math.hypot(*point) / RING_MM) for point, _ in points))
    (long_mm, right_mm), leans = grouping.mean_mm, set(grouping.leans)
    x = round(right_mm, 1) if leans & {"left", "right"} else 0.0
    y = round(-long_mm, 1) if leans & {"short", "long"} else 0.0
    return AimPlot(
        tuple(RING_MM * ring for ring in range(1, rings + 1)),
        tuple(point for point, hit in points if hit),
        tuple(point for point, hit in points if not hit),
        (x, y) if leans else None,
    )


def half_map(review: Review, judgement: Judgement) -> HalfMap | None:
    """The map, if the half's edges are known and it has an easy shape to point out."""
    placing, fold = review.placing, judgement.board.fold
    easy = {*placing.grouped, *placing.near_edge}
    if placing.half is None or not easy:
        return None
    ahead, right = bearings(fold, review.player)

    def seen(ring: Ring) -> Ring:
        steps = ring_points(ring) - fold.start_mm
        return tuple(zip((steps @ right).round(1).tolist(), (-steps @ ahead).round(1).tolist(), strict=True))

    own, safer = (
        tuple(
            MappedShape(shape.id, seen(shape.outline_mm), seen((tuple(middle),))[0], shape.id in easy)
            for shape, middle in zip(shapes, centres_mm(shapes), strict=True)
        )
        for shapes in (judgement.shapes(review.player), placing.safer)
    )
    return HalfMap(seen(tuple(map(tuple, shapely.get_coordinates(placing.half)[:-1]))), own, safer)
