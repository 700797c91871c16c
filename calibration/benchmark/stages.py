"""Where games are lost: the truth is put in place of one stage's output at a time."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from calibration.marking import SAME_DOT_MM, MarkedGame, mark_game
from calibration.trials import ruled
from referee import vision
from referee.common.arrays import Points
from referee.game.board import Blot, Shape, Shot
from referee.photo import Photo
from referee.photo.reading import Hints, Reading
from referee.report.data import verdict_of
from referee.vision.tracing import point, ring

SHEET, SHAPES, SHOTS, MARKS, INK = STAGES = (
    "corners and fold",
    "shapes",
    "list of shots",
    "marks' edges",
    "ink, all three",
)


def _true_shapes(reading: Reading, truth: dict[str, Any]) -> Reading:
    assert reading.fold
    shapes = []
    for number, (told, ink) in enumerate(zip(truth["shapes"], truth["ink"]["shapes"], strict=True), 1):
        outline = reading.sheet_map.to_mm(told["outline_px"])
        insides, strokes = (tuple(ring(reading.sheet_map.to_mm(each)) for each in group) for group in ink[:2])
        owner = reading.fold.half(point(outline.mean(0)))
        shapes.append(Shape(f"{owner}{number}", owner, ring(outline), insides, ink[2], False, strokes, ink[3]))
    return replace(reading, shapes=tuple(shapes), maybe_shapes=())


def _true_shots(reading: Reading, truth: dict[str, Any]) -> list[tuple[Shot, Shot | None]]:
    """Each true shot, and the one that was read for it."""
    assert reading.fold

    def blot(edge_px: Points) -> Blot:
        edge = reading.sheet_map.to_mm(edge_px)
        return Blot(point(np.array(shapely.Polygon(edge).centroid.coords[0])), ring(edge), spread_mm=0.1)

    free = list(reading.shots)
    pairs: list[tuple[Shot, Shot | None]] = []
    for number, (dot_px, mark_px) in enumerate(truth["ink"]["shots"], 1):
        dot = blot(dot_px)
        true = Shot(f"{(by := reading.fold.half(dot.centre_mm)).lower()}{number}", by, dot, blot(mark_px))
        found = min(free, key=lambda shot: math.dist(shot.dot.centre_mm, dot.centre_mm), default=None)
        if found and math.dist(found.dot.centre_mm, dot.centre_mm) < SAME_DOT_MM:
            free.remove(found)
            pairs.append((true, found))
        else:
            pairs.append((true, None))
    return pairs


def _substitutes(reading: Reading, truth: dict[str, Any]) -> dict[str, Reading]:
    pairs, shaped = _true_shots(reading, truth), _true_shapes(reading, truth)
    listed = tuple(replace(found, id=true.id, p_by=1.0, p_real=1.0) if found else true for true, found in pairs)
    marks = {found.id: true.mark for true, found in pairs if found}
    return {
        SHAPES: shaped,
        SHOTS: replace(reading, shots=listed, maybe_shots=()),
        MARKS: replace(reading, shots=tuple(replace(s, mark=marks.get(s.id, s.mark)) for s in reading.shots)),
        INK: replace(shaped, shots=tuple(true for true, _ in pairs), maybe_shots=()),
    }


def mended_by(photo: Photo, reading: Reading, truth: dict[str, Any]) -> tuple[MarkedGame, set[str]]:
    """A game as judged, and if it has a fault, the stages whose truth puts it wholly right."""

    def marked(reading: Reading) -> MarkedGame:
        return mark_game(truth, None if reading.why_no_game else verdict_of(ruled(reading, truth)))

    game = marked(reading)
    if not game.faults:
        return game, set()
    (start, end), corners = ring(np.array(truth["fold_px"])), ring(np.array(truth["corners_px"]))
    readings = {SHEET: vision.read(photo, Hints(corners_px=corners, fold_px=(start, end)))}
    readings |= {} if reading.why_no_game else _substitutes(reading, truth)
    return game, {stage for stage, each in readings.items() if not marked(each).faults}
