"""The ground that shapes are dealt on: a fold through the middle of a frame, and places on player A's half."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from referee.game.board import Fold, Point
from referee.game.printed import frame_mm
from referee.play.lots import Lots, heading

EDGE_GAP_MM = 4.0  # from a shape to the frame or a no-play zone, with room for a dot's width
FOLD_GAP_MM = 7.0  # a crease wanders, and paper lifts beside it
SHAPE_GAP_MM = 5.0  # no mark can touch two shapes
SQUARE_MM = 6.0  # fine enough to tell a half's area to a few parts in a hundred
TRIES = 150  # places for one shape, before its half is given up


@dataclass(frozen=True)
class Ground:
    """An upright page with a fold at an angle, anticlockwise from level. Places are measured from its middle."""

    paper_mm: Point
    angle_deg: float  # from 0 up to 180

    @cached_property
    def normal(self) -> Point:
        """Across the fold into B's half, which is the lower, or the right beside a steep fold, as in a verdict."""
        cosine, sine = heading(self.angle_deg)
        return (sine, cosine) if self.angle_deg < 135 else (-sine, -cosine)

    @cached_property
    def reach_mm(self) -> Point:
        """From the middle to the frame's side, and to its foot."""
        right, foot = frame_mm(self.paper_mm)[2]
        return right - self.paper_mm[0] / 2, foot - self.paper_mm[1] / 2

    @property
    def fold(self) -> Fold:
        """The fold, from edge to edge of the paper."""
        way = self.normal[1], -self.normal[0]
        length = min(side / 2 / abs(step) for side, step in zip(self.paper_mm, way, strict=True) if step)
        return Fold(*(self.on_page((way[0] * end, way[1] * end)) for end in (-length, length)))

    def on_page(self, place: Point) -> Point:
        """A place as a point of the page, to the micrometre."""
        return round(self.paper_mm[0] / 2 + place[0], 3), round(self.paper_mm[1] / 2 + place[1], 3)

    def mirror(self, place: Point) -> Point:
        """Where a place lands."""
        step = 2 * self.to_fold_mm(place)
        return place[0] + step * self.normal[0], place[1] + step * self.normal[1]

    def to_fold_mm(self, place: Point) -> float:
        """How far a place is from the fold; negative on B's half."""
        return -(place[0] * self.normal[0] + place[1] * self.normal[1])

    def to_edge_mm(self, place: Point) -> float:
        """How far a place is from the frame or a no-play zone; negative outside the playable part."""
        width, height = self.reach_mm
        return min(min(width - abs(x), height - abs(y)) for x, y in (place, self.mirror(place)))

    @property
    def room_mm2(self) -> float:
        """The area of a half that shapes may cover, counted in squares."""
        columns, rows = (range(-int(reach / SQUARE_MM), int(reach / SQUARE_MM) + 1) for reach in self.reach_mm)
        places = ((x * SQUARE_MM, y * SQUARE_MM) for x in columns for y in rows)
        return SQUARE_MM * SQUARE_MM * sum(self._holds(place, 0) for place in places)

    def _holds(self, place: Point, reach_mm: float) -> bool:
        return self.to_fold_mm(place) >= reach_mm + FOLD_GAP_MM and self.to_edge_mm(place) >= reach_mm + EDGE_GAP_MM

    def scatter(self, lots: Lots, reaches_mm: Sequence[float]) -> list[Point] | None:
        """A place on A's half for each of some discs, the largest first. None if one finds no room."""
        width, height = self.reach_mm
        places: list[Point] = []
        for reach in reaches_mm:
            for _ in range(TRIES):
                x, y = lots.between(-width, width), lots.between(-height, height)
                place = (x, y) if self.to_fold_mm((x, y)) > 0 else (-x, -y)
                gaps = (distance_mm(place, other) - size for other, size in zip(places, reaches_mm, strict=False))
                if all(gap >= reach + SHAPE_GAP_MM for gap in gaps) and self._holds(place, reach):
                    places.append(place)
                    break
            else:
                return None
        return places


def distance_mm(first: Point, second: Point) -> float:
    """As `math.dist`, whose last digit has changed between releases of Python."""
    across, down = first[0] - second[0], first[1] - second[1]
    return math.sqrt(across * across + down * down)
