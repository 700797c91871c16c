"""The choice among rival folds, by what the line shows and how well the blots mirror in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Points
from referee.common.errors import UsageError
from referee.game.board import Fold, Point
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import Framing, bend_at
from referee.vision.shots.blots import Blots, find_blots
from referee.vision.shots.fold import candidate_folds, fit_line, fold_through, shown_share
from referee.vision.shots.mirror import Mirror, pair_blots

LINE_ODDS = 12  # for a fold that shows from edge to edge, in the same log odds as the pairs' evidence
CUT_ODDS = 6  # against a fold, for each shape that it runs through
PLAIN_LINE = 0.6  # of its length
PAIRED_SHARE = 0.6  # of the plain blots: a drawn fold that pairs so many has no rival


@dataclass(frozen=True, eq=False)
class Layout:
    """A fold, and the sheet as it lies if that is its fold."""

    framing: Framing
    segmentation: Segmentation  # in the millimetres of the sheet as it was first framed, flat
    blots: Blots
    mirror: Mirror
    shown: float  # the share of the fold that shows as a line
    odds: float
    first_blots_mm: Points  # all that were found before the reflection, in the segmentation's millimetres

    def move(self, points_mm: Points) -> Points:
        """From the segmentation's millimetres to this framing's."""
        return self.framing.sheet_map.to_mm(self.segmentation.sheet_map.to_px(points_mm))

    def move_back(self, points_mm: Points) -> Points:
        """From this framing's millimetres to the segmentation's."""
        return self.segmentation.sheet_map.to_mm(self.framing.sheet_map.to_px(points_mm))

    def with_both_halves(self) -> "Layout":
        """The same, with its blots found and paired again now that each can be seen beside its mirror image."""
        both = self.segmentation.beside_reflection(lambda mm: self.move_back(self.mirror.land(self.move(mm))[0]))
        blots = find_blots(both)
        blots = replace(blots, centres_mm=self.move(blots.centres_mm))
        return replace(self, segmentation=both, blots=blots, mirror=pair_blots(blots, self.mirror.fold))

    @property
    def fold(self) -> Fold:
        """The line as drawn, or as the pairs show it where none is."""
        if self.shown < PLAIN_LINE and len(self.mirror.pairs) > 1:
            along = np.linspace(self.mirror.fold.start_mm, self.mirror.fold.end_mm, 9)
            middles = (along + self.mirror.land(along)[0]) / 2
            return fold_through(self.framing, *fit_line(middles, np.ones(len(middles)))) or self.mirror.fold
        return self.mirror.fold


def _try(
    fold: Fold, segmentation: Segmentation, framing: Framing, blots: Blots, figures: Sequence[tuple[BaseGeometry, bool]]
) -> Layout:
    bent, hinge = bend_at(framing, fold)
    moved = replace(blots, centres_mm=bent.sheet_map.to_mm(framing.sheet_map.to_px(blots.centres_mm)))
    mirror, shown = pair_blots(moved, hinge), shown_share(segmentation, fold)
    line = shapely.LineString([fold.start_mm, fold.end_mm])
    cut = sum(extent.intersects(line) for extent, is_sure in figures if is_sure)
    one_sided = len({fold.half((extent.centroid.x, extent.centroid.y)) for extent, _ in figures}) < 2
    odds = mirror.evidence + LINE_ODDS * (shown - one_sided) - CUT_ODDS * cut
    return Layout(bent, segmentation, moved, mirror, shown, odds, blots.centres_mm)


def find_layout(
    segmentation: Segmentation,
    framing: Framing,
    blots: Blots,
    figures: Sequence[tuple[BaseGeometry, bool]],
    told_px: tuple[Point, Point] | None,
) -> Layout | None:
    """The likeliest layout, or the one with the fold that people gave. Each figure comes with whether it is sure."""
    if told_px is not None:
        first, second = framing.sheet_map.to_mm(told_px)
        if np.hypot(*(second - first)) < 1 or (fold := fold_through(framing, first, second - first)) is None:
            raise UsageError(
                "That fold does not cross the sheet. Give two points on it that lie well apart, in pixels."
            )
        return replace(_try(fold, segmentation, framing, blots, figures), shown=1.0, odds=np.inf)
    best, plain = None, blots.beliefs > 0.5
    for fold in candidate_folds(segmentation, blots, framing):
        layout = _try(fold, segmentation, framing, blots, figures)
        if best is None or layout.odds > best.odds:
            best = layout
        paired = plain[best.mirror.pairs].sum()
        if best.shown > PLAIN_LINE and best.odds > LINE_ODDS / 2 and paired >= PAIRED_SHARE * plain.sum():
            break
    return best
