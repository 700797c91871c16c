"""The second, steadier look at marks near an outline, and the outline as that look shows it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Fold, Shape
from referee.game.geometry import insides
from referee.vision.lens import SIDE_PX, Lens, Look
from referee.vision.shots import Sighting
from referee.vision.tracing import parts, ring, trace

CLOSE_MM = 0.6  # a mark's edge or centre this near to an outline may be a close call under one rule set or another
OFF_CENTRE_MM = 0.5  # the lens is surest of a blot in the middle of its patch
TRUSTED_SHARE = 0.9  # of a patch's width; its rim lacks context
STRAY_MM = 1.5  # the lens may move an outline this far from where the survey put it


def _is_close(sighting: Sighting, outlines: BaseGeometry) -> bool:
    mark = sighting.mark
    if mark.region is None or sighting.seen_odds < 0:
        return False
    moved = np.hypot(*(mark.centre_mm - mark.patch.middle_mm))
    if mark.inside is None or moved > OFF_CENTRE_MM:
        return True
    return bool(shapely.dwithin(outlines, mark.region, CLOSE_MM))


def look_again(lens: Lens, sightings: list[Sighting], fold: Fold) -> list[Sighting]:
    """Centre the lens on each mark that may be a close call, and average over turns of the patch."""
    close = [sighting for sighting in sightings if _is_close(sighting, lens.lines)]
    looks = lens.look([(lens.cut(s.mark.centre_mm, fold), s.dot.patch) for s in close], turns=2)
    better = {sighting: sighting.with_mark(look) for sighting, look in zip(close, looks, strict=True) if look.region}
    return [better.get(sighting, sighting) for sighting in sightings]


def retrace(shapes: Sequence[Shape], looks: Sequence[Look]) -> tuple[Shape, ...]:
    """The shapes with their insides traced again wherever the lens looked, so that mark and outline share one view."""
    regions = insides(shapes)
    rough, changed = regions.copy(), set()
    middles = np.asarray(shapely.points(np.array([look.patch.middle_mm for look in looks]).reshape(-1, 2)))
    apart = shapely.distance(middles[:, None], shapely.boundary(regions))
    for row in np.argsort(-apart.min(1, initial=np.inf), kind="stable"):  # where patches overlap, the closest call wins
        look = looks[row]
        radius = TRUSTED_SHARE * SIDE_PX / 2 / look.px_per_mm
        if look.inside is None or not look.patch.in_view or not len(near := np.flatnonzero(apart[row] < radius)):
            continue
        window = middles[row].buffer(radius, quad_segs=4)
        pieces = [piece & window for piece in trace(look.inside, look.patch.to_mm)]
        for index in near:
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
