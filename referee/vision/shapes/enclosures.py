"""Large spaces that plain ink shuts in. The network sees 10 cm at once, so it takes long straight sides for folds."""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.tracing import parts, shifted, trace

BOLD = 0.35  # the share of the light that a pen line takes, and printed ruling seldom does
LEAST_SOLIDITY = 0.85  # of its convex hull, unlike the space between shapes
GAP_PX = 3  # gaps of twice this are closed
MEDIUM_MM2, LARGE_MM2 = 300, 2000
MOST_SHARE = 0.25  # of the paper in view; more is a frame or half of one
MOST_SPACES = 150
BELIEF = 0.9


def large_enclosures(segmentation: Segmentation) -> Iterator[tuple[shapely.Polygon, float]]:
    """The bare paper within each large convex outline that the network doubts, and the belief in it."""
    bare, px_per_mm2 = (segmentation.darkness < BOLD * PAPER).view(np.uint8), segmentation.px_per_mm**2
    sealed = cv2.erode(bare, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * GAP_PX + 1,) * 2))
    contours, _ = cv2.findContours(sealed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # The contour of a space runs one way round, and that of an island of ink the other.
    areas = np.array([-cv2.contourArea(contour, oriented=True) for contour in contours]) / px_per_mm2
    for index in np.flatnonzero((areas > MEDIUM_MM2) & (areas < MOST_SHARE * segmentation.shown.area))[:MOST_SPACES]:
        contour = contours[index]
        if areas[index] * px_per_mm2 < LEAST_SOLIDITY * cv2.contourArea(cv2.convexHull(contour)):
            continue
        (left, top), (right, bottom) = np.maximum(contour[:, 0].min(0) - 1, 0), contour[:, 0].max(0) + 2
        inside = segmentation.inside[top:bottom, left:right]
        space = cv2.fillPoly(np.zeros_like(inside), [contour - (left, top)], 1.0)
        believed = (inside[space > 0] > 0.3).mean()
        if believed < 0.9 and (believed > 0.1 or areas[index] > LARGE_MM2):
            core = trace(space, shifted(segmentation.to_mm, left, top))[0]
            region = parts(core.buffer(GAP_PX / segmentation.px_per_mm, join_style="mitre"))[0]
            if segmentation.shown.buffer(-2).contains(region):
                yield region, BELIEF
