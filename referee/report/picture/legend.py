"""The key to the signs that a sheet's picture uses."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import shapely

from referee.game.board import Doubt, Point
from referee.game.judgement import UNEXPLAINED_INK
from referee.game.zones import no_play_zones
from referee.report.analysis import Analysis
from referee.report.picture.canvas import Canvas
from referee.report.picture.lettering import width_of
from referee.report.picture.style import INK, PADDING, SMALL, TITLE
from referee.report.picture.symbols import Sign, draw_fold, draw_hidden, draw_possible, draw_shape, draw_sign, draw_zone

Sample: TypeAlias = Callable[[Canvas, Point], None]

ROW, SAMPLE, SPACE = 52, 52, 28  # the height of a row, the width of a sample, and the room after each entry


def draw_legend(analysis: Analysis, width: int, warnings: Sequence[Doubt]) -> Canvas:
    """Only the signs that are on this sheet."""
    placed, x, row = [], 0.0, 0
    for text, sample in _entries(analysis, warnings):
        needed = SAMPLE + width_of(text, SMALL)
        if x + needed > width - 2 * PADDING:
            x, row = 0.0, row + 1
        placed.append((text, sample, PADDING + x, 14 + ROW * (row + 0.5)))
        x += needed + SPACE
    canvas = Canvas(width, 28 + ROW * (row + 1))
    for text, sample, x, y in placed:
        sample(canvas, (x + SAMPLE / 2 - 6, y))
        canvas.write(text, (x + SAMPLE, y), SMALL)
    return canvas


def _entries(analysis: Analysis, warnings: Sequence[Doubt]) -> Iterator[tuple[str, Sample]]:
    board, rulings, question = analysis.judgement.board, analysis.judgement.rulings, analysis.judgement.question
    yield "Shape standing", lambda canvas, at: draw_shape(canvas, _square(at, 8), taken=False)
    if analysis.judgement.state.taken:
        yield "Shape taken", _taken_shape
    if rulings:
        yield "Hit", partial(_sign, "hit", True)
        yield "Miss", partial(_sign, "miss", True)
    if any(ruling.contested for ruling in rulings):
        yield "Contested", partial(_sign, "contested", True)
    if any(not ruling.shot.mark.seen and ruling.call != "void" for ruling in rulings):
        yield "Mark not seen", partial(_sign, "miss", False)
    if rulings:
        yield "Dot", partial(_sign, "dot", True)
    if any(ruling.call == "void" for ruling in rulings):
        yield "Void dot", partial(_sign, "void", True)
    yield "Fold", lambda canvas, at: draw_fold(canvas, (at[0] - 20, at[1]), (at[0] + 30, at[1]))
    if no_play_zones(board.area_mm, board.fold):
        yield "No-play zone", lambda canvas, at: draw_zone(canvas, _square(at, 18))
    if any(warning.where_mm and warning.code != UNEXPLAINED_INK for warning in warnings):
        yield "Hidden in the photo", lambda canvas, at: draw_hidden(canvas, _square(at, 16))
    if any(warning.code == UNEXPLAINED_INK for warning in warnings) or (question and question.where_mm):
        yield "In question", lambda canvas, at: draw_possible(canvas, shapely.Point(at).buffer(12))
    if any(ruling.overruled for ruling in rulings):
        yield "Called by the players", lambda canvas, at: canvas.write("*", (at[0] + 8, at[1] + 4), TITLE, "centre")


def _sign(sign: Sign, seen: bool, canvas: Canvas, at: Point) -> None:
    draw_sign(canvas, sign, at, seen=seen)


def _taken_shape(canvas: Canvas, at: Point) -> None:
    draw_shape(canvas, _square(at, 16), taken=True)
    canvas.stroke(_square(at, 16), INK, 1.5)


def _square(at: Point, half: float) -> shapely.Polygon:
    return shapely.box(at[0] - half, at[1] - half, at[0] + half, at[1] + half)
