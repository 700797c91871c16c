"""How a simulated person aims: by eye, from the nearest aid, with an error and a bias.

The model follows the published advice. A person judges the step from something that they can find on both halves (an
edge, the fold, or an earlier dot and its mark) to the target, and errs in proportion to the length of that step. The
numbers are chosen, not fitted to people. Dealt boards are rated with them, so a change alters the board of a seed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator

from referee.common.arrays import Array, Points
from referee.game.board import Fold, Player, Point, Ring

HAND_MM = 3.0  # the spread that is left with an aid right beside the target
ERROR_PER_MM = 0.15  # how the spread grows with the step from the aid: 16 mm in the middle of an empty A4 half
EDGE_HANDICAP_MM = 15.0  # an edge guides in one direction only, so it helps as much as a mark this much farther off

Aid = tuple[Point, Point]  # a blot of an earlier shot on the shooter's half, and its twin on the target's half


@dataclass(frozen=True)
class Aim:
    """One player's aim. The bias is that of a shot with no earlier dot to go by."""

    scatter: float = 1.0  # times the usual spread
    long_mm: float = 0.0  # how far beyond the target the marks fall, seen from the fold; negative is short
    right_mm: float = 0.0  # how far to the right they fall, as the shooter faces the fold; negative is left


def playable_half(area_mm: Ring, fold: Fold, player: Player) -> shapely.Polygon:
    """A player's half without its no-play zones. Its outline, which includes the fold, is the edge that guides aim."""
    area = shapely.Polygon(area_mm)
    both = area & shapely.Polygon([fold.mirror(point) for point in area_mm])
    return shapely.Polygon(shapely.get_coordinates((both & side_of(fold, player, area.length)).convex_hull))


def side_of(fold: Fold, player: Player, reach_mm: float) -> shapely.Polygon:
    """All that is on a player's side of the fold, to this far from the fold's start."""
    start, away = np.array(fold.start_mm), -forward(fold, player) * reach_mm
    along = np.array([-away[1], away[0]])
    return shapely.Polygon([start - along, start + along, start + along + away, start - along + away])


def forward(fold: Fold, shooter: Player) -> Points:
    """The unit vector from the shooter's half straight across the fold."""
    return np.array(fold.normal) if shooter == "A" else -np.array(fold.normal)


def bearings(fold: Fold, shooter: Player) -> Array:
    """The unit vectors "long" and "right" as rows, for a shooter who faces the fold from their own half."""
    x, y = forward(fold, shooter)
    return np.array([[x, y], [-y, x]])


def edge_distances_mm(half: shapely.Polygon, points_mm: Points) -> Array:
    """How far each of (..., 2) points is from the nearest edge of a playable half."""
    return np.asarray(shapely.distance(half.exterior, shapely.points(points_mm)))


def spread_mm(edge_mm: Array | float, blot_mm: Array | float = math.inf) -> Array:
    """The standard deviation, in each direction, of an ordinary player's marks round a target.

    The target is `edge_mm` from the nearest edge, and `blot_mm` from the nearest dot or mark on its half: either
    player's shots help, since each shows a pair of places that meet. Arrays of any shape broadcast.
    """
    return np.asarray(HAND_MM + ERROR_PER_MM * np.minimum(np.add(edge_mm, EDGE_HANDICAP_MM), blot_mm))


def aim_dot(rng: Generator, aim: Aim, fold: Fold, target_mm: Point, edge_mm: float, aids: Sequence[Aid] = ()) -> Point:
    """Where a player puts the dot for a target that is `edge_mm` from an edge. It may lie outside their half.

    They judge the step from an aid to the target, and take that step back from the aid's twin. With no earlier shot
    near enough, the aid is the nearest point of the fold. A short step carries little of their bias.
    """
    ahead, right = bearings(fold, "A" if fold.half(target_mm) == "B" else "B")
    unaided_mm = edge_mm + EDGE_HANDICAP_MM
    near = min(aids, key=lambda aid: math.dist(aid[1], target_mm), default=None)
    step_mm = min(unaided_mm, math.dist(near[1], target_mm)) if near else unaided_mm
    if near and step_mm < unaided_mm:
        own, far = np.array(near)
    else:
        own = far = np.array(target_mm) - ahead * abs(fold.offset_mm(target_mm))
    bias = np.array([aim.long_mm, aim.right_mm]) * step_mm / unaided_mm
    long_error, right_error = rng.normal(bias, aim.scatter * spread_mm(edge_mm, step_mm))
    step = np.array(target_mm) - far
    x, y = own - ahead * (step @ ahead + long_error) + right * (step @ right + right_error)
    return float(x), float(y)
