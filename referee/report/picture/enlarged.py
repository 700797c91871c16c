"""A mark against its outline, enlarged: once as photographed and once as measured."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Blot, Ring, Shape
from referee.game.geometry import polygons
from referee.game.margin import counts_as_inside
from referee.game.rules import RuleSet, rules_at
from referee.photo import Photo
from referee.photo.sheetmap import SheetMap
from referee.report.picture.canvas import Canvas, dashed, rounded_box
from referee.report.picture.paper import Window, flat_paper
from referee.report.picture.style import INK, SMALL, TEAL, TINY, WHITE

LEAST_SPAN_MM = 8.0  # a bold mark, and enough of the outline to see its course
ROUND_MM = 3.0  # paper shown beyond the mark and the nearest point of the outline
CONTEXT_MM = 5.0  # more paper round a question's ring, so that the place can be found on the sheet
GUTTER, CAPTION = 12, 36
SCALE_BARS_MM = (1, 2, 5, 10, 20, 50, 100)


def draw_enlarged(
    photo: Photo, sheet_map: SheetMap, blot: Blot, shape: Shape | None, rules: RuleSet, width: int
) -> Canvas:
    """The two views side by side, each with a scale in millimetres and a caption."""
    side = (width - 4 - GUTTER) // 2
    mark = polygons([blot.edge_mm or (blot.centre_mm,)])[0]
    inside = None if shape is None else counts_as_inside(shape, rules)
    window = window_round(mark, inside, side)
    photographed = flat_paper(photo, sheet_map, window, enlarged=True)
    measured = Canvas.showing(photographed.picture())
    if inside is not None:
        in_view = shapely.transform(inside, window.at) & shapely.box(-20, -20, side + 20, side + 20)
        measured.fill(in_view, TEAL, 0.13)
        measured.fill(in_view, TEAL, 0.3, hatch=-14)
        _trace(measured, in_view, TEAL)
    edge = shapely.transform(mark, window.at).boundary
    _trace(measured, edge if blot.seen else dashed(edge, 5, 7), INK)
    if rules_at(shape, rules).deciding_point == "centre":
        x, y = window.point(blot.centre_mm)
        _trace(measured, shapely.MultiLineString([[(x - 7, y), (x + 7, y)], [(x, y - 7), (x, y + 7)]]), INK)

    canvas = Canvas(width, side + 4 + CAPTION)
    captions = "As photographed", "As measured" if inside is None else "Hatched is inside"
    for view, left, caption in zip((photographed, measured), (2, side + GUTTER + 2), captions, strict=True):
        _draw_scale(view, window.px_per_mm)
        canvas.place(view, (left, 2), framed=True)
        canvas.write(caption, (left + side / 2, side + 26), TINY if width < 800 else SMALL, "centre")
    return canvas


def window_round(mark: BaseGeometry, inside: BaseGeometry | None, side: int) -> Window:
    """A square window, `side` pixels wide, on a mark and the nearest part of a boundary."""
    subject = [mark] if inside is None else [mark, shapely.shortest_line(mark, inside.boundary)]
    low, high = shapely.total_bounds(subject).reshape(2, 2)
    span = max(LEAST_SPAN_MM, float(np.max(high - low)) + 2 * ROUND_MM)
    x, y = ((low + high - span) / 2).tolist()
    return Window((x, y), (side, side), side / span)


def question_window(where_mm: Ring, side: int) -> Window:
    """A square window on the place that a question is about."""
    return window_round(polygons([where_mm])[0].buffer(CONTEXT_MM), None, side)


def _trace(canvas: Canvas, line: BaseGeometry, colour: tuple[int, int, int]) -> None:
    """A fine line with a white edge, which shows on ink and on paper."""
    canvas.stroke(line, WHITE, 4.5, 0.8)
    canvas.stroke(line, colour, 2)


def _draw_scale(canvas: Canvas, px_per_mm: float) -> None:
    length_mm = next((mm for mm in SCALE_BARS_MM if mm * px_per_mm >= canvas.width / 10), SCALE_BARS_MM[-1])
    left, y, length = 18, canvas.height - 22, length_mm * px_per_mm
    canvas.fill(rounded_box(left - 10, y - 14, length + 78, 28, 11), WHITE, 0.88)
    ends = [[(x, y - 5), (x, y + 5)] for x in (left, left + length)]
    canvas.stroke(shapely.MultiLineString([[(left, y), (left + length, y)], *ends]), INK, 1.8)
    canvas.write(f"{length_mm} mm", (left + length + 9, y), replace(TINY, colour=INK))
