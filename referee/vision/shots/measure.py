"""Marks near an outline, measured again more steadily, and the outline as their patches show it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Fold, Shape, Shot
from referee.game.geometry import insides
from referee.photo.sheetmap import SheetMap
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.patches import SIDE_PX, PatchReader, Prediction
from referee.vision.tracing import parts, ring, trace

CLOSE_MM = 0.5  # a mark's edge or centre this near to an outline may be a close call under one rule set or another
ROUGH_MM = 3.0  # the same for a mark that was traced without the network, or off the middle of its patch
OFF_CENTRE_MM = 0.5  # the patch network is surest of a blot in the middle of its patch
STRETCH_MM = 2.0  # of an outline, to either side of a mark
MISTAKEN_LINE_MM = 5.0  # if that stretch is an annotation, the true outline may lie the width of a ring away
TRUSTED_SHARE = 0.9  # of a patch's width; its rim lacks context
STRAY_MM = 1.5  # the patch network may move an outline this far from where the segmentation put it


def _is_close(candidate: ShotCandidate, outlines: BaseGeometry) -> bool:
    mark = candidate.mark
    if mark.region is None or candidate.seen_odds < 0:
        return False
    moved = np.hypot(*(mark.centre_mm - mark.patch.middle_mm))
    rough = mark.inside is None or moved > OFF_CENTRE_MM
    return bool(shapely.dwithin(outlines, mark.region, ROUGH_MM if rough else CLOSE_MM))


def measure_close_calls(reader: PatchReader, candidates: list[ShotCandidate], fold: Fold) -> list[ShotCandidate]:
    """Centre the patch network on each mark that may be a close call, and average over turns of the patch."""
    close = [candidate for candidate in candidates if _is_close(candidate, reader.lines)]
    predictions = reader.predict(
        [(reader.cut(s.mark.centre_mm, fold, s.width_mm), s.dot.patch) for s in close], turns=4
    )
    better = {
        candidate: candidate.with_mark(prediction)
        for candidate, prediction in zip(close, predictions, strict=True)
        if prediction.region
    }
    return [better.get(candidate, candidate) for candidate in candidates]


def with_outline_doubt(shot: Shot, outlines: BaseGeometry, segmentation: Segmentation, sheet_map: SheetMap) -> Shot:
    """The shot with a wider spread if the outline beside its mark may be a ring or a cross, and not the shape's own."""
    if not outlines.dwithin(mark := shapely.Polygon(shot.mark.edge_mm), ROUGH_MM):
        return shot
    nearest = shapely.Point(shapely.shortest_line(outlines, mark.centroid).coords[0])
    stretch = shapely.get_coordinates((outlines & nearest.buffer(STRETCH_MM, quad_segs=2)).segmentize(0.5))
    along = segmentation.sheet_map.to_mm(sheet_map.to_px(stretch))
    doubt = segmentation.sample(segmentation.annotation, along) * (1 - segmentation.sample(segmentation.line, along))
    spread_mm = math.hypot(shot.mark.spread_mm, MISTAKEN_LINE_MM * float(doubt.mean()))
    return replace(shot, mark=replace(shot.mark, spread_mm=spread_mm))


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
        if (
            prediction.inside is None
            or not prediction.patch.in_view
            or not len(near := np.flatnonzero(apart[row] < radius))
        ):
            continue
        window = middles[row].buffer(radius, quad_segs=4)
        pieces = [piece & window for piece in trace(prediction.inside, prediction.patch.to_mm)]
        for index in (index for index in near.tolist() if shapes[index].inside_mm):
            own = [
                piece
                for piece in pieces
                if piece.dwithin(rough[index], STRAY_MM)
                and (len(near) == 1 or near[shapely.area(shapely.intersection(piece, rough[near])).argmax()] == index)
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
