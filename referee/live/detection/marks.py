"""Measuring one new shot: its mark or, where that did not transfer, the place that the fold gives it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from referee.common.arrays import Points
from referee.game.board import Blot, Fold, Shape
from referee.live.detection.changes import Spot
from referee.live.detection.prints import Print
from referee.live.tracking.pose import Pose
from referee.photo import Photo
from referee.photo.reading import Hints, Reading
from referee.photo.sheetmap import warp
from referee.vision.sheet.framing import bend_at, box_corners, frame_photo
from referee.vision.shots.blots import Blots
from referee.vision.shots.measure import retrace, seen_blot
from referee.vision.shots.mirror import Mirror, pair_blots
from referee.vision.shots.patches import MARK_SHARE, SIDE_PX, Patch, PatchReader, Prediction
from referee.vision.shots.spread import surroundings, unseen_spread_mm
from referee.vision.tracing import point

POSE_MM = 0.7  # the pose is this unsure of a place with no ink near it, which is where a new dot often lies
AGREE_MM, AGREE_IN_CROWD_MM = 1.0, 0.45  # between the two networks, on a mark's middle
CROWD_MM = 4.0
DISC_SPREAD_MM = 0.4  # of a mark whose middle is known, and not its edge
ON_LINE_MM = 1.0  # a mark so near to a line may be hidden from the difference, and not from the patch network
CLEAN_MM, ANNOTATED = 7.0, 0.03  # a line is traced again only so far from other ink of the play
KEPT_SPREAD_MM = 0.15  # of a line as it was traced in an earlier view
SAME_CORNER_MM = 15.0


@dataclass(frozen=True, eq=False)
class ShotMeasurer:
    """One picture of a sheet on which the earlier shots are known."""

    photo: Photo
    pose: Pose
    reading: Reading
    fold: Fold
    drawn_mm: Points  # on the strokes that were made in play

    @cached_property
    def _reader(self) -> PatchReader:
        return PatchReader(self.photo, self.pose, shapely.box(0, 0, *self.pose.size_mm), self.reading.shapes)

    @cached_property
    def _pairs_mm(self) -> Points:
        pairs = [(s.dot.centre_mm, s.mark.centre_mm) for s in self.reading.shots if s.dot.seen and s.mark.seen]
        return np.reshape(pairs, (-1, 2, 2))

    @cached_property
    def _mirror(self) -> Mirror:
        return pair_blots(Blots.known(self._pairs_mm), self.fold)

    @cached_property
    def blots_mm(self) -> Points:
        """The middles of the earlier dots and marks that were seen."""
        blots = (blot for shot in self.reading.shots for blot in (shot.dot, shot.mark))
        return np.reshape([blot.centre_mm for blot in blots if blot.seen], (-1, 2))

    def landing(self, dot_mm: Points) -> tuple[Points, float]:
        """Roughly where a dot lands, and the spread of that."""
        (landed,), (spread,) = self._mirror.land(dot_mm[None])
        return landed, float(np.hypot(spread, POSE_MM))

    def mark(self, dot: Spot, found: Print | None) -> tuple[Blot, tuple[Shape, ...]]:
        """A fired dot's mark, and the shapes, whose line beside it is traced again in the same view if it is clean."""
        width_mm, radius_mm, shapes = 2 * dot.radius_mm, MARK_SHARE * dot.radius_mm, self.reading.shapes
        middle, spread_mm = (found.centre_mm, 0.0) if found else self._landing_by_edges(dot.centre_mm)
        patch, partner = self._reader.cut_shot(middle, dot.centre_mm, self.fold, width_mm)
        (whole,) = self._reader.predict([(patch, partner)], turns=4)
        is_crowded = _nearest_mm(self.blots_mm, middle) < CROWD_MM
        if found:
            is_new = _shows(whole, width_mm, AGREE_IN_CROWD_MM if is_crowded else max(AGREE_MM, radius_mm / 2))
        else:
            is_new = not is_crowded and _shows(whole, width_mm, np.inf)
            is_new = is_new and bool(shapely.dwithin(self._reader.lines, whole.region, ON_LINE_MM))
        if is_new and (mark := seen_blot(whole)):
            is_annotated = found is not None and surroundings(found.window.whole, middle)["annotated"] > ANNOTATED
            if not is_annotated and _nearest_mm(np.r_[self.blots_mm, self.drawn_mm], middle) > CLEAN_MM:
                return mark, retrace(shapes, [whole])
        elif found:
            mark = self._in_the_difference(found, patch, partner, width_mm)
        else:
            return Blot.disc(point(middle), radius_mm, seen=False, spread_mm=unseen_spread_mm(spread_mm)), shapes
        return replace(mark, spread_mm=float(np.hypot(mark.spread_mm, KEPT_SPREAD_MM))), shapes

    def _in_the_difference(self, found: Print, patch: Patch, partner: Patch, width_mm: float) -> Blot:
        """A mark that other ink hides from the patch network, traced with that ink lifted off."""
        new = found.window.new
        lifted = replace(patch, even=warp(new.even, np.linalg.inv(new.to_mm) @ patch.to_mm, (SIDE_PX, SIDE_PX)))
        (alone,) = replace(self._reader, shapes=()).predict([(lifted, partner)], turns=4)
        traced = seen_blot(alone) if _shows(alone, width_mm, AGREE_MM) else None
        mark = traced or Blot.disc(point(found.centre_mm), MARK_SHARE * width_mm / 2)
        return replace(mark, spread_mm=float(np.hypot(mark.spread_mm, DISC_SPREAD_MM)))

    def _landing_by_edges(self, dot_mm: Points) -> tuple[Points, float]:
        """Where a dot lands, by this picture's own edges, which place bare paper better than distant ink does."""
        pose, framing = self.pose, frame_photo(self.photo, Hints(paper_mm=self.pose.size_mm))
        if framing.corners_px is None or not framing.whole:
            return self.landing(dot_mm)
        apart = np.linalg.norm(pose.to_mm(framing.corners_px)[:, None] - box_corners(0, 0, *pose.size_mm), axis=2)
        if apart.min(0).max() > SAME_CORNER_MM:
            return self.landing(dot_mm)
        ends = framing.sheet_map.to_mm(pose.to_px([self.fold.start_mm, self.fold.end_mm]))
        bent, fold = bend_at(framing, Fold(point(ends[0]), point(ends[1])))
        pairs, dot = (bent.sheet_map.to_mm(pose.to_px(points)) for points in (self._pairs_mm, dot_mm[None]))
        landed, (spread,) = pair_blots(Blots.known(pairs), fold).land(dot)
        return pose.to_mm(bent.sheet_map.to_px(landed))[0], float(spread)


def _nearest_mm(points_mm: Points, point_mm: Points) -> float:
    return float(np.linalg.norm(points_mm - point_mm, axis=1).min(initial=np.inf))


def _shows(prediction: Prediction, width_mm: float, reach_mm: float) -> bool:
    """Whether the patch network traced the mark in the middle of its patch, and not an earlier blot beside it."""
    is_there = np.hypot(*(prediction.centre_mm - prediction.patch.middle_mm)) < reach_mm
    return bool(is_there and prediction.shows_mark() and 0 < prediction.width_mm < 1.5 * width_mm)
