"""From the sheet's maps to its figures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image, Points
from referee.photo.sheetmap import project
from referee.vision.ink.segmentation import CELL_PX, WIDEST_PEN_MM, Segmentation
from referee.vision.shapes.cores import components, proposals
from referee.vision.shapes.figures import SURE, Figure
from referee.vision.shapes.masks import DRAWN, SAME, Masks, cropped, find_masks, sheet_planes
from referee.vision.shapes.rings import without_rings
from referee.vision.shots.blots import Blots, find_blots
from referee.vision.tracing import shifted, trace

SMALLEST_MM2 = 1.5  # bare paper in the head of a small stick man
SHORTEST_MM = 2.5  # a shorter line is a pen's overshoot
STROKE = 0.35  # the chance from which ink is one of a figure's thin lines
MOST_LEFT = 8  # figures that shared a core
TOUCHING_MM = 1.0  # figures by the rules are further apart
SMALLEST_MM = 4.5  # of a figure by the rules, with room to spare
LIKELY = 0.45  # with no game to weigh it by, a figure needs this belief


@dataclass(frozen=True, eq=False)
class Drawings:
    """All the figures of a sheet. One that touches an earlier one has that one's index, and its claim on it."""

    figures: list[Figure]
    hosts: dict[int, tuple[int, float]]

    def moved(self, move: Callable[[Points], Points]) -> "Drawings":
        """The same in other millimetres."""
        return replace(self, figures=[figure.moved(move) for figure in self.figures])

    def within(self, region: BaseGeometry) -> "Drawings":
        """Only the figures whose middles lie in a region."""
        kept = [i for i, figure in enumerate(self.figures) if shapely.contains_xy(region, *figure.centre_mm)]
        new = {old: index for index, old in enumerate(kept)}
        hosts = {new[i]: (new[host], claim) for i, (host, claim) in self.hosts.items() if i in new and host in new}
        return replace(self, figures=[self.figures[i] for i in kept], hosts=hosts)


def _centre_lines(weights: Image, mask: Image, to_mm: Array) -> Array:
    """The skeleton of a mask (Zhang and Suen, 1984), moved onto the ridge of `weights` to a fraction of a pixel."""
    from skimage.morphology import skeletonize  # a third of a second, which a sheet of plain outlines is spared

    skeleton = np.pad(skeletonize(mask), 1)  # type: ignore[no-untyped-call]
    grid = np.indices(mask.shape, np.float32)[::-1].transpose(1, 2, 0)
    pull = cv2.blur(grid * weights[..., None], (3, 3)) / (cv2.blur(weights, (3, 3)) + 1e-6)[..., None]
    rows, columns = np.nonzero(skeleton)
    segments = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        joined = skeleton[rows + down, columns + across]
        if down and across:  # no short cut across a corner
            joined &= ~skeleton[rows + down, columns] & ~skeleton[rows, columns + across]
        row, column = rows[joined] - 1, columns[joined] - 1
        segments.append(np.stack([pull[row, column], pull[row + down, column + across]], 1))
    lines = shapely.MultiLineString(list(project(to_mm, np.concatenate(segments))))
    return np.asarray(shapely.get_parts(shapely.simplify(shapely.line_merge(lines), 0.12)))


def _figure(seen: Segmentation, masks: Masks) -> Figure | None:
    """The figure that some masks hold, if they hold any. Scraps that are not joined to it are left out."""
    joined = cv2.dilate((masks.body > DRAWN / 2).view(np.uint8), np.ones((7, 7), np.uint8))
    if not joined.any():
        return None
    window, own = next(components(joined))
    to_mm = shifted(seen.to_mm, *(masks.window[0] + (window[1].start, window[0].start)))
    inside, line, strokes = (plane * own for plane in cv2.split(masks.maps[window]))
    # A figure's line that bounds no space is a thin line, whichever of the two the network takes it for.
    unbounding = 1 - cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)))
    thin = strokes + line * unbounding**2
    spaces = tuple(space for space in trace(inside, to_mm) if space.area > SMALLEST_MM2)
    lines = tuple(
        each
        for part, mask in components(thin > STROKE, 2.4 * SHORTEST_MM * seen.px_per_mm)  # mapped 2.4 pixels wide
        for each in _centre_lines(thin[part], mask, shifted(to_mm, part[1].start, part[0].start))
    )
    if not spaces and not lines:
        return None
    along = shapely.get_coordinates(shapely.segmentize([*shapely.buffer(spaces, 0.25, quad_segs=1), *lines], 0.7))

    def mean(picture: Image, points_mm: Array) -> float:
        return float(seen.sample(picture, points_mm).mean())

    crossings = seen.sample(seen.annotation, along)
    rows, columns = np.nonzero(cv2.erode(inside, np.ones((13, 13), np.uint8))[::5, ::5] > 0.5)
    deep = np.r_[project(to_mm, 5 * np.c_[columns, rows]), [along.mean(0)]]
    drawn = np.minimum(line + strokes, 1)
    return Figure(
        spaces,
        lines,
        line_mm=WIDEST_PEN_MM * max(mean(seen.pen, along), 0.1),
        ink=seen.ink_along(along[crossings <= max(0.3, np.median(crossings))]),
        core=masks.proposal.core,
        vote=masks.votes["figure"],
        lined=float(np.vdot(drawn, drawn) / (drawn.sum() + 1)),
        annotation=float(crossings.mean()),
        written_in=mean(seen.annotation, deep),
        vague=float((inside * (1 - inside)).sum() / (inside.sum() + thin.sum() + 1)),
        p_stick=masks.votes["stick"],
        p_crossed=masks.votes["crossed"],
        aside=mean(seen.aside, (2 * along + along.mean(0)) / 3),
        aside_vote=masks.votes["aside"],
        explained=max(mean(each, along) for each in (seen.printed, seen.ghost, seen.covered)),
    )


def _all_masks(seen: Segmentation, blots: Blots) -> list[Masks]:
    """Those of each core. Two figures that lie close may share one, so what is left of it is asked about too."""
    planes = sheet_planes(seen)
    found = find_masks(planes, proposals(seen, blots))
    taken = np.zeros(seen.core.shape, np.uint8)
    for masks in found:
        (left, top), (right, bottom) = np.maximum(masks.box_px // CELL_PX + [[-1], [2]], 0)
        taken[top:bottom, left:right] = 1
    return found + find_masks(
        planes, [each for each in proposals(seen, blots, 1 - taken) if each.core > SURE][:MOST_LEFT]
    )


def _traced(seen: Segmentation) -> Iterator[tuple[Figure, Masks]]:
    blots = find_blots(seen)
    marks_mm = blots.centres_mm[blots.beliefs * (1 - blots.dot_chances) > 0.3]
    for masks in _all_masks(seen, blots):
        if (figure := _figure(seen, masks)) and (cut := without_rings(seen, figure, masks, marks_mm)) is not masks:
            yield _figure(seen, cut) or figure, cut
        elif figure:
            yield figure, masks


def _redrawn(seen: Segmentation, found: list[Masks]) -> Segmentation:
    """The sheet's maps of figures, as the figure network has them."""
    maps = np.zeros((3, *seen.line.shape), np.float32)
    for masks in found:
        (left, top), (right, bottom) = within = np.clip(masks.window, 0, seen.line.shape[::-1])
        window, own = maps[:, top:bottom, left:right], cropped(masks.maps, within - masks.window[0])
        np.maximum(window, own.transpose(2, 0, 1) * masks.votes["figure"], out=window)
    return replace(seen, inside=maps[0], line=maps[1], strokes=maps[2])


def find_drawings(seen: Segmentation) -> tuple[Segmentation, Drawings]:
    """The maps with the figures redrawn, and the distinct figures, the largest and likeliest first."""
    found = dict(_traced(seen))
    figures: list[Figure] = []
    hosts: dict[int, tuple[int, float]] = {}
    for figure in sorted(found, key=lambda figure: -figure.belief * figure.hull.area):
        claims = np.reshape([(found[f].claim(found[figure]), found[figure].claim(found[f])) for f in figures], (-1, 2))
        if (claims > SAME).all(1).any():
            continue
        if (touching := shapely.dwithin([each.extent for each in figures], figure.extent, TOUCHING_MM)).any():
            host = int((touching * (claims[:, 0] + [1 - each.aside / 2 for each in figures])).argmax())
            hosts[len(figures)] = host, float(claims[host, 0])
        figures.append(figure)
    return _redrawn(seen, [found[figure] for figure in figures]), Drawings(figures, hosts)


def plain_figures(drawings: Drawings) -> list[Figure]:
    """The figures with no help from a game: none small, faint, or a part of another or within it."""
    figures = (figure for row, figure in enumerate(drawings.figures) if drawings.hosts.get(row, (0, 0))[1] < SAME)
    likely = [figure for figure in figures if figure.width_mm > SMALLEST_MM and figure.belief > LIKELY]
    return [
        f
        for f in likely
        if not any(
            f is not other and other.hull.contains(f.hull) and other.inside.contains(f.extent) for other in likely
        )
    ]
