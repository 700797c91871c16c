"""Measuring one new shot: its dot, and its mark or, where that did not transfer, the place that the fold gives it."""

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
from referee.vision.ink.density import PAPER
from referee.vision.sheet.framing import bend_at, box_corners, frame_photo
from referee.vision.shots.blots import Blots
from referee.vision.shots.measure import retrace, seen_blot
from referee.vision.shots.mirror import Mirror, pair_blots
from referee.vision.shots.patches import MARK_SHARE, Patch, PatchReader, Prediction, Vote
from referee.vision.shots.spread import unseen_spread_mm
from referee.vision.tracing import point, ring

POSE_MM = 0.7  # the pose is this unsure of a place with no ink near it, which is where a new dot often lies
# Between the patch network and the difference; a line under a mark shifts the second.
AGREE_MM, AGREE_IN_CROWD_MM = 1.0, 0.45
CROWD_MM = 4.0
DIFFERENCE_SPREAD_MM = 0.3  # of a mark that only the difference shows: its middle is known, and not its edge
ON_LINE_MM = 1.0  # a mark so near to a line may be hidden from the difference, and not from the patch network
SHARED_MM, CARRIED_SPREAD_MM = 6.0, 0.06
SAME_CORNER_MM = 15.0


def mirror_of(fold: Fold, pairs_mm: Points) -> Mirror:
    """The fold as these pairs of a dot and its mark show it."""
    return pair_blots(Blots.known(pairs_mm), fold)


@dataclass(frozen=True, eq=False)
class ShotMeasurer:
    """One picture of a sheet on which the earlier shots are known."""

    photo: Photo
    pose: Pose
    reading: Reading
    fold: Fold

    @cached_property
    def _reader(self) -> PatchReader:
        return PatchReader(self.photo, self.pose, shapely.box(0, 0, *self.pose.size_mm), self.reading.shapes)

    @cached_property
    def _pairs_mm(self) -> Points:
        pairs = [(s.dot.centre_mm, s.mark.centre_mm) for s in self.reading.shots if s.dot.seen and s.mark.seen]
        return np.reshape(pairs, (-1, 2, 2))

    @cached_property
    def _mirror(self) -> Mirror:
        return mirror_of(self.fold, self._pairs_mm)

    @cached_property
    def blots(self) -> list[Blot]:
        """The earlier dots and marks that were seen."""
        return [blot for shot in self.reading.shots for blot in (shot.dot, shot.mark) if blot.seen]

    @cached_property
    def blots_mm(self) -> Points:
        """Their middles."""
        return np.reshape([blot.centre_mm for blot in self.blots], (-1, 2))

    def landing(self, dot_mm: Points) -> tuple[Points, float]:
        """Roughly where a dot lands, and the spread of that."""
        (landed,), (spread,) = self._mirror.land(dot_mm[None])
        return landed, float(np.hypot(spread, POSE_MM))

    def dot(self, spot: Spot) -> tuple[Blot, float]:
        """A spot as a dot, and the chance that it is one by its appearance alone. Its landing is not looked at."""
        patch = self._reader.cut(spot.centre_mm, self.fold, 2 * spot.radius_mm)
        (prediction,) = self._reader.predict([(patch, replace(patch, even=np.full_like(patch.even, PAPER)))])
        traced = seen_blot(prediction) if self._agrees(prediction, spot.centre_mm) else None
        chance = float(1 - np.exp(prediction.votes[Vote.NOTHING])) if prediction.region else 0.0
        return traced or Blot.disc(point(spot.centre_mm), spot.radius_mm), chance

    def mark(self, dot: Blot, found: Print | None) -> tuple[Blot, tuple[Shape, ...]]:
        """A fired dot's mark, and the shapes, whose line beside it is traced again in the same view."""
        radius_mm = MARK_SHARE * float(np.sqrt(shapely.Polygon(dot.edge_mm).area / np.pi))
        width_mm = 2 * radius_mm / MARK_SHARE
        dot_patch = self._reader.cut(np.array(dot.centre_mm), self.fold, width_mm)
        if found:
            prediction = self._predict(found.centre_mm, dot_patch, width_mm)
            agrees = self._agrees(prediction, found.centre_mm, 0 if found.whole else radius_mm / 2)
            fits = agrees and prediction.shows_mark() and prediction.width_mm < 3 * radius_mm
            spread_mm = DIFFERENCE_SPREAD_MM if found.whole else radius_mm / 2 + DIFFERENCE_SPREAD_MM
            disc = Blot.disc(point(found.centre_mm), radius_mm, spread_mm=spread_mm)
            return self._carried((fits and seen_blot(prediction)) or disc, prediction)
        landed, spread_mm = self._landing_by_edges(np.array(dot.centre_mm))
        prediction = self._predict(landed, dot_patch, width_mm)
        on_line = prediction.region is not None and shapely.dwithin(self._reader.lines, prediction.region, ON_LINE_MM)
        if on_line and prediction.shows_mark() and not self._is_crowded(landed) and (traced := seen_blot(prediction)):
            return self._carried(traced, prediction)
        return Blot.disc(
            point(landed), radius_mm, seen=False, spread_mm=unseen_spread_mm(spread_mm)
        ), self.reading.shapes

    def _predict(self, middle_mm: Points, partner: Patch, width_mm: float) -> Prediction:
        return self._reader.predict([(self._reader.cut(middle_mm, self.fold, width_mm), partner)], turns=4)[0]

    def _is_crowded(self, point_mm: Points) -> bool:
        return bool(np.linalg.norm(self.blots_mm - point_mm, axis=1).min(initial=np.inf) < CROWD_MM)

    def _agrees(self, prediction: Prediction, centre_mm: Points, slack_mm: float = 0) -> bool:
        """Whether the patch network traced the new blot. It cannot tell that from an earlier one beside it."""
        reach_mm = AGREE_IN_CROWD_MM if self._is_crowded(centre_mm) else AGREE_MM + slack_mm
        return prediction.region is not None and bool(np.hypot(*(prediction.centre_mm - centre_mm)) < reach_mm)

    def _carried(self, mark: Blot, prediction: Prediction) -> tuple[Blot, tuple[Shape, ...]]:
        """An earlier ruling rests on the line beside its mark, so there the line stays and the new mark moves."""
        kept, shapes = self.reading.shapes, retrace(self.reading.shapes, [prediction])
        marks = np.reshape([shot.mark.centre_mm for shot in self.reading.shots], (-1, 2))
        if np.linalg.norm(marks - mark.centre_mm, axis=1).min(initial=np.inf) > SHARED_MM:
            return mark, shapes
        seen = shapely.shortest_line(shapely.Point(mark.centre_mm), replace(self._reader, shapes=shapes).lines).coords[
            1
        ]
        shift = np.subtract(shapely.shortest_line(shapely.Point(seen), self._reader.lines).coords[1], seen)
        spread_mm = float(np.hypot(mark.spread_mm, CARRIED_SPREAD_MM))
        return Blot(point(mark.centre_mm + shift), ring(np.array(mark.edge_mm) + shift), True, spread_mm), kept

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
        landed, (spread,) = mirror_of(fold, pairs).land(dot)
        return pose.to_mm(bent.sheet_map.to_px(landed))[0], float(spread)
