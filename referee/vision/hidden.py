"""Parts of the sheet that a photo does not show: under glare, under a finger, or out of the picture."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.framing import Framing
from referee.vision.tracing import fill, parts, trace

CLIPPED = 251  # the level at which a camera no longer tells faint ink from paper
UNLIKE_TINT = 0.3  # in log colour: pale skin differs from paper by more
DEEPEST_SHADOW = 0.3  # of the usual light
THING_MM = 8  # no dot or line is as wide as this, and no finger as narrow
RIM_MM, OPEN_MM = 2.0, 3.0  # a shape is cut if bare paper runs from its inside across so wide a rim, for so far
COLOURED_MM2 = 900  # a larger patch of colour is likelier a hand or a cup, whose rim can pass for an outline
LEAST_MM2 = 60
SHOWN_LINE_MM = 25  # with so much outline in it, a region is a tinted shadow and not a thing


def _regions(segmentation: Segmentation, framing: Framing, mask: Image) -> list[shapely.Polygon]:
    """The largest regions of a mask that spans the segmentation, in the framing's millimetres."""
    if not mask.any():
        return []
    rows, columns = np.array(segmentation.even.shape[:2]) // 8
    small = cv2.resize(mask.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
    to_mm = segmentation.to_mm @ np.array([[8, 0, 3.5], [0, 8, 3.5], [0, 0, 1]])
    paper = cv2.erode(fill([shapely.get_coordinates(segmentation.shown)], to_mm, small.shape), np.ones((5, 5)))
    found = [region for region in trace(small * paper, to_mm)[:8] if region.area > LEAST_MM2]
    moved = (
        shapely.transform(region, lambda mm: framing.sheet_map.to_mm(segmentation.sheet_map.to_px(mm)))
        for region in found
    )
    return [part for region in moved for part in parts(region)[:1]]


def under_glare(segmentation: Segmentation, framing: Framing) -> list[shapely.Polygon]:
    """Burnt-out paper whose ink is gone or pale. Paper that is merely overexposed keeps its ink dark."""
    grey = cv2.resize(
        cv2.cvtColor(segmentation.flat, cv2.COLOR_BGR2GRAY), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
    )
    burnt = grey >= CLIPPED
    around = cv2.dilate(burnt.view(np.uint8), np.ones((11, 11), np.uint8)) > 0
    if burnt.mean() < 0.002 or burnt.mean() > 0.5 or around.mean() > 0.9:  # a scan is white all over
        return []
    dark = grey < (255 + np.percentile(grey[~around], 0.5)) / 2
    return _regions(segmentation, framing, burnt) if (dark & around).sum() < 0.002 * around.sum() else []


def under_things(
    segmentation: Segmentation, framing: Framing, shapes: BaseGeometry, lines: BaseGeometry, blots: BaseGeometry
) -> list[shapely.Polygon]:
    """Fingers and objects, by the network and by their colour. `lines` and `blots` were surely seen."""
    coarse = cv2.resize(segmentation.flat, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    reach = round(THING_MM * segmentation.px_per_mm / 4) | 1
    light = np.log(cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((reach, reach))) + np.float32(8))
    blue, green, red = cv2.split(light - np.median(light[::4, ::4], axis=(0, 1)))
    most, least = np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)
    things = _regions(segmentation, framing, segmentation.covered > 0.5)
    for region in _regions(segmentation, framing, (most - least > UNLIKE_TINT) | (most < np.log(DEEPEST_SHADOW))):
        core = region.buffer(-3)
        coloured_in = region.area < COLOURED_MM2 and (region & shapes.buffer(2)).area > 0.85 * region.area
        if not coloured_in and core.disjoint(blots) and (core & lines).length < SHOWN_LINE_MM:
            things.append(region)
    return parts(shapely.union_all(things))


def out_of_picture(framing: Framing) -> list[shapely.Polygon]:
    """Paper beyond the picture's borders."""
    pieces = parts(shapely.Polygon(framing.edge_px).buffer(0) - shapely.Polygon(framing.picture_px))
    return [region for piece in pieces for region in parts(shapely.transform(piece, framing.sheet_map.to_mm))[:1]]


def cut_by_edge(segmentation: Segmentation, framing: Framing) -> list[shapely.Polygon]:
    """Where a shape lies open to the sheet's supposed edge, which is then no edge. A line along the edge closes it."""
    rim = shapely.get_coordinates(segmentation.shown.buffer(-RIM_MM).segmentize(0.5))
    beside_a_line = cv2.dilate(segmentation.line, np.ones((round(12 * segmentation.px_per_mm),) * 2, np.uint8))
    rim = rim[segmentation.sample(np.minimum(segmentation.inside, beside_a_line), rim) > 0.5]
    outward = shapely.get_coordinates(shapely.shortest_line(shapely.points(rim), segmentation.shown.exterior))
    greys = segmentation.sample(segmentation.flat, np.linspace(outward[::2], outward[1::2], 8)[:-1]).min(2)
    if (is_open := greys.min(0) > 0.8 * greys.max(0)).sum() < OPEN_MM / 0.5:
        return []
    return [shapely.Point(framing.sheet_map.to_mm(segmentation.sheet_map.to_px(rim[is_open][0]))).buffer(10)]
