"""From the sheet's maps to its figures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Image, Points
from referee.game.evidence import Features, log_odds, logit
from referee.photo.sheetmap import project
from referee.vision.ink.segmentation import CELL_PX, WIDEST_PEN_MM, Segmentation
from referee.vision.shapes.cores import Window, components, label_cores, nearest_labels
from referee.vision.shapes.figures import Figure
from referee.vision.tracing import shifted, trace

SMALLEST_MM2 = 1.5  # bare paper in the head of a small stick man
SHORTEST_MM = 2.5  # a shorter line is a pen's overshoot
INKED, STROKE = 0.15, 0.25  # chances from which ink joins a figure, and is one of its thin lines
CORELESS = 0.25  # the belief in an inside that has no core
LINK_MM = 4.0  # figures that are further apart are not one
APART_ODDS = -4.0  # a figure that is less likely than this to be a part of another is taken to be none
SMALLEST_MM = 4.5  # of a figure by the rules, with room to spare
LIKELY = 0.45  # with no game to weigh it by, a figure needs this belief


@dataclass(frozen=True, eq=False)
class Link:
    """The evidence that two figures that touch are one."""

    figures: tuple[Figure, Figure]
    features: Features


@dataclass(frozen=True, eq=False)
class Drawings:
    """All the figures of a sheet. One that may be a part of a larger one has that one's index, and the log odds."""

    figures: list[Figure]
    hosts: dict[int, tuple[int, float]]
    links: list[Link]

    def moved(self, move: Callable[[Points], Points]) -> "Drawings":
        """The same in other millimetres."""
        return replace(self, figures=[figure.moved(move) for figure in self.figures])

    def within(self, region: BaseGeometry) -> "Drawings":
        """Only the figures whose middles lie in a region."""
        kept = [i for i, figure in enumerate(self.figures) if shapely.contains_xy(region, *figure.centre_mm)]
        new = {old: index for index, old in enumerate(kept)}
        hosts = {new[i]: (new[host], odds) for i, (host, odds) in self.hosts.items() if i in new and host in new}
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


def _is_lined(segmentation: Segmentation, space: shapely.Polygon) -> bool:
    """Whether any outline bounds a space. Empty paper can look like the middle of a large shape."""
    return bool(segmentation.sample(segmentation.line, shapely.get_coordinates(space.segmentize(1))).mean() > 0.1)


def _figure(segmentation: Segmentation, window: Window, own: Image, belief: float) -> Figure | None:
    """The figure that the pixels `own` of a window hold, if they hold any."""
    to_mm, px_per_mm = shifted(segmentation.to_mm, window[1].start, window[0].start), segmentation.px_per_mm
    inside = segmentation.inside[window] * own
    # A figure's line that bounds no space is a thin line, whichever of the two the network takes it for.
    unbounding = 1 - cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)))
    thin = (segmentation.strokes[window] + segmentation.line[window] * unbounding**2) * own
    spaces = tuple(
        space for space in trace(inside, to_mm) if space.area > SMALLEST_MM2 and _is_lined(segmentation, space)
    )
    strokes = tuple(
        line
        for part, mask in components(thin > STROKE, 2.4 * SHORTEST_MM * px_per_mm)  # a line is mapped 2.4 pixels wide
        for line in _centre_lines(thin[part], mask, shifted(to_mm, part[1].start, part[0].start))
    )
    if not spaces and not strokes:
        return None
    along = shapely.get_coordinates(shapely.segmentize([*shapely.buffer(spaces, 0.25, quad_segs=1), *strokes], 0.7))
    within = (2 * along + along.mean(0)) / 3

    def mean(picture: Image, points_mm: Array) -> float:
        return float(segmentation.sample(picture, points_mm).mean())

    drawn = np.maximum(*(segmentation.sample(each, along) for each in (segmentation.line, segmentation.strokes)))
    crossings = segmentation.sample(segmentation.annotation, along)
    rows, columns = np.nonzero(cv2.erode(inside, np.ones((13, 13), np.uint8))[::5, ::5] > 0.5)
    deep = np.r_[project(to_mm, 5 * np.c_[columns, rows]), [along.mean(0)]]
    return Figure(
        spaces,
        strokes,
        line_mm=WIDEST_PEN_MM * max(mean(segmentation.pen, along), 0.1),
        belief=belief,
        ink=segmentation.ink_along(along[crossings <= max(0.3, np.median(crossings))]),
        lined=float(drawn.mean()),
        annotation=float(crossings.mean()),
        written_in=mean(segmentation.annotation, deep),
        vague=float((inside * (1 - inside)).sum() / (inside.sum() + thin.sum() + 1)),
        p_stick=mean(segmentation.stick, within),
        p_crossed=mean(segmentation.crossed, within),
        aside=mean(segmentation.aside, within),
        explained=max(mean(each, along) for each in (segmentation.printed, segmentation.ghost, segmentation.covered)),
    )


def _owners(cores: Image, inside: Image) -> Image:
    """The label of each pixel's figure. A space is cut between figures only where it holds several cores."""
    owners, on_cores = (
        np.kron(cells, np.ones((CELL_PX, CELL_PX), np.int32)) for cells in (nearest_labels(cores), cores)
    )
    sizes = np.bincount(on_cores.ravel())
    for window, space in components(inside > 0.5) if len(np.unique(cores)) > 2 else ():
        held = np.bincount(on_cores[window][space])[1:]
        if (held > 0.3 * sizes[1 : len(held) + 1]).sum() < 2:
            rimmed = cv2.dilate(space.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
            owners[window][rimmed] = np.bincount(owners[window][space]).argmax()
    return owners


def _links(segmentation: Segmentation, figures: list[Figure]) -> Iterator[Link]:
    for first, second in combinations(figures, 2):
        if first.hull.dwithin(second.hull, LINK_MM):
            between = np.linspace(first.centre_mm, second.centre_mm, 30)
            gap = shapely.shortest_line(first.extent, second.extent)
            across = np.linspace(gap.coords[0], gap.coords[1], 5)
            features = {
                "saddle": max(float(logit(segmentation.sample(segmentation.core, between).min())), -6),
                "gap": min(gap.length, LINK_MM),
                "one_inside": segmentation.sample(segmentation.inside, across).min(),
                "one_line": segmentation.sample(segmentation.strokes, across).mean(),
                "annotated": segmentation.sample(segmentation.annotation, across).mean(),
                "only_lines": not (first.spaces and second.spaces),
                "small": np.log(min(first.width_mm, second.width_mm)),
                "unequal": abs(np.log(first.width_mm / second.width_mm)),
                "weaker": min(first.belief, second.belief),
                "aside": max(first.aside, second.aside),
            }
            yield Link((first, second), features)


def find_drawings(segmentation: Segmentation) -> Drawings:
    """A figure for each core, the largest first, and which may be parts of others."""
    size = segmentation.core.shape[::-1]
    lines = cv2.max(segmentation.line, segmentation.strokes)
    inside, lines = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (segmentation.inside, lines))
    core = np.maximum(segmentation.core, CORELESS * inside)
    cores, figures = label_cores(core), []
    links: list[Link] = []
    joined = cv2.dilate(((cores > 0) | (inside + lines > INKED)).view(np.uint8), np.ones((3, 3), np.uint8))
    for cells, group in components(joined):
        if not (own := cores[cells] * group).any():
            continue
        window = tuple(slice(CELL_PX * span.start, CELL_PX * span.stop) for span in cells)
        rows, columns = window
        owners = _owners(own, segmentation.inside[rows, columns]) * np.kron(group, np.ones((CELL_PX, CELL_PX), bool))
        beliefs = {label: np.percentile(core[cells][own == label], 75) for label in np.unique(own[own > 0])}
        found = (_figure(segmentation, (rows, columns), owners == label, float(p)) for label, p in beliefs.items())
        figures += (touching := [figure for figure in found if figure])
        links += _links(segmentation, touching)
    figures.sort(key=lambda figure: -figure.belief * figure.hull.area)
    hosts: dict[int, tuple[int, float]] = {}
    for odds, (host, part) in sorted(
        ((float(log_odds("part", link.features)), sorted(map(figures.index, link.figures))) for link in links),
        reverse=True,
    ):
        if odds > APART_ODDS:
            hosts.setdefault(part, (host, odds))
    return Drawings(figures, hosts, links)


def plain_figures(drawings: Drawings) -> list[Figure]:
    """The figures with no help from a game: each with its parts, and none small, faint or within another."""
    figures = dict(enumerate(drawings.figures))
    for part, (host, odds) in sorted(drawings.hosts.items(), reverse=True):
        if odds > 0:
            figures[host] = figures[host].joined(figures.pop(part))
    likely = [figure for figure in figures.values() if figure.width_mm > SMALLEST_MM and figure.belief > LIKELY]
    return [
        f
        for f in likely
        if not any(
            f is not other and other.hull.contains(f.hull) and other.inside.contains(f.extent) for other in likely
        )
    ]
