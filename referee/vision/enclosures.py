"""Large spaces that plain ink shuts in. A network that sees 8 cm at once takes their sides for folds."""

import cv2
import numpy as np
import shapely

from referee.vision.ink import PAPER
from referee.vision.survey import Survey
from referee.vision.tracing import shifted, trace

LEAST_MM2 = 2000  # a smaller space is the network's to judge, and may be one between shapes
MOST_SHARE = 0.25  # of the paper in view; more is a frame or half of one
BOLD = 0.35  # the share of the light that a pen line takes, and printed ruling seldom does
LEAST_SOLIDITY = 0.85  # of its convex hull, unlike the space between crossed-out shapes


def find_enclosures(survey: Survey) -> list[shapely.Polygon]:
    """The bare paper within each large closed line."""
    blue, green, red = cv2.split(survey.even)
    light = cv2.min(cv2.min(blue, green), red)
    bare = (light > (1 - BOLD) * PAPER).view(np.uint8)
    contours, _ = cv2.findContours(bare, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for contour in contours:
        # The contour of a space runs one way round, and that of an island of ink the other.
        area_mm2 = -cv2.contourArea(contour, oriented=True) / survey.px_per_mm**2
        if LEAST_MM2 < area_mm2 < MOST_SHARE * survey.shown.area:
            left, top, width, height = cv2.boundingRect(contour)
            space = np.zeros((height + 2, width + 2), np.float32)
            cv2.fillPoly(space, [contour - (left - 1, top - 1)], 1.0)
            region = trace(space, shifted(survey.to_mm, left - 1, top - 1))[0]
            if region.area > LEAST_SOLIDITY * region.convex_hull.area and survey.shown.buffer(-3).contains(region):
                found.append(region)
    return found
