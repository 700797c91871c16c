"""The pieces that figures are made of, from the sheet's maps: enclosed spaces, and thin lines."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image
from referee.photo.sheetmap import project
from referee.vision.ink.density import density, hue
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.enclosures import MEDIUM_MM2, find_enclosures, without_bays
from referee.vision.tracing import parts, shifted, trace

SMALLEST_MM2 = 2.5  # bare paper in the head of a small stick man
SHORTEST_MM = 3.5  # a shorter line is a pen's overshoot
MOST_PIECES = 120  # no game has so many; the largest are kept
SURE, POSSIBLE = 0.75, 0.12  # beliefs: beyond doubt, and worth weighing
USUAL_LINE_MM = 0.75
OTHER_PEN = 0.4  # between hues: a thin line at this scale strays far from its own pen, but not so far
AT_EDGE_MM = 1.8
RIM_PX = 6  # round a piece, enough to hold the half of its line that is not inside


@dataclass(frozen=True, eq=False)
class Piece:
    """The bare paper within a closed line, or the middles of some joined thin lines."""

    geometry: BaseGeometry
    line_mm: float
    belief: float

    @property
    def is_space(self) -> bool:
        return isinstance(self.geometry, shapely.Polygon)

    @property
    def size_mm2(self) -> float:
        """Its area, or that of a band a millimetre wide along its lines."""
        return self.geometry.area or self.geometry.length


def _components(mask: Image, least_px: float, connectivity: int) -> Iterator[tuple[tuple[slice, slice], Image]]:
    """A window round each of the largest components, and its mask there."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_PIECES]:
        left, top, width, height, area = stats[label]
        if area >= least_px:
            window = np.s_[max(top - RIM_PX, 0) : top + height + RIM_PX, max(left - RIM_PX, 0) : left + width + RIM_PX]
            yield window, labels[window] == label


def _pooled_inside(segmentation: Segmentation) -> Image:
    """The map of insides, settled for each space that an outline shuts in.

    The network sees only a few centimetres, so it is unsure in the middle of a large shape; a closed line is not.
    """
    inside = segmentation.inside.copy()
    for window, space in _components(segmentation.line < 0.4, 1, 4):
        shut = not (space[[0, -1]].any() or space[:, [0, -1]].any())
        if shut and inside[window][space].mean() > 0.25:
            inside[window][space] = 1
    return inside


def _spaces(segmentation: Segmentation) -> list[Piece]:
    inside, inner = _pooled_inside(segmentation), segmentation.shown.buffer(-AT_EDGE_MM)
    middle = cv2.resize(segmentation.middle, inside.shape[::-1])
    spaces: list[Piece] = []
    for window, space in _components(inside > 0.5, SMALLEST_MM2 * segmentation.px_per_mm**2, 4):
        large = space.sum() > MEDIUM_MM2 * segmentation.px_per_mm**2
        own = (without_bays(segmentation, window, space) if large else space).view(np.uint8)
        soft = inside[window] * cv2.dilate(own, np.ones((3, 3), np.uint8))
        regions = trace(soft, shifted(segmentation.to_mm, window[1].start, window[0].start))
        if not regions or any(other.belief > SURE and other.geometry.contains(regions[0]) for other in spaces):
            continue
        region = regions[0]
        band = (middle[window] - segmentation.inside[window]) * cv2.dilate(own, np.ones((9, 9), np.uint8))
        line_mm = float(np.clip(2 * band.sum() / segmentation.px_per_mm**2 / region.length, 0.25, 4))
        around = shapely.get_coordinates(region.buffer(line_mm / 2, quad_segs=2).segmentize(0.7))
        lined = np.minimum(segmentation.sample(segmentation.line, around) / 0.8, 1).mean()
        belief = lined * min(1, np.percentile(segmentation.inside[window][own > 0], 60) / 0.8)
        # A finger or a shaded corner is closed by the paper's edge; a shape that the picture cuts is mostly its own.
        at_edge = 1 - shapely.contains_xy(inner, around).mean()
        covered = (at_edge > 0) * segmentation.sample(segmentation.covered, around).mean()
        belief *= (1 - min(1, at_edge / 0.4)) * (1 - covered)
        if belief > POSSIBLE:
            spaces.append(Piece(region, line_mm, float(belief)))
    return spaces


def _centre_lines(weights: Image, mask: Image, to_mm: Array) -> BaseGeometry:
    """The skeleton of a mask (Zhang and Suen, 1984), moved onto the ridge of `weights` to a fraction of a pixel."""
    from skimage.morphology import skeletonize  # a third of a second, which a sheet of plain outlines is spared

    skeleton = np.pad(skeletonize(mask), 1)  # type: ignore[no-untyped-call]
    grid = np.indices(mask.shape, np.float32)[::-1].transpose(1, 2, 0)
    pull = (
        cv2.GaussianBlur(grid * weights[..., None], (3, 3), 0)
        / (cv2.GaussianBlur(weights, (3, 3), 0) + 1e-6)[..., None]
    )
    rows, columns = np.nonzero(skeleton)
    segments = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        joined = skeleton[rows + down, columns + across]
        if down and across:  # no short cut across a corner
            joined &= ~skeleton[rows + down, columns] & ~skeleton[rows, columns + across]
        row, column = rows[joined] - 1, columns[joined] - 1
        segments.append(np.stack([pull[row, column], pull[row + down, column + across]], 1))
    lines = shapely.MultiLineString(list(project(to_mm, np.concatenate(segments))))
    return shapely.simplify(shapely.line_merge(lines), 0.2)


def _in_their_figures_pens(segmentation: Segmentation, spaces: list[Piece]) -> Image:
    """The mask of thin lines, less those in another pen than the nearest outline's, which cross the figure out."""
    mask = segmentation.strokes > 0.3
    rows, columns = np.nonzero(mask)
    if len(rows) and (sure := [space for space in spaces if space.belief > 0.5]):
        lines = [shapely.get_coordinates(space.geometry.buffer(space.line_mm / 2, quad_segs=2)) for space in sure]
        pens = hue(np.array([segmentation.ink_along(line) for line in lines]))
        places = project(segmentation.to_mm, np.c_[columns, rows])
        nearest = np.linalg.norm(places[:, None] - [line.mean(0) for line in lines], axis=2).argmin(1)
        inks = density(cv2.blur(segmentation.even, (3, 3))[rows, columns])
        mask[rows, columns] = np.linalg.norm(hue(inks) - pens[nearest], axis=1) < OTHER_PEN
    return mask


def _strokes(segmentation: Segmentation, spaces: list[Piece], line_mm: float) -> Iterator[Piece]:
    least_px = 2.5 * SHORTEST_MM * segmentation.px_per_mm  # the network draws a line about three pixels wide
    if (segmentation.strokes > 0.4).sum() < least_px / 3:
        return
    for window, mask in _components(_in_their_figures_pens(segmentation, spaces), least_px, 8):
        weights = segmentation.strokes[window]
        if (belief := min(1.0, float(np.percentile(weights[mask], 70)) / 0.9)) > 0.45:
            lines = _centre_lines(weights, mask, shifted(segmentation.to_mm, window[1].start, window[0].start))
            if lines.length > SHORTEST_MM / 2:
                yield Piece(lines, line_mm, belief)


def find_pieces(segmentation: Segmentation) -> list[Piece]:
    """Every enclosed space and thin line of a figure."""
    spaces = _spaces(segmentation)
    line_mm = float(np.median([space.line_mm for space in spaces if space.belief > SURE] or [USUAL_LINE_MM]))
    for region, belief in find_enclosures(segmentation):
        within = [space for space in spaces if space.geometry.intersects(region)]
        sure = [space.geometry for space in within if space.belief > SURE]
        # A box that is drawn round other shapes is none itself.
        if shapely.dwithin(sure, region.exterior, 1.5).all() and shapely.area(sure).sum() < 0.8 * region.area:
            spaces = [Piece(parts(region)[0], line_mm, belief), *(space for space in spaces if space not in within)]
    return [*spaces, *_strokes(segmentation, spaces, line_mm)]
