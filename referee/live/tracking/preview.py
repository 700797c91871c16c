"""A reduced frame, read quickly: where there is paper, and where ink."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.live.tracking.paper import PaperColour, darkness, grain, ink_of
from referee.live.tracking.stillness import Sample
from referee.live.tracking.warp_fit import band

WIDEST_INK_PX = 7
DIP_PX = 2.5
LEAST_PIECE, BESIDE_LARGEST = 0.004, 0.12  # of the frame, and of the largest piece; less is a gleam on the table
SHADES = 12  # in each colour


@dataclass(frozen=True, eq=False)
class Preview:
    """One small frame, parted into paper, ink and the rest."""

    sample: Sample
    colour: PaperColour

    @cached_property
    def _closed(self) -> Image:
        return cv2.morphologyEx(self.sample.small, cv2.MORPH_CLOSE, np.ones((WIDEST_INK_PX,) * 2, np.uint8))

    @cached_property
    def _dark(self) -> Image:
        return ink_of(darkness(self.sample.small, self._closed))

    @cached_property
    def paper(self) -> Image:
        """1 where the picture, less its ink, has the paper's colour, and is not all grain as a table is."""
        smooth = without_holes((grain(self._dark) < self.colour.grainiest).view(np.uint8))
        return np.asarray(self.colour.mask(self._closed, self.sample) & smooth)

    @cached_property
    def clear(self) -> Image:
        """1 on the paper, away from whatever borders it."""
        return cv2.erode(self.paper, np.ones((7, 7), np.uint8))

    @cached_property
    def ink(self) -> Image:
        """How dark the ink on the paper is, from 0 to 1."""
        return np.asarray(self._dark * self.clear)

    @cached_property
    def hull(self) -> Array:
        """The convex outline of the paper."""
        return hull_of(self.clear)

    @cached_property
    def grey(self) -> Image:
        """The picture's brightness, less its ink."""
        return cv2.cvtColor(self._closed, cv2.COLOR_BGR2GRAY)

    @cached_property
    def shades(self) -> Image:
        """For every third pixel, the number of its rough colour, whatever the exposure."""
        steps = np.minimum(self._closed[::3, ::3] * np.float32(0.8 * SHADES / self.sample.level), SHADES - 1)
        return np.asarray(steps.astype(int) @ SHADES ** np.arange(3))

    def brighter_than(self, floor: float) -> Image:
        """1 where the paper is clear, and has more than this share of the frame's level."""
        if not floor:
            return self.clear
        bright = (self.grey > floor * self.sample.level).view(np.uint8)
        return np.asarray(self.clear & cv2.erode(bright, np.ones((7, 7), np.uint8)))

    def dips(self) -> Image:
        """Where the picture is darker than its surroundings, at a scale that a lens out of focus leaves alone."""
        return band(np.log(cv2.cvtColor(self.sample.small, cv2.COLOR_BGR2GRAY) + np.float32(4)), DIP_PX)

    def shrink(self, points_px: Points) -> Points:
        """From the frame's pixels to the small picture's."""
        return np.asarray((points_px + 0.5) / 2**self.sample.halvings - 0.5)


def without_holes(mask: Image) -> Image:
    """A mask with all that it encloses."""
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(mask.copy(), outlines, -1, 1, cv2.FILLED)


def hull_of(mask: Image) -> Array:
    """The convex outline of all sizeable pieces of a mask."""
    pieces = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    areas = [cv2.contourArea(piece) for piece in pieces]
    least = max(LEAST_PIECE * mask.size, BESIDE_LARGEST * max(areas, default=0))
    large = [piece for piece, area in zip(pieces, areas, strict=True) if area > least]
    return cv2.convexHull(np.concatenate(large)) if large else np.zeros((1, 1, 2), np.int32)
