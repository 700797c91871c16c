"""Figures: drawings that may be shapes, put together from pieces or from ink that the network left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Points
from referee.game.board import Fold, Player, Shape
from referee.vision.ink.leftovers import Leftovers
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.links import Link, find_links
from referee.vision.shapes.pieces import SURE, USUAL_LINE_MM, Piece, find_pieces
from referee.vision.tracing import parts, point, ring, shifted, trace

MOSTLY_LINES = 0.8  # its thin lines are so long, beside its outlines
JOINED_ODDS, APART_ODDS = 3.5, -4.0  # a link between these is left to the rule that both halves hold as many shapes
WIDTHS_MM = (4.5, 90)  # of a figure by the rules, with room to spare
LIKELY = 0.35  # with no game to weigh it by, a figure needs this belief
MOST_LEFTOVERS = 24
HAIR_MM = 0.04  # half the width that a thin line has in an outline


@dataclass(frozen=True, eq=False)
class Figure:
    """One drawing."""

    pieces: tuple[Piece, ...]
    ink: Array
    crossed_out: bool = False
    aside: float = 0.0  # the network's chances that it is a name's box or a smiley,
    annotation: float = 0.0  # and that its line is an annotation, print or a ghost
    writing: float = 0.0  # how much of an annotation it holds, clear of its own line
    leftover: bool = False  # whether it was found without the network

    @cached_property
    def belief(self) -> float:
        return float(np.average([p.belief for p in self.pieces], weights=[p.size_mm2 for p in self.pieces]))

    @cached_property
    def line_mm(self) -> float:
        return max(self.pieces, key=lambda piece: (piece.is_space, piece.size_mm2)).line_mm

    @cached_property
    def inside(self) -> BaseGeometry:
        """All the paper that it encloses. A line between two of its spaces is within it."""
        spaces = [piece.geometry for piece in self.pieces if piece.is_space]
        if len(spaces) == 1:
            return spaces[0]
        closed = shapely.union_all(spaces).buffer(self.line_mm * 0.75).buffer(-self.line_mm * 0.75)
        return shapely.union_all([shapely.Polygon(part.exterior) for part in parts(closed)] + spaces)

    @cached_property
    def strokes(self) -> BaseGeometry:
        lines = shapely.get_parts([piece.geometry for piece in self.pieces if not piece.is_space])
        return shapely.MultiLineString(list(lines))

    @cached_property
    def extent(self) -> BaseGeometry:
        """Its inside and its thin lines together."""
        return self.inside if self.strokes.is_empty else shapely.union(self.inside, self.strokes)

    @cached_property
    def centre_mm(self) -> Points:
        return np.array(self.extent.convex_hull.centroid.coords[0])

    @cached_property
    def width_mm(self) -> float:
        return 2 * float(shapely.minimum_bounding_radius(self.extent)) + self.line_mm

    @property
    def stick(self) -> bool:
        """Whether it is mostly lines, as a stick man is."""
        return self.strokes.length > MOSTLY_LINES * self.inside.length

    def moved(self, move: Callable[[Points], Points]) -> "Figure":
        """The same figure in other millimetres."""
        geometries = shapely.transform([piece.geometry for piece in self.pieces], move)
        pieces = (
            replace(piece, geometry=parts(geometry)[0] if piece.is_space else geometry)
            for piece, geometry in zip(self.pieces, geometries, strict=True)
        )
        return replace(self, pieces=tuple(pieces))

    def joined(self, others: Sequence["Figure"]) -> "Figure":
        """This figure with others as parts of it."""
        return replace(self, pieces=sum((other.pieces for other in others), self.pieces)) if others else self

    def half(self, fold: Fold) -> Player:
        return fold.half(point(self.centre_mm))

    def as_shape(self, owner: Player, shape_id: str) -> Shape:
        """Its outline runs along the lines that join its parts, and along every line of a stick figure."""
        body, *limbs = parts(self.inside.buffer(self.line_mm / 2, quad_segs=2)) or [shapely.Polygon()]
        outline: BaseGeometry = body
        for limb in [*limbs, *(shapely.get_parts(self.strokes) if self.stick else ())]:
            bridge = [] if outline.is_empty else [shapely.shortest_line(outline, limb)]
            outline = shapely.union_all([outline, *shapely.buffer([limb, *bridge], HAIR_MM, quad_segs=1)])
        return Shape(
            shape_id,
            owner,
            ring(parts(outline.simplify(0.05 if outline is body else 0.01))[0]),
            tuple(ring(part) for part in parts(self.inside)),
            self.line_mm,
            self.crossed_out,
            tuple(ring(shapely.get_coordinates(stroke)) for stroke in shapely.get_parts(self.strokes)),
            self.stick,
        )


@dataclass(frozen=True, eq=False)
class Drawings:
    """All the figures of a sheet. One that may be a part of a larger one has that one's index, and the log odds."""

    figures: list[Figure]
    hosts: dict[int, tuple[int, float]]
    links: list[Link]

    def within(self, region: BaseGeometry) -> "Drawings":
        """Only the figures whose middles lie in a region."""
        kept = [i for i, figure in enumerate(self.figures) if shapely.contains_xy(region, *figure.centre_mm)]
        new = {old: index for index, old in enumerate(kept)}
        hosts = {new[i]: (new[host], odds) for i, (host, odds) in self.hosts.items() if i in new and host in new}
        return replace(self, figures=[self.figures[i] for i in kept], hosts=hosts)


def _describe(
    segmentation: Segmentation, leftovers: Leftovers, pieces: Sequence[Piece], *, leftover: bool = False
) -> Figure:
    lines = [p.geometry.buffer(p.line_mm / 2, quad_segs=1) if p.is_space else p.geometry for p in pieces]
    along = shapely.get_coordinates(shapely.segmentize(lines, 1.0))
    within = (along + 2 * along.mean(0)) / 3
    largest = max(pieces, key=lambda piece: piece.geometry.area).geometry
    held = shapely.contains_xy(largest, leftovers.centres_mm) & (leftovers.widths_mm > 1)
    clear = shapely.distance(largest.boundary, shapely.points(leftovers.centres_mm[held])) > 1.5
    written_mm = (leftovers.widths_mm * leftovers.annotation)[held][clear].sum()
    others = (segmentation.annotation, segmentation.printed, segmentation.ghost)
    return Figure(
        tuple(pieces),
        segmentation.ink_along(along),
        bool(segmentation.sample(segmentation.crossed, within).mean() > 0.8),
        float(segmentation.sample(segmentation.aside, within).mean()),
        float(np.max([segmentation.sample(each, along) for each in others], axis=0).mean()),
        float(min(written_mm / np.sqrt(largest.area + 1), 0.7)),
        leftover,
    )


def _leftover_pieces(segmentation: Segmentation, leftovers: Leftovers, row: int, line_mm: float) -> list[Piece]:
    """The paper that some leftover ink encloses, or else its lines, if nothing explains them."""
    left, top, width, height = leftovers.boxes_px[row]
    mask = np.pad(leftovers.labels[top : top + height, left : left + width] == row + 1, 4)
    to_mm, belief = shifted(segmentation.to_mm, left - 4, top - 4), SURE * (1 - leftovers.explained[row]) + 0.01
    sealed = cv2.morphologyEx(mask.astype(np.float32), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    seen_mm = min(2 * mask.sum() / segmentation.px_per_mm**2 / (np.pi * leftovers.widths_mm[row]), 3 * line_mm)
    bodies = trace(cv2.blur(sealed, (2, 2), anchor=(0, 0)), shifted(to_mm, 0.5, 0.5), 0.4)[:1]
    spaces = [part for body in bodies for part in parts(body.buffer(-max(seen_mm / 2, 0.9))) if part.area > 5]
    if spaces and sum(space.area for space in spaces) > 0.3 * bodies[0].convex_hull.area:
        return [Piece(space, line_mm, belief) for space in spaces]
    if (
        belief < SURE / 2
        or leftovers.widths_mm[row] < 2 * WIDTHS_MM[0]
        or min(width, height) < WIDTHS_MM[0] * segmentation.px_per_mm
    ):
        return []
    # Its edge will do for its lines, and spares a skeleton for the many scraps that are no figure.
    return [Piece(shapely.MultiLineString([body.exterior]), 2 * HAIR_MM, belief / 3) for body in bodies]


def _from_leftovers(segmentation: Segmentation, leftovers: Leftovers, found: list[Figure]) -> Iterator[Figure]:
    line_mm = float(np.median([figure.line_mm for figure in found] or [USUAL_LINE_MM]))
    taken = shapely.GeometryCollection([f.extent.convex_hull for f in found if f.belief > LIKELY])
    rows = np.flatnonzero((leftovers.widths_mm > WIDTHS_MM[0]) & (leftovers.widths_mm < WIDTHS_MM[1]))
    rows = rows[~shapely.dwithin(taken, shapely.points(leftovers.centres_mm[rows]), 1)]
    for row in rows[np.argsort(leftovers.explained[rows], kind="stable")][:MOST_LEFTOVERS]:
        if pieces := _leftover_pieces(segmentation, leftovers, row, line_mm):
            yield _describe(segmentation, leftovers, pieces, leftover=True)


def find_drawings(segmentation: Segmentation, leftovers: Leftovers) -> Drawings:
    """Join pieces into figures, likeliest link first, as Kruskal's algorithm builds a spanning forest."""
    pieces = find_pieces(segmentation)
    groups, links = np.arange(len(pieces)), find_links(segmentation, pieces)
    ranked = sorted(
        ((link.odds, pieces.index(link.pieces[0]), pieces.index(link.pieces[1])) for link in links), reverse=True
    )
    for odds, first, second in ranked:
        if odds > JOINED_ODDS:
            groups[groups == groups[second]] = groups[first]
    sizes = np.bincount(groups, [piece.size_mm2 for piece in pieces]) if pieces else np.zeros(0)
    order = sorted(set(groups.tolist()), key=lambda group: -sizes[group])
    figures = [
        _describe(segmentation, leftovers, [pieces[i] for i in np.flatnonzero(groups == group)]) for group in order
    ]
    hosts: dict[int, tuple[int, float]] = {}
    for odds, first, second in ranked:
        host, part = sorted((order.index(groups[first]), order.index(groups[second])))
        if host != part and odds > APART_ODDS:
            hosts.setdefault(part, (host, odds))
    return Drawings([*figures, *_from_leftovers(segmentation, leftovers, figures)], hosts, links)


def plain_figures(drawings: Drawings) -> list[Figure]:
    """The figures with no help from a game: each with its parts, and none small, faint or within another."""
    figures = dict(enumerate(drawings.figures))
    for part, (host, odds) in sorted(drawings.hosts.items(), reverse=True):
        if odds > 0:
            figures[host] = figures[host].joined([figures.pop(part)])
    likely = [figure for figure in figures.values() if figure.width_mm > WIDTHS_MM[0] and figure.belief > LIKELY]
    likely = [figure for figure in likely if figure.inside.area or figure.belief > SURE]
    return [f for f in likely if not any(f is not other and other.inside.contains(f.extent) for other in likely)]
