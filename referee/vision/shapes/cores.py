"""Which figure each spot of the sheet belongs to, from the map of cores: one blob in the middle of each figure.

The map is flooded from the top down, as in a watershed. A summit that stands well above the saddle to a higher one
starts a figure of its own, and ink goes to the nearest core that it is joined to.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.photo.sheetmap import project
from referee.vision.ink.density import hue
from referee.vision.ink.segmentation import CELL_PX, Segmentation
from referee.vision.shots.blots import Blots

Window: TypeAlias = tuple[slice, slice]

LEVELS = (0.9, 0.8, 0.65, 0.5, 0.35, 0.22, 0.12)
PROMINENCE = 0.3  # a summit that is lower over its saddle is a ripple on its neighbour
RIM = 0.45  # a core ends at this share of its summit's height
MOST_COMPONENTS = 120  # no game has so many; the largest are kept
CORELESS = 0.25  # the belief in an inside or a line that has no core
INKED = 0.15  # the chance from which ink joins a figure
MOST_FAINT, FAINT = 12, 0.3  # ruling makes many cores that are so faint, and each takes time
MOST_DOTS = 60  # the plainest, which tell the pens
SMALLEST_CELLS = 4  # a figure by the rules is wider


@dataclass(frozen=True, eq=False)
class Proposal:
    """Where the sheet network suspects a figure."""

    place_px: Points  # the middle of its core
    box_px: Points  # the two corners of the ink that is nearest to that core
    core: float  # its height
    pens: Array  # the hues of the dots on its side of the fold and on the other, or zeros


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


def _pens(seen: Segmentation, blots: Blots, place_px: Points) -> Array:
    """A player fires with the pen that drew their figures. The fold is not yet chosen, so its map stands in for it."""
    dots = blots.take(np.flatnonzero(blots.beliefs * blots.dot_chances > 0.5)[:MOST_DOTS])
    beyond = seen.sample(seen.fold, np.linspace(project(seen.to_mm, place_px), dots.centres_mm, 120)).max(0) > 0.4
    if beyond.all() or not beyond.any():
        return np.zeros((2, 3))
    return np.array([np.median(hue(dots.inks[side]), axis=0) for side in (~beyond, beyond)])


def _proposals(seen: Segmentation, blots: Blots, free: Image | float) -> Iterator[Proposal]:
    drawn = cv2.resize(seen.inside + seen.line + seen.strokes, seen.core.shape[::-1], interpolation=cv2.INTER_AREA)
    core, drawn = np.maximum(seen.core, CORELESS * np.minimum(drawn, 1)) * free, drawn * free
    cores, middles = label_cores(core), cv2.GaussianBlur(core, (0, 0), 2)
    joined = cv2.dilate(((cores > 0) | (drawn > INKED)).view(np.uint8), np.ones((3, 3), np.uint8))
    for cells, group in components(joined):
        if not (own := cores[cells] * group).any():
            continue
        owners, corner = nearest_labels(own) * group, np.array([cells[1].start, cells[0].start])
        for label in np.unique(own[own > 0]):
            left, top, wide, high = cv2.boundingRect((owners == label).view(np.uint8))
            if max(wide, high) - 2 >= SMALLEST_CELLS:
                place = CELL_PX * (corner + cv2.minMaxLoc(middles[cells] * (own == label))[3] + 0.5)
                box = np.array([(left + 1, top + 1), (left + wide - 1, top + high - 1)])
                height = float(np.percentile(core[cells][own == label], 75))
                yield Proposal(place, CELL_PX * (corner + box), height, _pens(seen, blots, place))


def proposals(seen: Segmentation, blots: Blots, free: Image | float = 1.0) -> list[Proposal]:
    """One for each core among the cells that are `free`, the likeliest first."""
    found = sorted(_proposals(seen, blots, free), key=lambda each: -each.core)
    return found[: min(sum(each.core > FAINT for each in found) + MOST_FAINT, MOST_COMPONENTS)]
