"""Positions in a line or two. The sheet is A4, upright, with a level fold; A has the top half."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from referee.game.board import Blot, Board, Fold, Point, Ring, Shape, Shot

SHEET: Ring = ((0, 0), (210, 0), (210, 297), (0, 297))
LEVEL = Fold((0, 148.5), (210, 148.5))
TILTED = Fold((0, 43.5), (210, 253.5))  # at 45 degrees: the top right and bottom left corners fold onto the sheet


def drawn(name: str, outline: Sequence[Point], line_mm: float = 1.0, **more) -> Shape:
    bare = shapely.Polygon(outline).buffer(-line_mm / 2, join_style="mitre")
    inside = tuple(tuple(part.exterior.coords[:-1]) for part in shapely.get_parts(bare) if not part.is_empty)
    return Shape(name, name[0], tuple(outline), inside, line_mm, **more)


def middle(name: str) -> Point:
    """Where a shape lies by default: each side's shapes are in a row, 40 mm apart."""
    return 40.0 * int(name[1:]) - 15, 60.0 if name[0] == "A" else 220.0


def square(name: str, centre: Point | None = None, side: float = 20, **more) -> Shape:
    """With the default side and pen, the inside ends 9.5 mm from the centre."""
    (x, y), half = centre or middle(name), side / 2
    return drawn(name, [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)], **more)


def stick_man(name: str, centre: Point | None = None, *, head: bool = True, **more) -> Shape:
    """His body runs 8 mm up and down from the centre, his arms 8 mm to each side, and his head is above."""
    x, y = centre or middle(name)
    strokes = (((x, y - 8), (x, y + 8)), ((x - 8, y), (x + 8, y)))
    inside = square(name, (x, y - 11), 6).inside_mm if head else ()
    outline = ((x, y - 14), (x + 8, y), (x, y + 8), (x - 8, y))
    return Shape(name, name[0], outline, inside, 0.5, strokes_mm=strokes, stick=True, **more)


def maybe(number: int, piece, p_real: float, **more):
    """A shape or a shot that is too doubtful to list."""
    return replace(piece, id=f"maybe{number}", p_real=p_real, **more)


def shot(name: str, at: Point | str, dx: float = 0, *, seen=True, spread=0.0, fold=LEVEL, **more) -> Shot:
    """A shot whose mark, of radius 1 mm, is `dx` to the right of a point or of a shape's default place."""
    x, y = middle(at) if isinstance(at, str) else at
    mark = Blot.disc((x + dx, y), 1, seen=seen, spread_mm=spread)
    return Shot(name, name[0].upper(), Blot.disc(fold.mirror(mark.centre_mm), 1, spread_mm=spread), mark, **more)


def miss(name: str, **more) -> Shot:
    """A shot that is far from everything, as is its dot."""
    return shot(name, (10.0 + 6 * int(name[1:]), 180 if name[0] == "a" else 105), **more)


def board(shapes: str | Sequence[Shape], *shots: Shot, fold: Fold = LEVEL, area: Ring | None = SHEET, **more) -> Board:
    """Shapes may be given by their ids alone: "A1 A2 B1 B2"."""
    made = [square(name) for name in shapes.split()] if isinstance(shapes, str) else shapes
    return Board(area, fold, tuple(made), shots, **more)
