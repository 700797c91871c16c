"""Readings, and plain photos that match them, for tests that need no detection."""

import cv2
import numpy as np

from referee.game.board import Board
from referee.photo import Photo
from referee.photo.reading import Pen, Reading
from referee.photo.sheetmap import SheetMap
from tests.game.builders import SHEET, board, miss, shot

BLUE, RED = Pen("blue", (30, 60, 170)), Pen("red", (200, 40, 40))
UPRIGHT = SheetMap((np.array([[3.0, 0, 10], [0, 3, 20], [0, 0, 1]]),))
# Red has won, by 0.2 mm.
CLOSE_WIN = board("A1 A2 B1 B2", shot("a1", "B1"), miss("a2"), shot("b1", "A1"), shot("b2", "A2", 10.3, spread=0.2))


def reading(position: Board = CLOSE_WIN, **more) -> Reading:
    seen = {
        "sheet_map": UPRIGHT,
        "size_mm": (210, 297),
        "corners_px": tuple(map(tuple, UPRIGHT.to_px(SHEET))),
        "area_mm": position.area_mm,
        "fold": position.fold,
        "shapes": position.shapes,
        "shots": position.shots,
        "maybe_shapes": position.maybe_shapes,
        "maybe_shots": position.maybe_shots,
        "doubts": position.doubts,
        "pens": {"A": BLUE, "B": RED},
    }
    return Reading(**{**seen, **more})


def photo_of(seen: Reading, ink=(60, 40, 40)) -> Photo:
    """Yellowish paper, in shade towards the right."""
    pixels = (np.linspace(1, 0.55, 650)[:, None] * (190, 225, 235) * np.ones((930, 1, 1))).astype(np.uint8)
    for shape in seen.shapes + seen.maybe_shapes:
        for line in (*shape.strokes_mm, *(shape.inside_mm if shape.stick else [shape.outline_mm])):
            cv2.polylines(pixels, [np.int32(seen.sheet_map.to_px(line))], True, ink, 3)
    for blot in (blot for fired in seen.shots for blot in (fired.dot, fired.mark) if blot.seen):
        cv2.fillPoly(pixels, [np.int32(seen.sheet_map.to_px(blot.edge_mm))], ink)
    return Photo(pixels, (650, 930))
