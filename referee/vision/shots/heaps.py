"""Solid dots that run together, parted at the maxima of the distance transform."""

import cv2
import numpy as np

from referee.arrays import Array, Points
from referee.sheetmap import project
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation

SOLID = 0.4  # the share of the light that a solid dot takes, at least
LEAST_DEPTH_PX = 1.6  # a shallower spot is a knot in a line
WAIST = (0.15, 0.92)  # of the shallower of two lobes: between dots that touch, and not across a ring
PINHOLE_MM2 = 10  # a smaller hole is paper that shows through one scribbled dot
MOST_LOBES = 400


def split_heaps(
    segmentation: Segmentation, centres_mm: Points, widths_mm: Array, dots: Array, believed: Array
) -> tuple[Points, Array, Array]:
    """The centres and widths of lobes beside the `dots` that no `believed` blot stands for, and which blots to keep.

    A blot on the waist between two lobes, or much wider than its own lobe, stood for both and gives way to them.
    """
    darkness = segmentation.darkness
    solid = (darkness > 0.55 * cv2.dilate(darkness, np.ones((5, 5), np.uint8))) & (darkness > SOLID * PAPER)
    _, gaps, stats, _ = cv2.connectedComponentsWithStats((~solid).view(np.uint8), connectivity=4)
    solid |= (stats[:, cv2.CC_STAT_AREA] < PINHOLE_MM2 * segmentation.px_per_mm**2)[np.asarray(gaps, np.int32)]
    depths = cv2.GaussianBlur(cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5), (3, 3), 0.6)
    tops = (depths > LEAST_DEPTH_PX) & (depths >= cv2.dilate(depths, np.ones((3, 3), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero(tops & (segmentation.line < 0.3))[:MOST_LOBES], tops.shape[1])
    lobes, deep = project(segmentation.to_mm, np.c_[columns, rows]), depths[rows, columns]
    widths = 2 * deep / segmentation.px_per_mm
    spans = np.linalg.norm(lobes[:, None] - lobes, axis=2) / (widths[:, None] + widths)
    first, second = np.nonzero(np.triu((spans > 0.35) & (spans < 0.7)))
    middles = (lobes[first] + lobes[second]) / 2
    waists = segmentation.sample(depths, middles) / np.minimum(deep[first], deep[second])
    on_waist = np.linalg.norm(centres_mm[:, None] - middles, axis=2) < 0.15 * (widths[first] + widths[second])
    parted = (waists > WAIST[0]) & (waists < WAIST[1])
    in_heap = np.isin(np.arange(len(lobes)), np.r_[first[parted], second[parted]])
    apart = np.linalg.norm(lobes[:, None] - centres_mm, axis=2)
    on_lobe = apart < 0.35 * widths[:, None]
    kept = ~((on_waist & parted).any(1) | (on_lobe & in_heap[:, None] & (widths_mm > 1.3 * widths[:, None])).any(0))
    beside = (dots & (apart < 1.6 * widths_mm) & (widths[:, None] > 0.3 * widths_mm)).any(1)
    new = beside & ~(believed & kept & on_lobe).any(1)
    return lobes[new], widths[new], kept
