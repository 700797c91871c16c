"""A quick look at a small frame: where there is paper and ink, and whether the sheet is covered or folded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from referee.arrays import Array, Image, Points
from referee.game.board import PLAYERS, Shape
from referee.live.bending import band
from referee.live.paper import PaperColour, darkness, grain, ink_of
from referee.live.pose import Pose
from referee.live.steadiness import Sample
from referee.vision.framing import box_corners

WIDEST_INK_PX = 7
COVERED = 0.012  # of the sheet: more than a fingertip
# When the sheet is folded its shapes are hidden, and so is much of any frame or ruling.
SHAPE_INK_LEFT, OTHER_INK_LEFT = 0.3, 0.65
DIP_PX, DIPS_LEFT = 2.5, 0.25
BLANK_SHARE = 0.5  # of the places of one half's shapes must show bare paper, or hands may be all that hides them
SHRUNK = (0.3, 0.68)  # or the paper's hull must be so much smaller, where the folded sheet was also moved


@dataclass(frozen=True, eq=False)
class Glimpse:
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
        smooth = _without_holes((grain(self._dark) < self.colour.grainiest).view(np.uint8))
        return np.asarray(self.colour.mask(self._closed, self.sample.level) & smooth)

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
        """The convex outline of all sizeable pieces of paper."""
        pieces = cv2.findContours(self.clear, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        large = [piece for piece in pieces if cv2.contourArea(piece) > 0.004 * self.clear.size]
        return cv2.convexHull(np.concatenate(large)) if large else np.zeros((1, 1, 2), np.int32)

    def dips(self) -> Image:
        """Where the picture is darker than its surroundings, at a scale that a lens out of focus leaves alone."""
        return band(np.log(cv2.cvtColor(self.sample.small, cv2.COLOR_BGR2GRAY) + np.float32(4)), DIP_PX)

    def shrink(self, points_px: Points) -> Points:
        """From the frame's pixels to the small picture's."""
        return np.asarray((points_px + 0.5) / 2**self.sample.halvings - 0.5)


@dataclass(frozen=True, eq=False)
class LyingOpen:
    """How the sheet looked when it last lay open, to compare glimpses with."""

    sheet: Image  # 1 well within its edges
    places: tuple[Image, ...]  # for each half, True near the lines of its shapes
    shape_ink: float
    sheet_ink: float
    all_ink: float
    hull_area: float
    dips: Image

    @classmethod
    def of(cls, glimpse: Glimpse, pose: Pose, shapes: tuple[Shape, ...]) -> Self:
        """From a glimpse of the sheet in this pose."""

        def drawn(rings_mm: list[Points], width: int = 0) -> Image:
            mask = np.zeros(glimpse.paper.shape, np.uint8)
            rings = [np.clip(glimpse.shrink(pose.to_px(ring)), -9999, 9999).astype(np.int32) for ring in rings_mm]
            return cv2.polylines(mask, rings, True, 1, width) if width else cv2.fillPoly(mask, rings, 1)

        width, height = pose.size_mm
        whole, inner = (drawn([box_corners(rim, rim, width - rim, height - rim)]) for rim in (0, 12))
        places = tuple(drawn([np.array(s.outline_mm) for s in shapes if s.owner == p], 5) > 0 for p in PLAYERS)
        shape_ink, sheet_ink = (float(glimpse.ink[where].sum()) for where in (places[0] | places[1], whole > 0))
        all_ink, hull_area = float(glimpse.ink.sum()), cv2.contourArea(glimpse.hull)
        return cls(inner, places, shape_ink, sheet_ink, all_ink, hull_area, glimpse.dips())

    def is_folded(self, glimpse: Glimpse) -> bool:
        """Whether the shapes are gone from the whole picture, and not merely under hands or out of focus."""
        if glimpse.paper.shape != self.sheet.shape:
            return False
        if glimpse.ink[self.places[0] | self.places[1]].sum() > SHAPE_INK_LEFT * self.shape_ink:
            return False
        left = SHAPE_INK_LEFT * self.shape_ink + OTHER_INK_LEFT * (self.sheet_ink - self.shape_ink)
        if glimpse.ink.sum() - (self.all_ink - self.sheet_ink) > left:
            return False
        if max(float(glimpse.clear[place].mean()) if place.any() else 0 for place in self.places) < BLANK_SHARE:
            return SHRUNK[0] < cv2.contourArea(glimpse.hull) / max(self.hull_area, 1) < SHRUNK[1]
        where = (self.places[0] | self.places[1]) & (cv2.erode(glimpse.clear, np.ones((15, 15), np.uint8)) > 0)
        return bool(glimpse.dips()[where] @ self.dips[where] <= DIPS_LEFT * (self.dips[where] ** 2).sum())

    def is_covered(self, glimpse: Glimpse) -> bool:
        """Whether something reaches over the sheet from outside."""
        if glimpse.paper.shape != self.sheet.shape:
            return False
        within = cv2.fillConvexPoly(np.zeros_like(self.sheet), glimpse.hull, 1) & self.sheet
        reaching = cv2.morphologyEx(within & (1 - _without_holes(glimpse.paper)), cv2.MORPH_OPEN, np.ones((9, 9)))
        return cv2.countNonZero(reaching) > COVERED * cv2.countNonZero(self.sheet)


def _without_holes(mask: Image) -> Image:
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(mask.copy(), outlines, -1, 1, cv2.FILLED)
