"""Whether the sheet is folded or covered, from a preview and the way that it last looked when it lay open."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.game.board import PLAYERS, Shape
from referee.live.tracking.pose import Pose
from referee.live.tracking.preview import Preview, hull_of, without_holes
from referee.vision.sheet.framing import box_corners

COVERED = 0.012  # of the sheet: more than a fingertip
# Of the shapes' ink and of the rest. A fold hides the shapes and much of any frame or ruling, and shows new edges.
INK_LEFT, BOLD_INK_LEFT, DIPS_LEFT = (0.3, 0.65), (0.6, 1.0), 0.25
LEAST_TABLE, DARKER_TABLE = 0.05, 1.05  # so much of the table passes for paper, and the paper is so much brighter
BOLD_PERCENTILE = 75  # of the ink round the shapes' lines; ruling is mostly paler, and would hide their loss
BLANK_SHARE = 0.25  # of the places of one half's shapes must show bare paper, or hands may be all that hides them
SHRUNK, LEAST_SHRUNK = (0.3, 0.7), 0.8  # of the paper's hull, and of its area, of which a slanting fold leaves most
ONLY_PAPER = 1.05  # times the sheet's area: a hull that is no larger holds none of the table
RARE, TABLE_SHOWS = 0.003, 0.35  # a shade that is so rare is not the table's; an arm may hide the rest of it
IN_FOCUS, EDGE_PERCENTILE = 0.7, 99.5  # of the edges round the sheet must be left, or its ink may only be blurred away
BURNT_OUT, LEAST_EDGE = 253, 0.04  # a level of 255; and in the logarithm, the dip beside any edge that is in focus


class Folded(IntEnum):
    """How much one preview says for a fold."""

    BLANK = -1  # the shapes are gone and all the paper is there: it is face down, or under another sheet
    NO = 0
    LIKELY = 1  # the shapes are gone, which is all that shows on a table of the paper's colour
    PLAINLY = 2  # and so is half of the paper


@dataclass(frozen=True)
class _InkShares:
    """How much ink is darker than some level: in the shapes, in the rest of the sheet, and beside the sheet."""

    level: float
    shapes: float
    rest: float
    beside: float

    def is_gone(self, ink: Image, shares_left: tuple[float, float]) -> bool:
        left = shares_left[0] * self.shapes + shares_left[1] * self.rest
        return bool(_above(ink, self.level).sum() - self.beside <= left)


@dataclass(frozen=True, eq=False)
class OpenSheet:
    """How the sheet looked when it last lay open."""

    sheet: Image  # 1 well within its edges
    around: Image  # True at them and beyond
    places: tuple[Image, ...]  # for each half, True near the lines of its shapes
    floor: float  # of the frame's level: the paper is brighter, and most of the table is not
    inks: tuple[_InkShares, _InkShares]  # all of it, and the bold
    hull_area: float
    most_paper: float  # that a folded sheet shows; there is no limit on a table that passes for paper
    table: Array  # its shades
    ink: Image
    dips: Image

    @classmethod
    def of(cls, preview: Preview, pose: Pose, shapes: tuple[Shape, ...]) -> Self:
        """From a preview of the sheet in this pose."""

        def drawn(rings_mm: list[Points], width: int = 0) -> Image:
            mask = np.zeros(preview.paper.shape, np.uint8)
            rings = [np.clip(preview.shrink(pose.to_px(ring)), -9999, 9999).astype(np.int32) for ring in rings_mm]
            return cv2.polylines(mask, rings, True, 1, width) if width else cv2.fillPoly(mask, rings, 1)

        def ink_above(level: float) -> _InkShares:
            ink = _above(preview.ink * bright, level)
            in_lines, on_sheet = float(ink[lines].sum()), cv2.norm(ink, cv2.NORM_L1, mask=whole)
            return _InkShares(level, in_lines, on_sheet - in_lines, float(ink.sum()) - on_sheet)

        width, height = pose.size_mm
        whole, most, inner = (drawn([box_corners(rim, rim, width - rim, height - rim)]) for rim in (0, 3, 12))
        places = tuple(drawn([np.array(s.outline_mm) for s in shapes if s.owner == p], 5) > 0 for p in PLAYERS)
        lines, floor = places[0] | places[1], _floor(preview, inner, whole)
        bright = preview.brighter_than(floor)
        bold = float(np.percentile(preview.ink[lines], BOLD_PERCENTILE)) if lines.any() else 0.0
        inks = ink_above(0), ink_above(bold)
        hull_area = cv2.contourArea(hull_of(bright))
        area = cv2.countNonZero(whole)
        most_paper = LEAST_SHRUNK * area if hull_area < ONLY_PAPER * area else np.inf
        beside = preview.shades[whole[::3, ::3] == 0]
        table = np.flatnonzero(np.bincount(beside) > RARE * len(beside))
        return cls(inner, most == 0, places, floor, inks, hull_area, most_paper, table, preview.ink, preview.dips())

    def folded(self, preview: Preview) -> Folded:
        """Whether the shapes are gone from the whole picture, and not merely under hands or out of focus."""
        lines = self.places[0] | self.places[1]
        if preview.paper.shape != self.sheet.shape or preview.ink[lines].sum() > INK_LEFT[0] * self.inks[0].shapes:
            return Folded.NO
        bright = preview.brighter_than(self.floor)
        if not self.inks[0].is_gone(ink := preview.ink * bright, INK_LEFT):
            return Folded.NO
        hull = hull_of(bright)
        is_halved = SHRUNK[0] < cv2.contourArea(hull) / max(self.hull_area, 1) < SHRUNK[1]
        bare = cv2.erode(preview.clear, np.ones((9, 9), np.uint8)) > 0
        if max(float(bare[place].mean()) if place.any() else 0 for place in self.places) < BLANK_SHARE:
            return Folded.PLAINLY if is_halved and self._shows_table(preview, hull) else Folded.NO
        if is_halved:
            return Folded.PLAINLY
        if _is_blind(preview):
            return Folded.NO
        where = lines & bare
        is_blurred = abs(preview.dips()[where] @ self.ink[where]) > DIPS_LEFT * abs(self.dips[where] @ self.ink[where])
        if is_blurred or not self.inks[1].is_gone(ink, BOLD_INK_LEFT):
            return Folded.NO
        if cv2.countNonZero(bright) <= self.most_paper:
            return Folded.LIKELY
        now, then = (np.percentile(np.abs(dips * self.around), EDGE_PERCENTILE) for dips in (preview.dips(), self.dips))
        return Folded.BLANK if now > IN_FOCUS * then else Folded.NO

    def _shows_table(self, preview: Preview, hull: Array) -> bool:
        """Whether the table is where the rest of the sheet was, and not a sleeve."""
        vacated = cv2.fillConvexPoly(self.sheet.copy(), hull, 0)[::3, ::3] > 0
        return bool(vacated.any() and np.isin(preview.shades[vacated], self.table).mean() > TABLE_SHOWS)

    def has_left(self, preview: Preview) -> bool:
        """Whether the shapes' lines are plainly not where they were."""
        if preview.paper.shape != self.sheet.shape:
            return True
        where = (self.places[0] | self.places[1]) & (preview.clear > 0)
        return bool(preview.ink[where] @ self.ink[where] < INK_LEFT[0] * (self.ink[where] ** 2).sum())

    def is_covered(self, preview: Preview) -> bool:
        """Whether something reaches over the sheet from outside."""
        if preview.paper.shape != self.sheet.shape:
            return False
        within = cv2.fillConvexPoly(np.zeros_like(self.sheet), preview.hull, 1) & self.sheet
        reaching = cv2.morphologyEx(within & (1 - without_holes(preview.paper)), cv2.MORPH_OPEN, np.ones((9, 9)))
        return cv2.countNonZero(reaching) > COVERED * cv2.countNonZero(self.sheet)


def _above(ink: Image, level: float) -> Image:
    return cv2.threshold(ink, level, 0, cv2.THRESH_TOZERO)[1] if level else ink


def _floor(preview: Preview, inner: Image, whole: Image) -> float:
    """A table of the paper's own hue may still be darker."""
    grey, clear = preview.grey[::3, ::3], preview.clear[::3, ::3] > 0
    paper, table = grey[clear & (inner[::3, ::3] > 0)], grey[clear & (whole[::3, ::3] == 0)]
    if len(table) < LEAST_TABLE * len(paper) or not len(paper):
        return 0.0
    dim, light = np.percentile(paper, 10), np.percentile(table, 85)
    return float(np.sqrt(dim * light) / preview.sample.level) if dim > DARKER_TABLE * light else 0.0


def _is_blind(preview: Preview) -> bool:
    """A picture that is burnt out, blank or far out of focus has lost the shapes, and the paper's edges with them."""
    return (
        preview.sample.level > BURNT_OUT
        or float(np.percentile(np.abs(preview.dips()[::2, ::2]), EDGE_PERCENTILE)) < LEAST_EDGE
    )
