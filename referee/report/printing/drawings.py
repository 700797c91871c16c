"""The small drawings on a booklet's page of rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely

from referee.game.board import Blot, Board, Point, Ring, Shape
from referee.game.margin import margin_mm
from referee.game.rules import RuleSet
from referee.play.stencils import cut
from referee.report.printing.board import play_area
from referee.report.printing.page import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    PALE_BLUE,
    RED,
    TEAL,
    WASH,
    WHITE,
    Item,
    Lines,
    Style,
    Words,
    disc,
    rectangle,
)

SHEET_MM = (30.0, 38.0)  # the sheet in each step's drawing
PLACES = {BLUE: ((6.0, 6.0), (13.0, 13.6)), RED: ((20.0, 29.5), (7.0, 25.0))}
DOT, MARK = (19.3, 7.7), (19.3, 30.3)
CALL, REASON = Style(3.6, bold=True), Style(2.7, MUTED)
EXAMPLE_MM, EXAMPLE_LINE_MM, EXAMPLE_MARK_MM = 17.0, 0.8, 2.0  # a circle's width, its line's, and a mark's radius
EXAMPLES = (("Well inside", 2.5), ("Mostly inside", 7.3), ("Barely inside", 9.0), ("On the line only", 10.4))


def moved(items: Sequence[Item], by_mm: Point, scale: float = 1.0) -> Iterator[Item]:
    """A drawing in its place on the page. Lines and words keep their weight."""

    def place(point: Point) -> Point:
        return by_mm[0] + scale * point[0], by_mm[1] + scale * point[1]

    for item in items:
        if isinstance(item, Lines):
            yield replace(item, paths=tuple(tuple(map(place, path)) for path in item.paths))
        else:
            yield replace(item, at_mm=place(item.at_mm))


def steps(rules: RuleSet) -> list[list[Item]]:
    """A sheet that is set up, then with a dot, then folded, then with the mark in a shape."""
    width, height = SHEET_MM
    sheet: list[Item] = [
        Lines((rectangle(0, 0, width, height),), FAINT, fill=WHITE),
        Lines((((0, height / 2), (width, height / 2)),), MUTED, 0.25, dashes_mm=(1.2, 0.9)),
    ]
    for colour, (first, second) in PLACES.items():
        other = cut("circle", 8, second, 0) if rules.uniform_shapes else cut("triangle", 5.5, second, 5 * second[0])
        sheet.append(
            Lines((cut("circle", 8, first, 0), other), BLUE if rules.uniform_shapes else colour, 0.45, closed=True)
        )
    dot = disc(DOT, 1.15, BLUE)
    flap = ((0.0, height / 2), (width, height / 2), (width + 2, height - 3.5), (2.0, height - 3.5))
    press = (MARK[0] + 1.4, MARK[1] - 2)
    folded: list[Item] = [
        Lines((rectangle(0, 0, width, height / 2),), FAINT, 0.2, closed=True, dashes_mm=(0.5, 0.9)),
        Lines((rectangle(0, height / 2, width, height / 2),), FAINT, fill=WHITE),
        Lines((flap,), FAINT, fill=WASH),
        disc(press, 1.15, PALE_BLUE),
        Lines(tuple(Blot.disc(press, radius).edge_mm for radius in (2.4, 3.6)), TEAL, 0.3, closed=True),
        *_arrow((10.0, 7.0), (10.0, 26.0)),
    ]
    opened = [*sheet, dot, *_arrow((DOT[0] + 2, DOT[1] + 1), (MARK[0] + 3.6, MARK[1] - 5)), disc(MARK, 1.15, PALE_BLUE)]
    return [sheet, [*sheet, dot, *_pen(DOT)], folded, opened]


def _arrow(start: Point, end: Point) -> Iterator[Item]:
    """An arrow down the page that bows to the right."""
    shares = [step / 16 for step in range(17)]
    path = tuple(
        (start[0] + (end[0] - start[0]) * at + 20 * at * (1 - at), start[1] + (end[1] - start[1]) * at) for at in shares
    )
    x, y = end
    yield Lines((path, ((x + 0.5, y - 2.1), end, (x + 2.2, y - 0.3))), TEAL, 0.4)


def _pen(tip: Point) -> Iterator[Item]:
    def along(*points: Point) -> Ring:
        return tuple((tip[0] + 0.8 * out + 0.6 * side, tip[1] - 0.6 * out + 0.8 * side) for out, side in points)

    yield Lines((along((1.4, 0), (4.4, -1.1), (4.4, 1.1)),), INK, 0.25, fill=WHITE)
    yield Lines((along((4.4, -1.1), (15, -1.1), (15, 1.1), (4.4, 1.1)),), INK, 0.25, fill=BLUE)


def examples(rules: RuleSet) -> list[list[Item]]:
    """Four marks about a circle at the origin, each ruled as the referee would."""
    outline = cut("circle", EXAMPLE_MM, (0, 0), 0)
    inside = shapely.get_coordinates(shapely.Polygon(outline).buffer(-EXAMPLE_LINE_MM / 2)).tolist()
    shape = Shape("B1", "B", outline, (tuple((x, y) for x, y in inside[:-1]),), EXAMPLE_LINE_MM)
    drawings = []
    for reason, out_mm in EXAMPLES:
        centre = (0.8 * out_mm, -0.6 * out_mm)
        hit = margin_mm(Blot.disc(centre, EXAMPLE_MARK_MM), shape, rules) > 0
        drawing: list[Item] = [
            disc(centre, EXAMPLE_MARK_MM, PALE_BLUE),
            Lines((outline,), RED, EXAMPLE_LINE_MM, closed=True),
            Words("Hit" if hit else "Miss", (0, 14.5), replace(CALL, colour=TEAL if hit else INK), "middle"),
            Words(reason, (0, 18.5), REASON, "middle"),
        ]
        drawings.append(drawing)
    return drawings


def thumbnail(board: Board, corner_mm: Point, height_mm: float) -> Iterator[Item]:
    """A board's frame and all within it, small."""
    (left, top), _, (_, foot), _ = board.area_mm or ()
    scale = height_mm / (foot - top)
    items = [
        replace(item, width_mm=item.width_mm / 2, dashes_mm=tuple(mm / 2 for mm in item.dashes_mm))
        for item in play_area(board, hatch_mm=1.2 / scale)
    ]
    yield from moved(items, (corner_mm[0] - left * scale, corner_mm[1] - top * scale), scale)
