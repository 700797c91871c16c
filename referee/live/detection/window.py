"""A few centimetres of a keyframe as the sheet network reads them: as they are, and with the earlier ink lifted off."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.live.tracking.paper import BOLD, InkMap, density_of
from referee.photo.sheetmap import grid_to_mm, warp
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import PX_PER_MM, Segmentation, segment_picture
from referee.vision.shots.blots import Blots, find_blots

SIDE_PX, REACH_MM = 128, 10.0  # only so far from its middle has a window enough round a blot
NEAR = slice(24, -24)  # the pixels within that reach
PLAIN_RADIUS_MM, PLAIN_DENSITY, MOST_STRETCH = 1.6, 0.45, 5.0
ABOVE_NOISE = 10.0  # or noise would be stretched until it looked like a print
SLIP_PX, SLIP_COST = 12, 0.01  # earlier ink may lie so far out; and the share of it that each pixel of that must gain
GAINS = 0.8, 1.6  # by which another light or focus may darken it
SLACK, SLACK_MM = 0.12, 0.15  # it cancels no better than this share and this shift


@dataclass(frozen=True, eq=False)
class Window:
    """Both pictures are of optical density, which adds up as ink does."""

    middle_mm: Points
    to_mm: Array
    now: Image
    added: Image

    @classmethod
    def at(cls, middle_mm: Points, earlier: InkMap, now: InkMap) -> Self:
        """Lay the earlier ink on a keyframe round a point, and take it away."""
        to_mm = grid_to_mm(middle_mm - SIDE_PX / PX_PER_MM / 2, PX_PER_MM)
        wider = grid_to_mm(middle_mm - (SIDE_PX / 2 + SLIP_PX) / PX_PER_MM, PX_PER_MM)
        later, around = _density(now, to_mm, SIDE_PX), _density(earlier, wider, SIDE_PX + 2 * SLIP_PX)
        old = _laid_on(later, around)
        old *= np.clip(np.vdot(old, np.minimum(later, GAINS[1] * old)) / (np.vdot(old, old) + 1e-6), *GAINS)
        edges = cv2.morphologyEx(old, cv2.MORPH_GRADIENT, np.ones((3, 3))) * (SLACK_MM * PX_PER_MM / 2)
        return cls(middle_mm, to_mm, later, np.maximum(later - (1 + SLACK) * old - cv2.blur(edges, (3, 3)), 0))

    @property
    def has_new_ink(self) -> bool:
        """Whether any that is bold is left within reach."""
        return bool(cv2.blur(self.added, (3, 3))[NEAR, NEAR].max() > BOLD)

    @cached_property
    def whole(self) -> Segmentation:
        """The maps of all the ink, which tell a dot from a ring round an old mark, or from a part of a figure."""
        return segment_picture(_even(self.now), self.to_mm)

    @cached_property
    def new(self) -> Segmentation:
        """The maps of the added ink, which show a blot beside old ones or under a cross."""
        return segment_picture(_even(self.added), self.to_mm)

    def plainest(self, radius_mm: float) -> Segmentation:
        """The same, with a print of this radius brought to the size and strength that the network knows best."""
        px_per_mm = PX_PER_MM * min(1, PLAIN_RADIUS_MM / radius_mm)
        to_mm = grid_to_mm(self.middle_mm - SIDE_PX / px_per_mm / 2, px_per_mm)
        blurred = cv2.GaussianBlur(self.added, (0, 0), 0.4 * PX_PER_MM / px_per_mm)
        added = warp(blurred, np.linalg.inv(self.to_mm) @ to_mm, (SIDE_PX, SIDE_PX))
        spots = cv2.blur(added, (5, 5))[NEAR, NEAR]
        strongest = max(spots.max(), ABOVE_NOISE * np.percentile(spots, 80))
        return segment_picture(_even(added * np.clip(PLAIN_DENSITY / (strongest + 1e-6), 1, MOST_STRETCH)), to_mm)

    def blots(self, maps: Segmentation) -> Blots:
        """Those that some maps show within reach."""
        found = find_blots(maps)
        return found.take(np.abs(found.centres_mm - self.middle_mm).max(1, initial=0) < REACH_MM)


def segment_around(middle_mm: Points, flat: InkMap, side_px: int) -> Segmentation:
    """The maps of a square of a keyframe."""
    to_mm = grid_to_mm(middle_mm - side_px / PX_PER_MM / 2, PX_PER_MM)
    return segment_picture(_even(_density(flat, to_mm, side_px)), to_mm)


def _density(flat: InkMap, to_mm: Array, side_px: int) -> Image:
    return density_of(warp(flat.dark, np.linalg.inv(flat.to_mm) @ to_mm, (side_px, side_px))).astype(np.float32)


def _even(density: Image) -> Image:
    return cv2.convertScaleAbs(np.exp(-density), alpha=PAPER)


def _laid_on(later: Image, around: Image) -> Image:
    """Ink never leaves, so the right shift is the least one that finds ink wherever there was some."""
    now, then = (np.tanh(2 * np.maximum(each.max(2) - BOLD / 2, 0)) for each in (later, around))
    found = cv2.matchTemplate(then, now, cv2.TM_CCORR) / (cv2.matchTemplate(then, np.ones_like(now), cv2.TM_CCORR) + 5)
    steps = np.arange(-SLIP_PX, SLIP_PX + 1)
    left, top = cv2.minMaxLoc((found + 0.01) * (1 - SLIP_COST * np.hypot(*np.meshgrid(steps, steps))))[3]
    return around[top : top + SIDE_PX, left : left + SIDE_PX].copy()
