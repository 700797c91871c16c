"""The no-play zones: the parts of the sheet that overhang when it is folded."""

import math

import numpy as np
import shapely

from referee.game.board import Board, Fold, Ring, Shot
from referee.game.geometry import polygons

SLACK_MM = 3.0  # the fold and the sheet's edges are measured no better than this
LEVEL_DEGREES = 2.0  # a fold this near to parallel with an edge was meant to be so, and players shade no zones


def tilt_degrees(area_mm: Ring, fold: Fold) -> float:
    """The angle, from 0 to 90, between the fold and the area's short sides."""
    a, b, c = shapely.get_coordinates(shapely.oriented_envelope(shapely.MultiPoint(area_mm)))[[0, 1, -2]]
    long_side = max(b - a, c - a, key=lambda side: math.hypot(*side))
    return math.degrees(math.acos(min(1.0, abs(long_side @ fold.normal) / math.hypot(*long_side))))


def no_play_zones(area_mm: Ring | None, fold: Fold) -> tuple[Ring, ...]:
    """The area less its own reflection, without the slivers that measuring alone can make."""
    if area_mm is None or not LEVEL_DEGREES < tilt_degrees(area_mm, fold) < 90 - LEVEL_DEGREES:
        return ()
    area, reflection = polygons([area_mm, tuple(fold.mirror(point) for point in area_mm)])
    parts = [part for part in shapely.get_parts(area - reflection) if not part.buffer(-SLACK_MM / 2).is_empty]
    return tuple(tuple((x, y) for x, y in part.exterior.coords[:-1]) for part in parts)


def void_shots(board: Board, shots: tuple[Shot, ...]) -> list[bool]:
    """Whether each shot's dot is on the opponent's half, or clearly in a no-play zone."""
    in_zones = _in_zones(board, shots)
    return [in_zone or is_on_wrong_half(board.fold, shot) for shot, in_zone in zip(shots, in_zones, strict=True)]


def is_on_wrong_half(fold: Fold, shot: Shot) -> bool:
    """Whether a dot is clearly on the opponent's half. Only live play, which knows whose turn it was, can show it."""
    return fold.offset_mm(shot.dot.centre_mm) * (1 if shot.by == "A" else -1) > 2 * SLACK_MM


def void_place(fold: Fold, shot: Shot) -> str:
    """Where a void shot's dot is, in words."""
    return "on the opponent's half" if is_on_wrong_half(fold, shot) else "in a no-play zone"


def _in_zones(board: Board, shots: tuple[Shot, ...]) -> list[bool]:
    """A dot whose mark shows on the playable area is in no zone."""
    zones = no_play_zones(board.area_mm, board.fold)
    if not zones or not shots or board.area_mm is None:
        return [False] * len(shots)
    area = polygons([board.area_mm])[0]
    dots = np.array([shot.dot.centre_mm for shot in shots])
    landings = [shot.mark.centre_mm if shot.mark.seen else board.fold.mirror(shot.dot.centre_mm) for shot in shots]
    in_zone = shapely.intersects_xy(shapely.union_all(polygons(zones)), dots)
    return [bool(void) for void in in_zone & (shapely.distance(area, shapely.points(landings)) > SLACK_MM)]
