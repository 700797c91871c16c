"""What was seen in a photo, with its doubt and with no rulings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from referee.common.errors import NoGameError
from referee.game.board import Blot, Board, Doubt, Fold, Player, Point, Ring, Shape, Shot
from referee.game.printed import BoardCode
from referee.game.rules import Agreement
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap


@dataclass(frozen=True)
class Hints:
    """What people tell the referee about a photo before it looks."""

    paper_mm: Point | None = None  # either way round
    corners_px: Ring | None = None  # four, in any order
    fold_px: tuple[Point, Point] | None = None  # any two points on the fold
    dots_px: tuple[Point, ...] = ()  # the dots of shots that were lost
    closer: tuple[Photo, ...] = ()  # nearer photos of parts of the same sheet
    shapes_px: tuple[Point, ...] = ()  # a point in or on each shape that was lost
    shapes_each: int | None = None  # how many shapes each side drew
    sheet: int = 0  # which of several sheets to read, counted row by row


NO_HINTS = Hints()


@dataclass(frozen=True)
class Pen:
    """A player's ink."""

    name: str  # a plain word: "blue", "black", "pencil"
    rgb: tuple[int, int, int]  # as it would look on white paper


@dataclass(frozen=True, eq=False)
class CloserView:
    """A nearer photo, placed on the sheet."""

    index: int  # of the photo, in `Hints.closer`
    sheet_map: SheetMap
    shot_ids: tuple[str, ...]  # the shots that were measured again in it


@dataclass(frozen=True, eq=False)
class Reading:
    """All that one photo shows. With no fold, every shape is given to A and there are no shots."""

    sheet_map: SheetMap
    size_mm: Point  # of the sheet as it lies in the photo, or of the part in view if its edges are not
    corners_px: Ring | None
    area_mm: Ring | None  # see `Board`
    fold: Fold | None
    shapes: tuple[Shape, ...]
    shots: tuple[Shot, ...] = ()
    maybe_shots: tuple[Shot, ...] = ()
    stray_blots: tuple[Blot, ...] = ()  # belonging to no shot
    pens: Mapping[Player, Pen] = field(default_factory=dict)  # both players may have the same
    doubts: tuple[Doubt, ...] = ()
    added_ids: tuple[str, ...] = ()  # the shots and shapes that came from `Hints.dots_px` and `Hints.shapes_px`
    closer: tuple[CloserView, ...] = ()
    why_no_game: str | None = None
    code: BoardCode | None = None  # on one of the referee's own printed boards
    ordered: bool = False  # see `Board`
    maybe_shapes: tuple[Shape, ...] = ()
    sheets: int = 1  # in the photo; `Hints.sheet` chooses among them, and any may hold no game

    def no_game(self) -> NoGameError:
        """Why there is none. Where there are shapes, people may know the fold."""
        error = NoGameError(self.why_no_game)
        return error.with_remedy("fold") if self.shapes else error

    def board(self) -> Board:
        """The game on the sheet. Raises `NoGameError` if there is none."""
        if self.why_no_game is not None or self.fold is None:
            raise self.no_game()
        parts = self.shapes, self.shots, self.maybe_shots, self.doubts, self.ordered, self.maybe_shapes
        return Board(self.area_mm, self.fold, *parts, pens=len({pen.name for pen in self.pens.values()}))


@dataclass(frozen=True, eq=False)
class SpotReading:
    """One mark and the shape nearest to it, from a lone close-up."""

    sheet_map: SheetMap
    size_mm: Point
    shape: Shape
    mark: Blot
    doubts: tuple[Doubt, ...] = ()

    def under(self, agreement: Agreement) -> Self:
        """With its shape as the agreement makes it a target."""
        return replace(self, shape=agreement.target(self.shape))
