"""Spaces that plain ink shuts in, for the outlines that the network doubts.

It sees 10 cm at once, so it takes long straight sides for folds. And it takes a small ring for an annotation.
"""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Image
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.tracing import parts, shifted, trace

BOLD = 0.35  # the share of the light that a pen line takes, and printed ruling seldom does
LEAST_SOLIDITY = 0.85  # of its convex hull, unlike the space between shapes
GAP_PX = 3  # in a large outline, gaps of twice this are closed
RING_MM2 = (7, 300)
WORD_GAP_MM = 3.0  # a letter has its neighbours this near
MEDIUM_MM2, LARGE_MM2 = 300, 2000
MOST_SHARE = 0.25  # of the paper in view; more is a frame or half of one
MOUTH_MM = 14  # no gap that a pen leaves in an outline is so wide
MOST_SPACES = 150
# A lone ring may still be a nought or a dot, so it is believed less than a box.
RING_BELIEF, BOX_BELIEF = 0.7, 0.9

Window = tuple[slice, slice]


def _spaces(
    segmentation: Segmentation, bare: Image, span_mm2: tuple[float, float], rim_px: int
) -> Iterator[tuple[Window, Array]]:
    """A window round each convex space of a size in this span, and the space's mask in it."""
    contours, _ = cv2.findContours(bare, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # The contour of a space runs one way round, and that of an island of ink the other.
    areas = np.array([-cv2.contourArea(contour, oriented=True) for contour in contours])
    least, most = np.multiply(span_mm2, segmentation.px_per_mm**2)
    for index in np.flatnonzero((areas > least) & (areas < most))[:MOST_SPACES]:
        if areas[index] > LEAST_SOLIDITY * cv2.contourArea(cv2.convexHull(contour := contours[index])):
            (left, top), (right, bottom) = np.maximum(contour.min(0)[0] - rim_px, 0), contour.max(0)[0] + rim_px + 1
            window = np.s_[top:bottom, left:right]
            yield window, cv2.fillPoly(np.zeros_like(bare[window]), [contour - (left, top)], 1) > 0


def _region(segmentation: Segmentation, window: Window, space: Array) -> shapely.Polygon:
    return trace(space.astype(np.float32), shifted(segmentation.to_mm, window[1].start, window[0].start))[0]


def _lone_rings(segmentation: Segmentation, bare: Image) -> Iterator[shapely.Polygon]:
    """Small rings that the network half believes, and those that hold no blot and have no ink beside them."""
    for window, space in _spaces(segmentation, bare, RING_MM2, round(7 * segmentation.px_per_mm)):
        if segmentation.inside[window][space].mean() > 0.9:
            continue
        away_mm = cv2.distanceTransform((~space).view(np.uint8), cv2.DIST_L2, 3) / segmentation.px_per_mm
        ink, core = bare[window] == 0, cv2.erode(space.view(np.uint8), np.ones((7, 7), np.uint8)) > 0
        line_mm = 2 * float(np.median(away_mm[ink & (away_mm > 0) & (away_mm < 3)]))
        beside = ink & (away_mm > line_mm + 0.7) & (away_mm < line_mm + WORD_GAP_MM) & (segmentation.line[window] < 0.5)
        held = core & (segmentation.peaks[window] > 0.3) & (segmentation.darkness[window] > 15)
        believed = segmentation.inside[window] > 0.5
        half_believed = believed[space].mean() > 0.15 and not (believed & (away_mm > 1) & (away_mm < 2.5)).any()
        if half_believed or (beside.sum() < segmentation.px_per_mm**2 and not held.any()):
            yield _region(segmentation, window, space)


def _boxes(segmentation: Segmentation, bare: Image) -> Iterator[shapely.Polygon]:
    sealed = cv2.erode(bare, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * GAP_PX + 1,) * 2))
    for window, space in _spaces(segmentation, sealed, (MEDIUM_MM2, MOST_SHARE * segmentation.shown.area), 1):
        believed = (segmentation.inside[window][space] > 0.3).mean()
        if believed < 0.9 and (believed > 0.1 or space.sum() > LARGE_MM2 * segmentation.px_per_mm**2):
            core = _region(segmentation, window, space)
            yield from parts(core.buffer(GAP_PX / segmentation.px_per_mm, join_style="mitre"))[:1]


def without_bays(segmentation: Segmentation, window: Window, space: Array) -> Array:
    """A supposed inside, less any bay that opens wide onto bare paper, such as the hollow of a large crescent."""
    bare = cv2.erode((segmentation.darkness[window] < BOLD * PAPER).view(np.uint8), np.ones((3, 3), np.uint8))
    count, labels = cv2.connectedComponents(bare * space, connectivity=4)
    outside = cv2.floodFill(np.pad(bare * ~space, 1, constant_values=1), None, (0, 0), 2)[1][1:-1, 1:-1] == 2
    mouths = np.bincount(labels[cv2.dilate(outside.view(np.uint8), np.ones((3, 3), np.uint8)) > 0], minlength=count)
    shut = np.isin(labels, 1 + np.flatnonzero(mouths[1:] < MOUTH_MM * segmentation.px_per_mm))
    bays = cv2.dilate(((labels > 0) & ~shut).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    if not bays.any() or shut.sum() < 0.25 * space.sum():
        return space
    return np.asarray(space & ~bays & (cv2.dilate(shut.view(np.uint8), np.ones((5, 5), np.uint8)) > 0))


def find_enclosures(segmentation: Segmentation) -> list[tuple[shapely.Polygon, float]]:
    """The bare paper within each such line, and the belief in it."""
    bare, inner = (segmentation.darkness < BOLD * PAPER).view(np.uint8), segmentation.shown.buffer(-2)
    rings = [(ring, RING_BELIEF) for ring in _lone_rings(segmentation, bare)]
    boxes = [(box, BOX_BELIEF) for box in _boxes(segmentation, bare)]
    return [(space, belief) for space, belief in rings + boxes if inner.contains(space)]
