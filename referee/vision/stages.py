"""A picture of each stage's result, for people who want to see where a reading went wrong."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Image, Points
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import project
from referee.vision.ink.parts import Part, label_ink
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import Framing
from referee.vision.tracing import SHIFT

BLUE, ORANGE, GREEN, PINK, YELLOW, GREY = (
    (178, 114, 0),
    (0, 94, 213),
    (115, 158, 0),
    (167, 121, 204),
    (66, 228, 240),
    (150,) * 3,
)
SKY, PURPLE, RED = (233, 180, 86), (150, 50, 110), (0, 0, 255)
PARTS = {Part.SHAPE: BLUE, Part.DOT: (0, 0, 0), Part.MARK: ORANGE, Part.ANNOTATION: PINK, Part.FOLD: GREEN,
         Part.PRINT: GREY, Part.GHOST: SKY, Part.UNEXPLAINED: RED}  # fmt: skip
KEY_PX = 30  # the height of the key under the picture of the parts
PHOTO_PX = 1200


def _draw(picture: Image, points: Points, colour: tuple[int, ...], width: int = 1) -> None:
    corners = np.round(np.clip(points, -30000, 30000) * 2**SHIFT).astype(np.int32)
    cv2.polylines(picture, [corners], True, colour, width, cv2.LINE_AA, SHIFT)


def _parts_picture(labels: Image) -> Image:
    """Each part in its colour at twice the size, over a key."""
    palette = np.array([PARTS.get(part, (255, 255, 255)) for part in Part], np.uint8)
    picture = cv2.resize(palette[labels], None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    key, left = np.full((KEY_PX, picture.shape[1], 3), 255, np.uint8), 8
    for part, colour in PARTS.items():
        cv2.putText(key, part.name.lower(), (left, KEY_PX - 9), cv2.FONT_HERSHEY_DUPLEX, 0.7, colour, 2, cv2.LINE_AA)
        left += cv2.getTextSize(part.name.lower(), cv2.FONT_HERSHEY_DUPLEX, 0.7, 2)[0][0] + 22
    return np.vstack([picture, key])


def stage_pictures(
    photo: Photo, framing: Framing, segmentation: Segmentation, reading: Reading
) -> Iterator[tuple[str, Image]]:
    """The name and picture of each stage, in order."""
    shrink = min(1.0, PHOTO_PX / max(photo.pixels.shape))
    size = (max(1, round(photo.pixels.shape[1] * shrink)), max(1, round(photo.pixels.shape[0] * shrink)))
    sheet = cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA)
    _draw(sheet, framing.edge_px * photo.scale * shrink, GREEN, 3)
    yield "sheet", sheet
    yield "flat", segmentation.flat
    yield "ink", segmentation.even

    maps = segmentation.even.astype(np.float32) * 0.35 + 165
    layers = (
        (segmentation.inside * 0.25, BLUE),
        (segmentation.core * 0.3, BLUE),
        (segmentation.line, BLUE),
        (segmentation.strokes, SKY),
        (segmentation.annotation * 0.6, PURPLE),
        (segmentation.fold, GREEN),
        (segmentation.covered, YELLOW),
        (segmentation.dots * 2, PINK),
        (segmentation.marks * 2, ORANGE),
    )
    for layer, colour in layers:
        maps += np.minimum(cv2.resize(layer, maps.shape[1::-1]), 1)[..., None] * (np.array(colour, np.float32) - maps)
    yield "maps", maps.astype(np.uint8)

    def segmented_mm(points_mm: ArrayLike) -> Points:
        return segmentation.sheet_map.to_mm(reading.sheet_map.to_px(points_mm))

    def place(points_mm: ArrayLike) -> Points:
        return np.asarray(project(np.linalg.inv(segmentation.to_mm), segmented_mm(points_mm)) * 2 + 0.5)

    found = cv2.convertScaleAbs(
        cv2.resize(segmentation.even, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), alpha=0.45, beta=148
    )
    for shot in reading.shots:
        _draw(found, place([shot.dot.centre_mm, shot.mark.centre_mm]), GREY)
    if reading.fold:
        _draw(found, place([reading.fold.start_mm, reading.fold.end_mm]), GREEN, 2)
    for shape in reading.shapes:
        for inside in shape.inside_mm:
            _draw(found, place(inside), BLUE, 2)
        for stroke in shape.strokes_mm:
            _draw(found, place(stroke + stroke[::-1]), SKY, 2)
    for shot in reading.shots:
        _draw(found, place(shot.dot.edge_mm), PINK, 2)
        _draw(found, place(shot.mark.edge_mm), ORANGE, 2)
    yield "reading", found
    yield "parts", _parts_picture(label_ink(segmentation, reading, segmented_mm))
