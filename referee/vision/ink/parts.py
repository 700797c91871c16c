"""The part that each spot of ink plays, once the sheet has been read."""

from collections.abc import Callable
from enum import IntEnum

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image, Points
from referee.game.geometry import polygons
from referee.photo.reading import Reading
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.tracing import fill, parts

BLUR_MM = 0.5  # ink spreads so far beyond its edge in the flattened picture
INKED, FAINTLY = 0.16, 0.05  # the share of the light that the palest ink worth explaining takes, and a faint mark
NOISE_LEVELS = 4.0  # on rough paper, ink is so much darker than the paper's usual grain


class Part(IntEnum):
    """Where two could hold, the later does."""

    PAPER = 0
    UNEXPLAINED = 1
    GHOST = 2
    PRINT = 3
    FOLD = 4
    SHAPE = 5
    ANNOTATION = 6
    MARK = 7
    DOT = 8


def label_ink(segmentation: Segmentation, reading: Reading, place: Callable[[Points], Points]) -> Image:
    """The `Part` of each pixel. `place` takes the reading's millimetres to the segmentation's."""

    def within(regions: list[BaseGeometry]) -> Image:
        rings = [place(shapely.get_coordinates(part.exterior)) for region in regions for part in parts(region)]
        return fill(rings, segmentation.to_mm, segmentation.line.shape) > 0

    def mapped(chances: Image) -> Image:
        return segmentation.enlarged(chances) > 0.3

    shapes = [
        shapely.union(outline, shapely.MultiLineString(shape.strokes_mm)).buffer(shape.line_mm / 2 + BLUR_MM)
        for shape, outline in zip(reading.shapes, polygons([s.outline_mm for s in reading.shapes]), strict=True)
    ]
    marks, dots = (
        within(list(shapely.buffer(polygons([blot.edge_mm for blot in blots if blot.seen]), BLUR_MM)))
        for blots in ([shot.mark for shot in reading.shots], [shot.dot for shot in reading.shots])
    )
    drawn, outlined = within(shapes), np.maximum(segmentation.line, segmentation.strokes) > 0.5
    boxes = cv2.dilate(mapped(segmentation.aside).view(np.uint8), np.ones((7, 7), np.uint8)) > 0
    rings = cv2.dilate(segmentation.line, np.ones((5, 5))) > 0.15  # which were cut off a figure
    masks = {
        Part.GHOST: mapped(segmentation.ghost),
        Part.PRINT: mapped(np.maximum(segmentation.printed, segmentation.covered)),
        Part.FOLD: mapped(segmentation.fold),
        Part.SHAPE: drawn,
        Part.ANNOTATION: (mapped(segmentation.annotation) | (boxes | rings) & ~drawn) & ~(drawn & outlined),
        Part.MARK: marks,
        Part.DOT: dots,
    }
    labels = np.full(drawn.shape, Part.UNEXPLAINED, np.uint8)
    for part, mask in masks.items():
        labels[mask] = part
    darkness = 1 - segmentation.even.min(2) / PAPER
    inked = darkness > max(INKED, NOISE_LEVELS * float(np.median(darkness[::8, ::8])))
    return np.asarray(labels * (inked | marks & (darkness > FAINTLY)))
