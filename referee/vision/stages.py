"""A picture of each stage's result, for people who want to see where a reading went wrong."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.arrays import Image, Points
from referee.photo import Photo
from referee.reading import Reading
from referee.sheetmap import project
from referee.vision.framing import Framing
from referee.vision.survey import Survey
from referee.vision.tracing import SHIFT

BLUE, ORANGE, GREEN, PINK, YELLOW, GREY = (
    (178, 114, 0),
    (0, 94, 213),
    (115, 158, 0),
    (167, 121, 204),
    (66, 228, 240),
    (150,) * 3,
)
PHOTO_PX = 1200


def _draw(picture: Image, points: Points, colour: tuple[int, ...], width: int = 1) -> None:
    corners = np.round(np.clip(points, -30000, 30000) * 2**SHIFT).astype(np.int32)
    cv2.polylines(picture, [corners], True, colour, width, cv2.LINE_AA, SHIFT)


def stage_pictures(photo: Photo, framing: Framing, survey: Survey, reading: Reading) -> Iterator[tuple[str, Image]]:
    """The name and picture of each stage, in order."""
    shrink = min(1.0, PHOTO_PX / max(photo.pixels.shape))
    size = (max(1, round(photo.pixels.shape[1] * shrink)), max(1, round(photo.pixels.shape[0] * shrink)))
    sheet = cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA)
    _draw(sheet, framing.edge_px * photo.scale * shrink, GREEN, 3)
    yield "sheet", sheet
    yield "flat", survey.flat
    yield "ink", survey.even

    maps = survey.even.astype(np.float32) * 0.35 + 165
    layers = (
        (survey.inside * 0.35, BLUE),
        (survey.line, BLUE),
        (survey.fold, GREEN),
        (survey.covered, YELLOW),
        (survey.peaks * 2, ORANGE),
    )
    for layer, colour in layers:
        maps += np.minimum(cv2.resize(layer, maps.shape[1::-1]), 1)[..., None] * (np.array(colour, np.float32) - maps)
    yield "survey", maps.astype(np.uint8)

    def place(points_mm: ArrayLike) -> Points:
        surveyed_mm = survey.sheet_map.to_mm(reading.sheet_map.to_px(points_mm))
        return np.asarray(project(np.linalg.inv(survey.to_mm), surveyed_mm) * 2 + 0.5)

    found = cv2.convertScaleAbs(
        cv2.resize(survey.even, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), alpha=0.45, beta=148
    )
    for shot in reading.shots:
        _draw(found, place([shot.dot.centre_mm, shot.mark.centre_mm]), GREY)
    if reading.fold:
        _draw(found, place([reading.fold.start_mm, reading.fold.end_mm]), GREEN, 2)
    for shape in reading.shapes:
        for inside in shape.inside_mm:
            _draw(found, place(inside), BLUE, 2)
    for shot in reading.shots:
        _draw(found, place(shot.dot.edge_mm), PINK, 2)
        _draw(found, place(shot.mark.edge_mm), ORANGE, 2)
    yield "reading", found
