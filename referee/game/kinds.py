"""The plain name of a shape, from its outline alone, however it is turned or mirrored."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from referee.common.arrays import Array, Points
from referee.game.board import Ring, Shape
from referee.game.figures import is_figure
from referee.game.geometry import ring_points

DIRECTIONS = 24  # of the outermost points that stand for the convex hull; enough to tell six corners from none
BAY_DEPTH = 0.2  # in radii; the gaps between the points of a plump star are this deep
NOTCH_DEPTH = 0.33  # in radii; the sagging side of a hand-drawn polygon is shallower
STAR_POINTS = range(5, 9)
MOON_SOLIDITY, HEART_SOLIDITY = 0.76, 0.85  # of its hull: a crescent fills less, a heart more, and a boat between
HEART_TIP_TURN = math.radians(35)  # how far a heart's tip may be from opposite its notch
# The share of the hull that the largest polygon of so many corners must cover. In a circle they cover
# 0.41, 0.64, 0.76 and 0.83, and in the true polygon all; rounded corners and bowed sides lie between.
COVER = {3: 0.75, 4: 0.825, 5: 0.93, 6: 0.91}
# Between these covers by four corners, one hand's square is another's hexagon or lumpy circle.
ROUND_COVER, FOUR_SIDED_COVER = 0.78, 0.89
STRETCH = 1.4  # the length to width beyond which a circle looks an oval and a square a rectangle
DIAMOND_STRETCH = 1.25  # the same for the diagonals, which a hand keeps more nearly equal


@dataclass(frozen=True)
class Kind:
    """What a shape is called. Kinds that a hand often draws alike share a family; a shape in doubt has none."""

    name: str
    family: Literal["triangle", "four-sided", "round", "star"] | None = None


UNNAMED, FIGURE = Kind("shape"), Kind("figure")


@dataclass(frozen=True, eq=False)
class _Form:
    """An outline about its centroid, anticlockwise, as drawn and with its stretch taken out."""

    drawn: Points
    evened: Points  # scaled so that an ellipse becomes the unit circle
    stretch: float


def kind_of_shape(shape: Shape) -> Kind:
    """A tank, a boat or a stick man is a "figure", whatever its outline is like."""
    return FIGURE if is_figure(shape) else kind_of(shape.outline_mm)


def kind_of(outline_mm: Ring) -> Kind:
    """Circle, oval, triangle, square, rectangle, diamond, pentagon, hexagon, star, heart, moon, or else "shape"."""
    form = _form(ring_points(outline_mm))
    if form is None:
        return UNNAMED
    hull = _outermost(form.evened)
    if len(hull) < 3:
        return UNNAMED
    bays = _bays(form.evened, hull)
    if len(bays) in STAR_POINTS:
        return Kind("star", "star")
    notches = [point for depth, point in bays if depth > NOTCH_DEPTH]
    if len(notches) == 1:
        return _notched_kind(form.evened, hull, notches[0])
    return UNNAMED if notches or len(bays) > 2 else _convex_kind(form, hull)


def _following(values: Array) -> Array:
    return np.concatenate([values[1:], values[:1]])


def _cross(first: Points, second: Points) -> Array:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _area(points: Points) -> float:
    return float(_cross(points, _following(points)).sum() / 2)


def _form(points: Points) -> _Form | None:
    if len(points) < 3:
        return None
    points = points - points[0]
    after = _following(points)
    weights = _cross(points, after)
    area, sums = weights.sum() / 2, points + after
    if abs(area) < 1e-6:
        return None
    centroid = weights @ sums / (6 * area)
    moments = sum((part.T * weights) @ part for part in (points, after, sums)) / (24 * area)
    variances, axes = np.linalg.eigh(moments - np.outer(centroid, centroid))
    if variances[0] <= 0:
        return None
    drawn = (points if area > 0 else points[::-1]) - centroid
    return _Form(drawn, drawn @ (axes / (2 * np.sqrt(variances))) @ axes.T, math.sqrt(variances[1] / variances[0]))


def _outermost(points: Points) -> Array:
    """The indices of the points that reach farthest in evenly spread directions, starting from the farthest of all."""
    x, y = points[np.argmax((points * points).sum(axis=1))]
    turns = math.atan2(y, x) + np.arange(DIRECTIONS) * (math.tau / DIRECTIONS)
    return np.array(sorted(set(np.argmax(points @ [np.cos(turns), np.sin(turns)], axis=0).tolist())))


def _bays(points: Points, hull: Array) -> list[tuple[float, Points]]:
    """The depth and the deepest point of each bay in the outline."""
    side = np.searchsorted(hull, np.arange(len(points)), side="right") - 1
    starts = points[hull]
    chords = _following(starts) - starts
    chords /= np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
    depths = _cross(chords[side], points - starts[side])
    side %= len(hull)
    deepest = [np.argmax(np.where(side == bay, depths, 0)) for bay in set(side[depths > BAY_DEPTH].tolist())]
    return [(depths[index], points[index]) for index in deepest]


def _notched_kind(points: Points, hull: Array, notch: Points) -> Kind:
    if (solidity := _area(points) / _area(points[hull])) < HEART_SOLIDITY:
        return Kind("moon") if solidity < MOON_SOLIDITY else UNNAMED
    # A heart's tip is the outline's farthest point from the notch, and lies across the middle from it.
    tip = points[np.argmax(np.hypot(*(points - notch).T))]
    turn = math.atan2(abs(float(_cross(tip, notch))), -float(tip @ notch))
    return Kind("heart") if turn < HEART_TIP_TURN else UNNAMED


def _convex_kind(form: _Form, hull: Array) -> Kind:
    corners = form.evened[hull]
    # The largest inscribed polygons, as the best paths through the corners in order, one more corner each round.
    wedges = _cross(corners[:, None], corners[None]) / (2 * _area(corners))
    forward = np.where(np.less.outer(hull, hull), wedges, -np.inf)
    paths, covers = forward, {}
    for count in COVER:
        paths = (paths[:, :, None] + forward).max(axis=1)
        closed = paths + wedges.T
        covers[count] = closed.max()
        if covers[count] >= COVER[count]:
            break
    if covers[3] >= COVER[3]:
        return Kind("triangle", "triangle")
    if covers[4] >= COVER[4]:
        first, last = divmod(int(closed.argmax()), len(hull))
        middle = divmod(int((forward[first][:, None] + forward + forward[:, last]).argmax()), len(hull))
        name = _four_sided_kind(form.drawn[hull[[first, *middle, last]]])
        return Kind(name, "four-sided" if covers[4] >= FOUR_SIDED_COVER else None)
    if covers[5] >= COVER[5]:
        name = "pentagon"
    elif covers[6] >= COVER[6]:
        name = "hexagon"
    else:
        name = "oval" if form.stretch > STRETCH else "circle"
    return Kind(name, "round" if covers[4] < ROUND_COVER else None)


def _four_sided_kind(corners: Points) -> str:
    a, b, c, d = corners.tolist()
    sides = abs(math.log((math.dist(a, b) + math.dist(c, d)) / (math.dist(b, c) + math.dist(d, a))))
    diagonals = abs(math.log(math.dist(a, c) / math.dist(b, d)))
    if diagonals > max(sides, math.log(DIAMOND_STRETCH)):
        return "diamond"
    return "rectangle" if sides > math.log(STRETCH) else "square"
