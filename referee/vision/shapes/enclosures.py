"""Plain closed outlines that are larger or smaller than the network knows, found by a threshold alone."""

from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.cores import Window

INKED = 0.25  # the share of the light that a pen line takes
LARGE_MM, SMALL_MM = (50, 200), (5, 19)  # in length. The network takes a long side for a fold, and a ring for a letter
MOST_MM2 = 12_000  # a larger outline is a board's frame
BELIEFS = {LARGE_MM: 0.9, SMALL_MM: 0.55}
AGREED = 0.97  # the belief in an outline whose inside the network sees too
KNOWN = 0.8  # where the network gives so much of the paper within to a figure, it needs no help
ALONE_MM = 1.5
MOST_OUTLINES = 60


def _disc(radius_px: float) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius_px) + 1,) * 2)


def with_enclosures(seen: Segmentation) -> Segmentation:
    """The maps with a figure added for each such outline that holds little but paper."""
    blue, green, red = cv2.split(seen.even)
    ink, px_per_mm = (cv2.min(cv2.min(blue, green), red) < PAPER * (1 - INKED)).view(np.uint8), seen.px_per_mm
    gap = round(ALONE_MM * px_per_mm)
    borders, _ = cv2.findContours(cv2.dilate(ink, _disc(2)), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outlines = [border for border in borders if cv2.contourArea(border, oriented=True) < 0]  # and not holes
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:MOST_OUTLINES]:
        length_mm, area = max(cv2.minAreaRect(outline)[1]) / px_per_mm - 1, cv2.contourArea(outline)
        kind = next((span for span in BELIEFS if span[0] < length_mm < span[1]), None)
        if not kind or area > MOST_MM2 * px_per_mm**2 or area < 0.75 * cv2.contourArea(cv2.convexHull(outline)):
            continue
        left, top, width, height = cv2.boundingRect(outline)
        window = np.s_[top : top + height, left : left + width]
        body = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], 1, offset=(-left, -top))
        depths = cv2.distanceTransform(np.pad(body, 1), cv2.DIST_L2, 5)[1:-1, 1:-1] - 2
        line_px = (ink[window] * (depths < 3 * px_per_mm) * body).sum() / cv2.arcLength(outline, True)
        inside, middle = np.clip(depths - line_px, 0, 1), depths > line_px + 0.8 * px_per_mm
        if middle.sum() < 2 * px_per_mm**2:
            continue
        if kind == SMALL_MM:  # a ring round a mark is not bare within, and a letter does not stand alone
            around = ink[max(top - gap, 0) : top + height + gap, max(left - gap, 0) : left + width + gap]
            alone = around.sum() < 1.05 * (ink[window] * body).sum()
            bare = alone and seen.marks[window][middle].max() < 0.4 and ink[window][middle].mean() < 0.2
        else:  # and nor is a box round a figure
            bare = (ink[window] * (seen.line[window] + seen.strokes[window] > 0.4))[middle].mean() < 0.004
        if not bare:
            continue
        known = float(seen.inside[window][middle].mean())
        if min(known, seen.enlarged(seen.core)[window][middle].max() ** 4) < KNOWN:
            belief = np.interp(known, (0.2, 0.7), (BELIEFS[kind], AGREED))
            seen = _with_figure(seen, window, inside, body * (depths > 0) * (1 - inside), float(belief))
    return seen


def _with_figure(seen: Segmentation, window: Window, inside: Image, line: Image, belief: float) -> Segmentation:
    insides, lines, own, body = seen.inside.copy(), seen.line.copy(), *np.zeros((2, *seen.line.shape), np.float32)
    insides[window], lines[window] = np.maximum(insides[window], inside), np.maximum(lines[window], line)
    own[window], body[window] = belief * inside, inside + line
    core, body = (cv2.resize(each, seen.core.shape[::-1], interpolation=cv2.INTER_AREA) for each in (own, body))
    clear = 1 - cv2.dilate(body, _disc(2)).clip(0, 1)
    return replace(seen, inside=insides, line=lines, core=np.maximum(seen.core, core), fold=seen.fold * clear)
