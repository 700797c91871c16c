"""The flattened sheet, with the rulings drawn over it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import PLAYERS, Blot, Doubt, Point
from referee.game.figures import silhouette
from referee.game.judgement import UNEXPLAINED_INK
from referee.game.ruling import Ruling
from referee.game.zones import no_play_zones
from referee.photo import Photo
from referee.report.analysis import Analysis
from referee.report.picture.canvas import Canvas, dashed
from referee.report.picture.labels import STEP, Room, gap_to
from referee.report.picture.lettering import shortened
from referee.report.picture.paper import Window, flat_paper
from referee.report.picture.style import INK, MUTED, TINY, WHITE, Type
from referee.report.picture.symbols import (
    RADIUS,
    Tag,
    draw_fold,
    draw_hidden,
    draw_possible,
    draw_shape,
    draw_sign,
    draw_zone,
    shape_tag,
    sign_of,
)
from referee.report.words import first_warnings

TRIM_MM = 2.0  # off each edge, where a sheet that is not flat lets the table show
TALLEST = 1.6  # height to width; a narrower sheet is drawn smaller
FEW_SHOTS = 40  # with more than this, ids beside the dots of plain misses would crowd out the marks


def draw_sheet(
    photo: Photo, analysis: Analysis, width: int, asked: Sequence[str] = (), *, details: bool = True
) -> Canvas:
    """The sheet at this width, or narrower if it is very tall. Only with `details` has it ids."""
    reading, board = analysis.reading, analysis.judgement.board
    trim = TRIM_MM if reading.corners_px else 0.0
    width_mm, height_mm = (side - 2 * trim for side in reading.size_mm)
    scale = width / max(width_mm, height_mm / TALLEST)
    window = Window((trim, trim), (round(width_mm * scale), round(height_mm * scale)), scale)
    canvas, room = flat_paper(photo, reading.sheet_map, window), Room(*window.size)

    for zone in no_play_zones(board.area_mm, board.fold):
        draw_zone(canvas, window.region([zone]))
    places = _draw_warnings(canvas, window, analysis.warnings if details else first_warnings(analysis))
    if (question := analysis.judgement.question) and question.where_mm:
        draw_possible(canvas, window.region([question.where_mm]))
    draw_fold(canvas, window.point(board.fold.start_mm), window.point(board.fold.end_mm))
    taken = analysis.judgement.state.taken
    regions = {shape.id: shapely.transform(silhouette(shape), window.at) for shape in reading.shapes + board.shapes}
    for shape in board.shapes:
        draw_shape(canvas, regions[shape.id], taken=shape.id in taken)
        room.avoid(shapely.get_coordinates(shapely.segmentize(regions[shape.id].simplify(2), 16)))

    _draw_shots(canvas, room, window, analysis.judgement.rulings)
    for waiting in analysis.judgement.pending:
        draw_sign(canvas, "dot", dot := window.point(waiting.dot.centre_mm), radius=_radius(window, waiting.dot))
        _label(canvas, room, _note("pending"), dot, 2 * RADIUS, tries=6)
    # Labels are placed in order of importance, since the last may find no room.
    notable = [
        r for r in analysis.judgement.rulings if r.contested or r.call != "miss" or r.overruled or r.shot.id in asked
    ]
    for ruling in notable if details else ():
        _label(canvas, room, Tag.of(ruling, boxed=True), _landing(window, ruling), _clearance(window, ruling), tries=6)
    for number, place in places.items():
        _label_shape(canvas, room, _note(f"warning {number}"), place)
    _draw_changes(canvas, room, window, analysis, regions)
    for shape in board.shapes if details else ():
        _label_shape(canvas, room, shape_tag(shape.id, taken=shape.id in taken), regions[shape.id])
    _label_halves(canvas, room, window, analysis, list(regions.values()))
    if details:
        _label_plain_shots(canvas, room, window, analysis, {ruling.shot.id for ruling in notable})
    return canvas


def _landing(window: Window, ruling: Ruling) -> Point:
    return window.point((ruling.shot.dot if ruling.call == "void" else ruling.shot.mark).centre_mm)


def _radius(window: Window, blot: Blot) -> float:
    reach_mm = max((math.dist(blot.centre_mm, point) for point in blot.edge_mm), default=0.0)
    return max(RADIUS, min(reach_mm * window.px_per_mm + 2, 2 * RADIUS))


def _clearance(window: Window, ruling: Ruling) -> float:
    return _radius(window, ruling.shot.mark) + (9 if ruling.contested else 1 if ruling.call == "miss" else 5)


def _draw_shots(canvas: Canvas, room: Room, window: Window, rulings: Sequence[Ruling]) -> None:
    for ruling in sorted(rulings, key=lambda ruling: (ruling.contested, ruling.call != "miss")):
        dot, landing = window.point(ruling.shot.dot.centre_mm), _landing(window, ruling)
        if ruling.call != "void":
            draw_sign(canvas, "dot", dot, radius=_radius(window, ruling.shot.dot))
            room.take(dot, (2 * _radius(window, ruling.shot.dot) - 2,) * 2)
        draw_sign(
            canvas, sign_of(ruling), landing, seen=ruling.shot.mark.seen, radius=_radius(window, ruling.shot.mark)
        )
        room.take(landing, (2 * _clearance(window, ruling),) * 2)


def _label_plain_shots(canvas: Canvas, room: Room, window: Window, analysis: Analysis, notable: set[str]) -> None:
    rulings = analysis.judgement.rulings
    for ruling in rulings:
        if ruling.shot.id not in notable:
            _label(canvas, room, Tag.of(ruling), _landing(window, ruling), _clearance(window, ruling), tries=2)
    for ruling in rulings:
        if ruling.call != "void" and (len(rulings) <= FEW_SHOTS or ruling.shot.id in notable):
            tag = Tag(ruling.shot.id, replace(TINY, size=14))
            _label(
                canvas, room, tag, window.point(ruling.shot.dot.centre_mm), _radius(window, ruling.shot.dot), tries=1
            )


def _note(text: str) -> Tag:
    return Tag(text, replace(TINY, colour=INK), WHITE, INK)


def _draw_warnings(canvas: Canvas, window: Window, warnings: Sequence[Doubt]) -> dict[int, BaseGeometry]:
    """Mark each warning's place, and return the places by the warnings' numbers."""
    places = {}
    for number, warning in enumerate(warnings, 1):
        if warning.where_mm and not (place := window.region([warning.where_mm])).is_empty:
            (draw_possible if warning.code == UNEXPLAINED_INK else draw_hidden)(canvas, place)
            places[number] = place
    return places


def _draw_changes(
    canvas: Canvas, room: Room, window: Window, analysis: Analysis, regions: dict[str, BaseGeometry]
) -> None:
    dots = {shot.id: shapely.Point(window.point(shot.dot.centre_mm)) for shot in analysis.reading.shots}
    places = {**regions, **dots}  # a maybe that was dismissed was never anything, and is not drawn
    for name in filter(places.__contains__, analysis.options.corrections.dropped):
        rim = places[name].convex_hull.buffer(RADIUS + 2)
        canvas.stroke(dashed(rim.exterior, 1, 7), INK, 3)
        _label_shape(canvas, room, _note(f"{name} dropped"), rim)
    for name in analysis.reading.added_ids:
        if name in analysis.options.corrections.dropped:
            continue
        if name in dots:
            _label(canvas, room, _note(f"{name} added"), (dots[name].x, dots[name].y), RADIUS, tries=4)
        else:
            _label_shape(canvas, room, _note(f"{name} added"), regions[name])


def _label(canvas: Canvas, room: Room, tag: Tag, point: Point, clearance: float, tries: int) -> None:
    centre = room.beside(point, clearance, tag.size, tries)
    if centre is None:
        return
    if gap_to(point, centre, tag.size) > 1.42 * clearance + STEP / 2:  # too far to belong to it without a line
        leader = shapely.LineString([point, centre]) - shapely.Point(point).buffer(clearance)
        half = np.divide(tag.size, 2) * 0.8
        canvas.stroke(leader - shapely.box(*(centre - half), *(centre + half)), MUTED, 1)
    tag.draw(canvas, centre, on_ink=True)


def _label_shape(canvas: Canvas, room: Room, tag: Tag, region: BaseGeometry) -> None:
    """Just outside the outline, as near its top as there is room."""
    rim = region.convex_hull.buffer(tag.size[1] / 2 + 16).exterior
    places = shapely.get_coordinates(shapely.segmentize(rim.simplify(2), 12))
    if centre := room.among(places[np.argsort(places[:, 1] + 0.5 * abs(places[:, 0] - rim.centroid.x))], tag.size):
        tag.draw(canvas, centre)


def _label_halves(canvas: Canvas, room: Room, window: Window, analysis: Analysis, shapes: list[BaseGeometry]) -> None:
    fold, style = analysis.judgement.board.fold, Type(21, bold=True, colour=MUTED)
    start, end = sorted(map(window.point, (fold.start_mm, fold.end_mm)))
    along = np.linspace(start, end, 60)
    for player, side in zip(PLAYERS, (-1, 1), strict=True):
        nx, ny = side * np.array(fold.normal)
        arrow = "→↓←↑"[round(math.atan2(ny, nx) / (math.pi / 2)) % 4]
        tag = Tag(f"{arrow} {shortened(analysis.players.titles[player], style, 260)}'s half", style, WHITE)
        width, height = tag.size
        places = along + np.array([nx, ny]) * (abs(nx) * width / 2 + abs(ny) * height / 2 + 8)
        xs, ys = places.T
        boxes = shapely.box(xs - width / 2, ys - height / 2, xs + width / 2, ys + height / 2)
        covers_a_shape = shapely.intersects(boxes[:, None], np.array(shapes, object)).any(axis=1)
        if centre := room.among(places[np.argsort(covers_a_shape, kind="stable")], tag.size):
            tag.draw(canvas, centre)
