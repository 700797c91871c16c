"""What is on a sheet, in millimetres from its top left corner, with y downwards."""

import math
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from referee.common.errors import Remedy

Point: TypeAlias = tuple[float, float]
Ring: TypeAlias = tuple[Point, ...]  # a closed outline; the first point is not repeated
Stroke: TypeAlias = tuple[Point, ...]  # an open line
Player: TypeAlias = Literal["A", "B"]

PLAYERS: tuple[Player, Player] = ("A", "B")


def opponent(player: Player) -> Player:
    """The other player."""
    return "B" if player == "A" else "A"


def is_maybe(name: str) -> bool:
    """Whether an id is that of ink too doubtful to list, as in `maybe3`."""
    return name.startswith("maybe")


@dataclass(frozen=True)
class Fold:
    """The fold, from edge to edge. Seen from `start_mm` towards `end_mm`, player A's half is on the left."""

    start_mm: Point
    end_mm: Point

    @property
    def normal(self) -> Point:
        """The unit vector across the fold, into B's half."""
        (x0, y0), (x1, y1) = self.start_mm, self.end_mm
        length = math.hypot(x1 - x0, y1 - y0)
        return (y0 - y1) / length, (x1 - x0) / length

    def offset_mm(self, point: Point) -> float:
        """How far a point is from the fold: negative on A's half, positive on B's."""
        nx, ny = self.normal
        return (point[0] - self.start_mm[0]) * nx + (point[1] - self.start_mm[1]) * ny

    def half(self, point: Point) -> Player:
        """Whose half a point is on."""
        return "A" if self.offset_mm(point) < 0 else "B"

    def mirror(self, point: Point) -> Point:
        """Where a point lands when the sheet is folded."""
        (nx, ny), offset = self.normal, self.offset_mm(point)
        return point[0] - 2 * offset * nx, point[1] - 2 * offset * ny


@dataclass(frozen=True)
class Shape:
    """A target. Its id is its owner's letter and a number: `A1`."""

    id: str
    owner: Player
    outline_mm: Ring  # the middle of the pen line
    inside_mm: tuple[Ring, ...]  # the bare paper within the pen line; a narrow waist can part it in several
    line_mm: float  # the pen line's width
    crossed_out: bool = False
    strokes_mm: tuple[Stroke, ...] = ()  # the middles of the thin lines that hang on it: a mast, a barrel, limbs
    stick: bool = False  # whether it is mostly such lines, so that a mark on any of its ink hits it
    p_real: float = 1.0  # the chance that it is a shape of its own
    part_of: str | None = None  # if it is not: the shape that it is a part of, or None if it is an annotation
    p_crossed: float = 0.0  # the chance that it is crossed out, where that is to be weighed as a record of a hit
    p_misdrawn: float = 0.0  # the chance that its outline is grossly wrong beside any one mark


@dataclass(frozen=True)
class Blot:
    """A dot or a mark. One that was not seen lies where the fold would have put it."""

    centre_mm: Point
    edge_mm: Ring
    seen: bool = True
    spread_mm: float = 0.0  # the scale of the error in a margin measured from this blot; 0 is exact

    @classmethod
    def disc(cls, centre_mm: Point, radius_mm: float, *, seen: bool = True, spread_mm: float = 0.0) -> Self:
        """A round blot."""
        x, y = centre_mm
        turns = (math.tau * step / 48 for step in range(48))
        edge = tuple((x + radius_mm * math.cos(turn), y + radius_mm * math.sin(turn)) for turn in turns)
        return cls(centre_mm, edge, seen, spread_mm)


@dataclass(frozen=True)
class Shot:
    """A dot and its mark. Its id is its player's letter in lower case and a number: `b1`."""

    id: str
    by: Player
    dot: Blot
    mark: Blot
    p_by: float = 1.0  # the chance that `by` fired; otherwise the opponent did, and dot and mark change places
    p_real: float = 1.0  # the chance that it is a shot at all


@dataclass(frozen=True)
class Doubt:
    """Something wrong with the photo or its reading, which becomes a warning."""

    code: str
    message: str  # what, where and what to do
    where_mm: Ring | None = None
    unsettles: bool = True  # whether no outcome can be called certain
    ids: tuple[str, ...] = ()  # the shapes and shots that it is about
    remedies: tuple[Remedy, ...] = ()


def remark(code: str, message: str, *ids: str, remedies: tuple[Remedy, ...] = ()) -> Doubt:
    """A warning about these shapes and shots, or about the whole game, that does not unsettle the outcome."""
    return Doubt(code, message, unsettles=False, ids=ids, remedies=remedies)


@dataclass(frozen=True)
class Board:
    """One game as it stands on the paper."""

    area_mm: Ring | None  # the sheet, or a printed board's frame; None when its edges are unknown
    fold: Fold
    shapes: tuple[Shape, ...]
    shots: tuple[Shot, ...]
    maybe_shots: tuple[Shot, ...] = ()  # too unlikely to list, too likely to ignore when asking if the outcome is sure
    doubts: tuple[Doubt, ...] = ()
    ordered: bool = False  # whether the shots stand in the order of their firing, which only live play shows
    maybe_shapes: tuple[Shape, ...] = ()  # as `maybe_shots`. One that is `part_of` a listed shape lies within it
    added_ids: tuple[str, ...] = ()  # the shapes and shots that people added
    shapes_each: int | None = None  # how many shapes people say that each side drew
    pens: int = 0  # how many colours the players used, or 0 if that is not known
