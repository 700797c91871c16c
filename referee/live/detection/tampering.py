"""Shapes that were added, changed or rubbed out after the set-up."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
import shapely

from referee.common.arrays import Image
from referee.game.board import Fold, Shape
from referee.game.geometry import polygons
from referee.live.tracking.registration import FOUND_INK, Reference, Registration
from referee.photo.reading import Reading
from referee.vision.ink.segmentation import segment_sheet
from referee.vision.shapes.drawings import find_drawings, plain_figures
from referee.vision.shapes.figures import Figure
from referee.vision.sheet.framing import Framing, box_corners
from referee.vision.tracing import fill, parts

LEAST_STROKES_MM2 = 8.0  # about 12 mm of a fine line
CROSS_REACH_MM = 14.0  # the cross through a shape that was taken reaches so far beyond it
RING_MM = 9.0  # and a ring or a number so far from a blot
LEAST_GAIN_MM2 = 25.0
PEN_MM = 4.5  # anything narrower is a pen that lies there, or a thick line
NEW_LINE, OWN_LINE = 0.3, 0.6  # of the line round a gain must be new ink, and of that round a new shape
TOUCHING_MM = 2.0
CIRCLED_MM2 = 120.0  # a smaller ring round a mark or a dot only points it out
AS_DARK = 0.55  # of the shapes' lines; a paler line is a ghost
RUBBED, ASTRAY_MM = 0.45, 2.5  # so much of a line must have no ink within so far of it


@dataclass(frozen=True)
class Tampering:
    """A shape as it now is. One that was changed has the id of the shape that it was."""

    code: Literal["shape-added", "shape-changed", "shape-removed"]
    shape: Shape


def may_be_shapes(found: Registration, strokes: Image, reading: Reading, taken: Collection[str]) -> bool:
    """Whether new strokes are worth a segmentation: they are in pen, and are not just crosses and rings."""
    flat = found.flat
    if cv2.countNonZero(strokes) < LEAST_STROKES_MM2 * flat.px_per_mm**2:
        return False
    crossed = polygons([shape.outline_mm for shape in reading.shapes if shape.id in taken])
    rings = [shapely.get_coordinates(shapely.buffer(region, CROSS_REACH_MM).exterior) for region in crossed]
    lines = np.concatenate([shape.outline_mm for shape in reading.shapes])
    inked = flat.bold > AS_DARK * np.percentile(flat.sample(flat.bold, lines), 25)
    ringed = flat.discs((blot.centre_mm, RING_MM) for shot in reading.shots for blot in (shot.dot, shot.mark))
    rest = strokes & (1 - (fill(rings, flat.to_mm, strokes.shape) | ringed)) & inked
    return cv2.countNonZero(rest) >= LEAST_STROKES_MM2 * flat.px_per_mm**2


def find_tampering(
    found: Registration, drawn: Image, reading: Reading, fold: Fold, taken: Collection[str]
) -> Iterator[Tampering]:
    """Each shape that the strokes `drawn` since the set-up have made or enlarged."""
    pose, flat = found.pose, found.flat
    corners = pose.to_px(box_corners(0, 0, *pose.size_mm))
    framing = Framing(pose, pose.size_mm, corners, corners, box_corners(0, 0, *found.photo.size_px))
    regions, near_drawn = polygons([shape.outline_mm for shape in reading.shapes]), cv2.dilate(drawn, np.ones((5, 5)))
    blots = shapely.MultiPoint([blot.centre_mm for shot in reading.shots for blot in (shot.dot, shot.mark)])
    area = shapely.Polygon(reading.area_mm or box_corners(0, 0, *pose.size_mm))
    count = max(int(shape.id[1:]) for shape in reading.shapes)
    for figure in plain_figures(find_drawings(segment_sheet(found.photo, framing))[1]):
        gains = parts(figure.inside - shapely.union_all(regions).buffer(1))
        if figure.aside > 0.5 or not gains or gains[0].area < LEAST_GAIN_MM2 or not area.contains(gains[0]):
            continue
        if gains[0].buffer(-PEN_MM / 2).is_empty:
            continue
        line = shapely.get_coordinates(gains[0].exterior.segmentize(0.5))
        circled = gains[0].area < CIRCLED_MM2 and gains[0].intersects(blots)
        if circled or (new_line := flat.sample(near_drawn, line).mean()) < NEW_LINE:
            continue
        nearest = int(shapely.distance(regions, figure.inside).argmin())
        old = reading.shapes[nearest]
        if not regions[nearest].dwithin(figure.inside, TOUCHING_MM):
            if new_line > OWN_LINE:  # or it is a pen that lies across a printed line
                count += 1
                yield Tampering("shape-added", figure.as_shape(owner := figure.half(fold), f"{owner}{count}"))
        elif old.id not in taken:
            yield Tampering("shape-changed", _joined(old, figure).as_shape(old.owner, old.id))


def find_removed(found: Registration, reference: Reference, spared: Collection[str]) -> Iterator[Tampering]:
    """Each shape in plain view whose line has gone, while the others are as dark as ever."""
    known, flat = reference.flat, found.flat
    for shape in found.unmatched:
        line = shapely.get_coordinates(shapely.LinearRing(shape.outline_mm).segmentize(1.0))
        near = cv2.dilate(flat.bold, np.ones((2 * round(ASTRAY_MM * flat.px_per_mm) + 1,) * 2))
        then = known.sample(cv2.dilate(known.bold, np.ones((3, 3))), line) * min(found.sharpness, 1)
        gone = (flat.sample(near, line) < 1.3 * FOUND_INK * then) & (flat.sample(flat.shown, line) > 0)
        if shape.id not in spared and gone.mean() > RUBBED:
            yield Tampering("shape-removed", shape)


def _joined(shape: Shape, figure: Figure) -> Figure:
    both = shapely.union_all([*polygons(shape.inside_mm), figure.inside]).buffer(TOUCHING_MM).buffer(-TOUCHING_MM)
    return replace(figure, spaces=(shapely.Polygon(parts(both)[0].exterior),), strokes=(), line_mm=shape.line_mm)
