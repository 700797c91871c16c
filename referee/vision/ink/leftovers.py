"""The connected components of ink that the network gave to no outline, no fold and no print.

They are found by a threshold alone, so a dot or a figure of a kind that the network never met is still among them.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.photo.sheetmap import project
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation

INKED = 0.16  # the share of the light that the palest ink worth explaining takes
SPECK_MM, MOST_SPECKS = 2.6, 6000  # the dots of a printed grid, 4 mm apart on A4, are narrower and fewer
SOLID_PX = 5  # no ruling is 2 mm thick, whatever the network takes such a spot for
NOISE_LEVELS = 4.0  # on rough paper, ink is so much darker than the paper's usual grain


@dataclass(frozen=True, eq=False)
class Leftovers:
    """Components, one to a row. Row `n` has the label `n + 1`."""

    labels: Image
    boxes_px: Array  # left, top, width and height
    centres_mm: Points
    widths_mm: Array
    darkness: Array  # the share of the light that it takes
    annotation: Array  # the chance that it is one
    ghost: Array
    explained: Array  # the chance that it is an annotation, a ghost or a figure's
    specks_mm: Points  # in no row: the centres of all small pieces of ink, printed ones too

    def spans_mm(self, points_px: Points, points_mm: Points, plain: Array) -> Array:
        """The width of the component that is centred on each point and has no second `plain` one, or else 0."""
        columns, rows = np.clip(np.round(points_px).astype(int), 0, np.array(self.labels.shape[::-1]) - 1).T
        under = self.labels[rows, columns] - 1
        widths, centres = np.r_[self.widths_mm, 0][under], np.r_[self.centres_mm, [[0, 0]]][under]
        single = ((under[:, None] == under) & plain).sum(1) <= 1
        return np.asarray(widths * single * (np.linalg.norm(centres - points_mm, axis=1) < 0.15 * widths))


def inked(segmentation: Segmentation) -> Image:
    """A mask of all the ink."""
    grain = float(np.median(segmentation.darkness[::8, ::8]))
    return np.asarray(segmentation.darkness > max(INKED * PAPER, NOISE_LEVELS * grain))


def _specks_mm(segmentation: Segmentation, ink: Image) -> Points:
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    small = stats[:, 2:4].max(1) < SPECK_MM * segmentation.px_per_mm
    return project(segmentation.to_mm, centres[small][:MOST_SPECKS])


def find_leftovers(segmentation: Segmentation) -> Leftovers:
    """What is left of the ink once the outlines, the fold, print and fingers are taken away."""
    ink, size = inked(segmentation), segmentation.line.shape[::-1]
    solid = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, np.ones((SOLID_PX, SOLID_PX), np.uint8)) > 0
    printed = (cv2.resize(segmentation.printed, size) > 0.6) & ~solid
    others = cv2.resize(cv2.max(segmentation.fold, segmentation.covered), size) > 0.6
    closing = cv2.dilate((segmentation.inside > 0.5).view(np.uint8), np.ones((9, 9), np.uint8)) > 0
    lines = (closing & (segmentation.line > 0.3)) | (segmentation.strokes > 0.4)
    drawn = cv2.dilate(lines.view(np.uint8), np.ones((3, 3), np.uint8))
    mask = ink & (drawn == 0) & ~printed & ~others
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    boxes, (rows, columns) = stats[1:, :4], np.divmod(np.flatnonzero(mask), mask.shape[1])

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(labels[rows, columns], values, count)[1:] / stats[1:, cv2.CC_STAT_AREA])

    halves = rows // 2, columns // 2
    # The lines within a figure, such as a tank's wheels or its colouring, are the figure's.
    causes = (segmentation.annotation[halves], segmentation.ghost[halves], 0.5 * segmentation.inside[rows, columns])
    return Leftovers(
        labels,
        boxes,
        project(segmentation.to_mm, boxes[:, :2] + (boxes[:, 2:] - 1) / 2),
        boxes[:, 2:].max(1) / segmentation.px_per_mm,
        mean(segmentation.darkness[rows, columns]) / PAPER,
        mean(causes[0]),
        mean(causes[1]),
        mean(np.max(causes, axis=0)),
        _specks_mm(segmentation, ink),
    )
