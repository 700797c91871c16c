"""The coach's cards: a player's aim plot, the map of their half, and the findings in words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from referee.play.coach import Review
from referee.report.analysis import Analysis
from referee.report.coach.charts import AimPlot, HalfMap, aim_plot, half_map
from referee.report.coach.findings import findings
from referee.report.picture.canvas import Canvas, dashed
from referee.report.picture.cards import INNER
from referee.report.picture.lettering import shortened, wrapped
from referee.report.picture.style import (
    AMBER,
    BODY,
    COLUMN,
    DEEP_AMBER,
    FAINT,
    HAIRLINE,
    INK,
    MUTED,
    PADDING,
    PAGE,
    PALE_AMBER,
    SMALL,
    TEAL,
    TINY,
    TITLE,
    WHITE,
)
from referee.report.picture.symbols import draw_fold

PLOT_RADIUS = 170
TALLEST_MAP = 380


def coach_card(analysis: Analysis, review: Review) -> Canvas:
    """All that the coach has for one player."""
    parts = [_words([finding.message for finding in findings(review, analysis.judgement)])]
    if plot := aim_plot(review):
        parts.insert(0, _captioned(_draw_plot(plot), plot.key))
    if half := half_map(review, analysis.judgement):
        parts.append(_captioned(_draw_map(half), half.key))
    canvas, y = Canvas(COLUMN, 76 + sum(part.height + 16 for part in parts) + 8), 76
    canvas.write(shortened(f"Coach, to {analysis.players.titles[review.player]}", TITLE, INNER), (PADDING, 44), TITLE)
    for part in parts:
        canvas.place(part, (PADDING, y))
        y += part.height + 16
    return canvas


def _words(messages: Sequence[str]) -> Canvas:
    indent = 22
    canvas, y = Canvas(INNER, sum(BODY.line * len(wrapped(text, BODY, INNER - indent)) + 10 for text in messages)), 0
    for message in messages:
        canvas.fill(shapely.Point(5, y + BODY.line / 2).buffer(3.5), TEAL)
        y = canvas.paragraph(message, (indent, y), BODY, INNER - indent) + 10
    return canvas


def _captioned(chart: Canvas, caption: str) -> Canvas:
    canvas = Canvas(INNER, chart.height + 6 + SMALL.line * len(wrapped(caption, SMALL, INNER)))
    canvas.place(chart, (0, 0))
    canvas.paragraph(caption, (0, chart.height + 6), SMALL, INNER)
    return canvas


def _draw_plot(plot: AimPlot) -> Canvas:
    canvas, scale = Canvas(INNER, 2 * PLOT_RADIUS + 72), PLOT_RADIUS / plot.rings_mm[-1]
    x, y = centre = np.array([canvas.width, canvas.height]) / 2
    canvas.fill(shapely.Point(centre).buffer(PLOT_RADIUS, quad_segs=32), PAGE, 0.6)
    for across in np.eye(2) * PLOT_RADIUS:
        canvas.stroke(shapely.LineString([centre - across, centre + across]), HAIRLINE, 2)
    for ring_mm in plot.rings_mm:
        canvas.stroke(shapely.Point(centre).buffer(ring_mm * scale, quad_segs=32), FAINT, 1.2)
    corner = PLOT_RADIUS * np.sqrt(0.5) + 8
    canvas.write(f"{plot.rings_mm[-1] // 10} cm", (x + corner, y + corner + 4), TINY)
    canvas.write("too far", (x, y - PLOT_RADIUS - 20), SMALL, "centre")
    canvas.write("too short", (x, y + PLOT_RADIUS + 20), SMALL, "centre")
    canvas.write("left", (x - PLOT_RADIUS - 12, y), SMALL, "right")
    canvas.write("right", (x + PLOT_RADIUS + 12, y), SMALL)
    for points, ground in ((plot.misses, WHITE), (plot.hits, INK)):
        for point in points:
            disc = shapely.Point(centre + np.multiply(point, scale)).buffer(6)
            canvas.fill(disc, ground)
            canvas.stroke(disc, INK, 1.8)
    if plot.lean:
        end = centre + np.multiply(plot.lean, scale)
        canvas.stroke(shapely.LineString([centre, end]), DEEP_AMBER, 4)
        canvas.fill(diamond := shapely.Point(end).buffer(12, quad_segs=1), AMBER)
        canvas.stroke(diamond, DEEP_AMBER, 2.5)
    return canvas


def _draw_map(half: HalfMap) -> Canvas:
    low, high = np.min(half.outline, axis=0), np.max(half.outline, axis=0)
    scale = float(min((np.array([INNER, TALLEST_MAP]) - 8) / (high - low)))
    canvas = Canvas(INNER, round((high - low)[1] * scale) + 8)
    origin = np.array([INNER / 2 - (low[0] + high[0]) / 2 * scale, 4])
    outline = np.multiply(half.outline, scale) + origin
    canvas.fill(shapely.Polygon(outline), PAGE, 0.6)
    on_fold = outline[np.argsort(outline[:, 1])[:2]]
    canvas.stroke(shapely.LinearRing(outline) - shapely.LineString(on_fold).buffer(2), FAINT, 1.5)
    draw_fold(canvas, tuple(on_fold[0]), tuple(on_fold[1]))
    for shape in half.shapes:
        region = shapely.make_valid(shapely.Polygon(np.multiply(shape.outline, scale) + origin))
        canvas.fill(region, PALE_AMBER if shape.easy else WHITE)
        canvas.stroke(region, DEEP_AMBER if shape.easy else MUTED, 3 if shape.easy else 1.5)
    for shape in half.safer:
        canvas.stroke(dashed(shapely.LinearRing(np.multiply(shape.outline, scale) + origin), 5, 6), TEAL, 2.5)
    for shapes, colour in ((half.shapes, INK), (half.safer, TEAL)):
        for shape in shapes:
            at = np.multiply(shape.middle, scale) + origin
            canvas.write(shape.id, (at[0], at[1]), replace(TINY, bold=True, colour=colour), "centre")
    return canvas
