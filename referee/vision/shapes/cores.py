"""Which figure each spot of the sheet belongs to, from the map of cores: one blob in the middle of each figure.

The map is flooded from the top down, as in a watershed. A summit that stands well above the saddle to a higher one
starts a figure of its own, and ink goes to the nearest core that it is joined to.
"""

from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np

from referee.common.arrays import Image

Window: TypeAlias = tuple[slice, slice]

LEVELS = (0.9, 0.8, 0.65, 0.5, 0.35, 0.22, 0.12)
PROMINENCE = 0.3  # a summit that is lower over its saddle is a ripple on its neighbour
RIM = 0.45  # a core ends at this share of its summit's height
MOST_COMPONENTS = 120  # no game has so many; the largest are kept


def components(mask: Image, least: float = 1) -> Iterator[tuple[Window, Image]]:
    """A window round each of the largest connected components, and its mask there."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_COMPONENTS]:
        left, top, width, height, area = stats[label]
        if area >= least:
            window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
            yield window, labels[window] == label


def label_cores(core: Image) -> Image:
    """A number for each core, on its cells, and 0 elsewhere."""
    labels, heights = np.zeros(core.shape, np.int32), [0.0]
    for level in LEVELS:
        for window, island in components(core > level):
            own = labels[window]
            held = sorted(set(own[island].tolist()) - {0}, key=lambda label: -heights[label])
            if not held:
                held.append(len(heights))
                heights.append(float(core[window][island].max()))
            ripples = [label for label in held[1:] if heights[label] - level < PROMINENCE]
            own[np.isin(own, ripples)] = held[0]
            if len(held) == len(ripples) + 1 and (level > RIM * heights[held[0]] or not own[island].any()):
                own[island] = held[0]
    return labels


def nearest_labels(labels: Image) -> Image:
    """Each cell with the label of the nearest cell that has one."""
    bare = (labels == 0).view(np.uint8)
    _, nearest = cv2.distanceTransformWithLabels(bare, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    return np.asarray(labels[labels > 0][nearest - 1])
