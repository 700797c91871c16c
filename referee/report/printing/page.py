"""A page to print, in millimetres from its top left corner, and the colours and figures that it is made of."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.game.board import Blot, Point, Ring

Colour: TypeAlias = str  # "#rrggbb"

# The web page's colours. No meaning rests on one, since many printers have only black.
INK, MUTED, FAINT, HAIRLINE = "#181e2a", "#565e6c", "#969da8", "#c9ccd2"
BLACK, WHITE, WASH = "#000000", "#ffffff", "#f1f2f4"
TEAL, PALE_TEAL = "#007575", "#e2f1f0"
BLUE, PALE_BLUE, RED = "#2b4bb0", "#8a9cd4", "#d2383f"  # the pens in drawings


@dataclass(frozen=True)
class Lines:
    """Paths in one style. Those that are filled are closed too."""

    paths: tuple[Ring, ...]
    colour: Colour | None = INK
    width_mm: float = 0.3
    closed: bool = False
    fill: Colour | None = None
    dashes_mm: tuple[float, ...] = ()  # on, off


@dataclass(frozen=True)
class Style:
    """A style of lettering."""

    size_mm: float
    colour: Colour = INK
    bold: bool = False

    @property
    def line_mm(self) -> float:
        """The distance from one line to the next."""
        return 1.4 * self.size_mm


@dataclass(frozen=True)
class Words:
    """One line of text, with its start, middle or end at a point of its baseline."""

    text: str
    at_mm: Point
    style: Style
    anchor: Literal["start", "middle", "end"] = "start"


Item: TypeAlias = Lines | Words


@dataclass(frozen=True)
class Page:
    """What is on one page, the lowest layer first."""

    title: str
    size_mm: Point
    items: tuple[Item, ...]


def rectangle(left: float, top: float, width: float, height: float) -> Ring:
    """A rectangle's corners."""
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


def rounded(left: float, top: float, width: float, height: float, radius: float = 2.0) -> Ring:
    """A rectangle with round corners."""
    corners = rectangle(left + radius, top + radius, width - 2 * radius, height - 2 * radius)
    arc = Blot.disc((0, 0), radius).edge_mm * 2  # clockwise from the right
    quarter = len(arc) // 8
    return tuple(
        (x + dx, y + dy)
        for turn, (x, y) in enumerate(corners, 2)
        for dx, dy in arc[turn * quarter : (turn + 1) * quarter + 1 : 2]
    )


def patch(fill: Colour, *rings: Ring) -> Lines:
    """Areas of one colour, with no outline."""
    return Lines(rings, None, fill=fill)


def disc(centre_mm: Point, radius_mm: float, fill: Colour) -> Lines:
    """A round patch."""
    return patch(fill, Blot.disc(centre_mm, radius_mm).edge_mm)
