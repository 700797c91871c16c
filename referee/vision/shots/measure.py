"""Marks near an outline, measured in patches of the full-size photo, and the outline as those patches show it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from referee.game.board import Blot, Fold, Shape, Shot
from referee.game.evidence import Features, expit
from referee.game.geometry import insides
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.features import plainness
from referee.vision.shots.layout import Layout
from referee.vision.shots.patches import MARK_SHARE, SIDE_PX, PatchReader, Prediction
from referee.vision.shots.spread import seen_spread_mm, spread_features, surroundings, unseen_spread_mm
from referee.vision.tracing import parts, point, ring, trace

VERY_PLAIN, FAR_MM = 0.85, 3.3  # so plain a mark, whose edge is so far from any outline, needs no patch
DISC_SPREAD_MM = 0.3  # of such a mark, which is taken to be round
CLOSE_MM = 0.6  # a mark's edge or centre this near to an outline may be a close call under one rule set or another
OFF_CENTRE_MM = 0.5  # the patch network is surest of a blot in the middle of its patch
TRUSTED_SHARE = 0.9  # of a patch's width; its rim lacks context
STRAY_MM = 1.5  # the patch network may move an outline this far from where the segmentation put it


def _looked_at(
    reader: PatchReader, candidates: list[ShotCandidate], chosen: list[ShotCandidate], fold: Fold, turns: int
) -> list[ShotCandidate]:
    patches = [reader.cut_shot(c.mark_mm, c.dot.centre_mm, fold, c.width_mm) for c in chosen]
    seen = dict(zip(chosen, reader.predict(patches, turns), strict=True))
    return [replace(c, prediction=seen[c]) if c in seen else c for c in candidates]


def look_at_marks(reader: PatchReader, candidates: list[ShotCandidate], fold: Fold) -> list[ShotCandidate]:
    """Show the patch network every mark that is in doubt or near an outline."""
    near = (reader.lines.dwithin(shapely.Point(c.mark_mm), FAR_MM + c.width_mm / 2) for c in candidates)
    chosen = [c for c, is_near in zip(candidates, near, strict=True) if is_near or plainness(c) < VERY_PLAIN]
    return _looked_at(reader, candidates, chosen, fold, turns=1)


def measure_close_calls(reader: PatchReader, candidates: list[ShotCandidate], fold: Fold) -> list[ShotCandidate]:
    """Centre the patch network on each mark that may be a close call, and average over turns of the patch."""

    def is_close(mark: Prediction) -> bool:
        off_centre = np.hypot(*(mark.centre_mm - mark.patch.middle_mm)) > OFF_CENTRE_MM
        return bool(mark.region and reader.lines.dwithin(mark.region, FAR_MM if off_centre else CLOSE_MM))

    chosen = [c for c in candidates if c.prediction and c.seen_odds > 0 and is_close(c.prediction)]
    return _looked_at(reader, candidates, chosen, fold, turns=4)


def seen_blot(prediction: Prediction, evidence: Features | None = None) -> Blot | None:
    """The blot that was traced in a patch, if any. Without `evidence` on its spread, it lies on bare paper."""
    if prediction.region is None:
        return None
    spread_mm = seen_spread_mm(evidence or spread_features(prediction))
    return Blot(point(prediction.centre_mm), ring(prediction.region), True, spread_mm)


def spread_evidence(candidate: ShotCandidate, layout: Layout) -> Features | None:
    """The evidence on the error in a candidate's margin, if its mark was traced."""
    if candidate.seen_odds < 0 or not candidate.prediction or not candidate.prediction.region:
        return None
    return spread_features(candidate.prediction, surroundings(layout.segmentation, layout.move_back(candidate.mark_mm)))


def _mark(candidate: ShotCandidate, layout: Layout) -> Blot:
    radius_mm, prediction = MARK_SHARE * float(candidate.width_mm) / 2, candidate.prediction
    if candidate.seen_odds > 0:
        traced = prediction and seen_blot(prediction, spread_evidence(candidate, layout))
        return traced or Blot.disc(point(candidate.mark_mm), radius_mm, spread_mm=DISC_SPREAD_MM)
    (landed,), (spread_mm,) = layout.mirror.land(candidate.dot.centre_mm[None])
    return Blot.disc(point(landed), radius_mm, seen=False, spread_mm=unseen_spread_mm(float(spread_mm)))


def as_shot(candidate: ShotCandidate, layout: Layout, shot_id: str) -> Shot:
    """The shot that a candidate shows. A mark that cannot be seen is put where the fold would have put it."""
    place, radius_mm = candidate.dot, float(candidate.width_mm) / 2
    dot = Blot.disc(point(place.centre_mm), radius_mm, seen=place.in_view, spread_mm=DISC_SPREAD_MM)
    p_by, p_real = expit(np.array([abs(candidate.odds_for_a), candidate.real_odds])).tolist()
    return Shot(shot_id, candidate.by, dot, _mark(candidate, layout), p_by, p_real)


def retrace(shapes: Sequence[Shape], predictions: Sequence[Prediction]) -> tuple[Shape, ...]:
    """The shapes with their insides traced again in each mark's patch, so that mark and outline share one view."""
    regions = insides(shapes)
    rough, changed = regions.copy(), set()
    middles = np.asarray(
        shapely.points(np.array([prediction.patch.middle_mm for prediction in predictions]).reshape(-1, 2))
    )
    apart = shapely.distance(middles[:, None], shapely.boundary(regions))
    for row in np.argsort(-apart.min(1, initial=np.inf), kind="stable"):  # where patches overlap, the closest call wins
        prediction = predictions[row]
        radius = TRUSTED_SHARE * SIDE_PX / 2 / prediction.px_per_mm
        if not prediction.patch.in_view or not len(near := np.flatnonzero(apart[row] < radius)):
            continue
        window = middles[row].buffer(radius, quad_segs=4)
        pieces = [piece & window for piece in trace(prediction.inside, prediction.patch.to_mm)]
        for index in (index for index in near.tolist() if shapes[index].inside_mm):
            own = [
                piece
                for piece in pieces
                if piece.dwithin(rough[index], STRAY_MM)
                and (
                    len(near) == 1
                    or (piece & rough[index]).area >= shapely.area(shapely.intersection(piece, rough[near])).max()
                )
            ]
            regions[index] = shapely.union_all([regions[index] - middles[row].buffer(radius - 0.02, quad_segs=4), *own])
            changed.add(index)
    return tuple(
        replace(
            shape, inside_mm=tuple(ring(part) for part in parts(regions[index]) if part.area > 0.02) or shape.inside_mm
        )
        if index in changed
        else shape
        for index, shape in enumerate(shapes)
    )
