"""Spaces that plain ink shuts in, for the shapes that the network doubts.

It sees 8 cm at once, so it takes long straight sides for folds. And it takes a small, thick ring for a letter O.
"""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from referee.arrays import Array, Image
from referee.vision.ink import PAPER
from referee.vision.survey import Survey
from referee.vision.tracing import parts, shifted, trace

BOLD = 0.35  # the share of the light that a pen line takes, and printed ruling seldom does
LEAST_SOLIDITY = 0.85  # of its convex hull, unlike the space between shapes
GAP_PX = 4  # gaps of twice this are closed
RING_MM2 = (8, 200)
WORD_GAP_MM = 3.5  # a letter has its neighbours this near
MEDIUM_MM2, LARGE_MM2 = 300, 2000
MOST_SHARE = 0.25  # of the paper in view; more is a frame or half of one
MOST_SPACES = 150
# A lone ring may still be a nought, so the rule of like sets has the last word on it.
RING_BELIEF, BOX_BELIEF = 0.7, 0.9


def _spaces(survey: Survey, bare: Image, span_mm2: tuple[float, float]) -> Iterator[tuple[Array, Array]]:
    """The contour of each convex space of a size in this span, with its bounding box."""
    contours, _ = cv2.findContours(bare, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # The contour of a space runs one way round, and that of an island of ink the other.
    areas = np.array([-cv2.contourArea(contour, oriented=True) for contour in contours])
    sized = np.flatnonzero((areas > span_mm2[0] * survey.px_per_mm**2) & (areas < span_mm2[1] * survey.px_per_mm**2))
    for index in sized[:MOST_SPACES]:
        if areas[index] > LEAST_SOLIDITY * cv2.contourArea(cv2.convexHull(contours[index])):
            yield contours[index], np.array(cv2.boundingRect(contours[index]))


def _cut(survey: Survey, contour: Array, box: Array, rim_px: int) -> tuple[tuple[slice, slice], Image]:
    """A window round a space, and the space's mask in it."""
    left, top = np.maximum(box[:2] - rim_px, 0)
    window = np.s_[top : box[1] + box[3] + rim_px, left : box[0] + box[2] + rim_px]
    return window, cv2.fillPoly(np.zeros_like(survey.inside[window]), [contour - (left, top)], 1.0)


def _region(survey: Survey, window: tuple[slice, slice], space: Image) -> shapely.Polygon:
    return trace(space, shifted(survey.to_mm, window[1].start, window[0].start))[0]


def _lone_rings(survey: Survey, bare: Image) -> Iterator[shapely.Polygon]:
    for contour, box in _spaces(survey, bare, RING_MM2):
        window, space = _cut(survey, contour, box, round(7 * survey.px_per_mm))
        if survey.inside[window][space > 0].mean() > 0.9:
            continue
        away_mm = cv2.distanceTransform((space == 0).view(np.uint8), cv2.DIST_L2, 3) / survey.px_per_mm
        ink = bare[window] == 0
        line_mm = 2 * float(np.median(away_mm[ink & (away_mm > 0) & (away_mm < 3)]))
        beside = ink & (away_mm > line_mm + 0.7) & (away_mm < line_mm + WORD_GAP_MM) & (survey.line[window] < 0.5)
        if beside.sum() < survey.px_per_mm**2:
            yield _region(survey, window, space)


def _boxes(survey: Survey, bare: Image) -> Iterator[shapely.Polygon]:
    sealed = cv2.erode(bare, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * GAP_PX + 1,) * 2))
    for contour, box in _spaces(survey, sealed, (MEDIUM_MM2, MOST_SHARE * survey.shown.area)):
        window, space = _cut(survey, contour, box, 1)
        believed = (survey.inside[window][space > 0] > 0.3).mean()
        if believed < 0.9 and (believed > 0.1 or space.sum() > LARGE_MM2 * survey.px_per_mm**2):
            yield from parts(_region(survey, window, space).buffer(GAP_PX / survey.px_per_mm, join_style="mitre"))[:1]


def find_enclosures(survey: Survey) -> list[tuple[shapely.Polygon, float]]:
    """The bare paper within each such line, and how well it is believed to be a shape."""
    blue, green, red = cv2.split(survey.even)
    bare = (cv2.min(cv2.min(blue, green), red) > (1 - BOLD) * PAPER).view(np.uint8)
    found = [(ring, RING_BELIEF) for ring in _lone_rings(survey, bare)] + [
        (box, BOX_BELIEF) for box in _boxes(survey, bare)
    ]
    inner = survey.shown.buffer(-2)
    return [(space, belief) for space, belief in found if inner.contains(space)]
