"""Where a shape is hard to hit, by the published advice: alone, and away from the edges and the fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from numpy.random import Generator

from referee.common.arrays import Array, Points
from referee.game.board import Point, Ring, Shape
from referee.game.geometry import polygons, ring_points
from referee.game.wording import listed
from referee.play.aim import edge_distances_mm
from referee.play.dealing import LINE_MM
from referee.play.lots import heading
from referee.play.match import DOT_RADIUS_MM

NEAR_EDGE_MM = 12.0  # about a finger's width of paper, which the eye carries across the fold well
GROUPED_MM = 18.0  # between outlines: an ordinary miss on one shape then lands beside the other
CLEAR_MM = 2.0  # between outlines, and from the edge, so that the pen lines plainly do not touch
APART_MM = 2 * DOT_RADIUS_MM - LINE_MM  # any nearer, and a mark could show in two shapes, of which it takes one
GRID_MM = 4.0  # between the places that are tried


@dataclass(frozen=True)
class Exposure:
    """The bare paper round a shape."""

    edge_mm: float
    neighbour_mm: float  # infinite for a player's only shape

    @property
    def cover(self) -> float:
        """Below 1, the shape is an easy target."""
        return min(self.edge_mm / NEAR_EDGE_MM, self.neighbour_mm / GROUPED_MM)


def centres_mm(shapes: Sequence[Shape]) -> Points:
    """The middle of each shape, which is what a player aims at."""
    return np.reshape([_centre_mm(shape.outline_mm) for shape in shapes], (-1, 2))


def exposure(shape: Shape, own: Sequence[Shape], edges: shapely.Geometry) -> Exposure:
    """How exposed a shape is among its player's shapes. `edges` are those of its half, with the fold."""
    (region,), others = _regions([shape]), _regions([other for other in own if other.id != shape.id])
    return Exposure(float(shapely.distance(region, edges)), float(shapely.distance(region, others).min(initial=np.inf)))


def hidden(shape: Shape, own: Sequence[Shape], half: shapely.Polygon, rng: Generator | None = None) -> Shape:
    """The shape at its safest place among its player's shapes, or as it is if none is safer.

    With `rng`, the place is any that is nearly the safest, so that no two games look alike.
    """
    (centre,) = centres_mm([shape])
    reach_mm = np.linalg.norm(ring_points(shape.outline_mm) - centre, axis=1).max()
    left, top, right, bottom = half.bounds
    places = np.mgrid[left:right:GRID_MM, top:bottom:GRID_MM].reshape(2, -1).T
    places = places[shapely.contains_xy(half, places)]
    edge_mm, neighbour_mm = edge_distances_mm(half, places) - reach_mm, np.full(len(places), np.inf)
    if others := [other for other in own if other.id != shape.id]:
        rough = shapely.multipolygons(shapely.simplify(shapely.convex_hull(_regions(others)), CLEAR_MM / 8))
        neighbour_mm = shapely.distance(rough, shapely.points(places)) - reach_mm
    cover = np.minimum(edge_mm / NEAR_EDGE_MM, neighbour_mm / GROUPED_MM)
    safer = (cover > exposure(shape, own, half.exterior).cover) & (np.minimum(edge_mm, neighbour_mm) > 1.5 * CLEAR_MM)
    if not safer.any():
        return shape
    x, y = places[safer][np.argmax(cover[safer] * (rng.uniform(0.75, 1, safer.sum()) if rng else 1))]
    return placed(shape, (float(x), float(y)))


def placed(shape: Shape, centre_mm: Point, turn_deg: float = 0) -> Shape:
    """The shape with its middle at a point, turned clockwise about it."""
    (was,), (cosine, sine) = centres_mm([shape]), heading(turn_deg)

    def moved(ring: Ring) -> Ring:
        points = (ring_points(ring) - was) @ np.array([[cosine, sine], [-sine, cosine]]) + centre_mm
        return tuple((x, y) for x, y in points.tolist())

    return replace(shape, outline_mm=moved(shape.outline_mm), inside_mm=tuple(map(moved, shape.inside_mm)))


def misplaced(own: Sequence[Shape], half: shapely.Polygon) -> tuple[list[str], str | None]:
    """The ids of the shapes that may not stay where a player put them, and a sentence on why."""
    regions = _regions(own)
    outside = ~shapely.contains(half.buffer(-CLEAR_MM / 2), regions)
    touching = (shapely.distance(regions[:, None], regions) < APART_MM).sum(axis=1) > 1
    needs = ["lie wholly on the playable part of your half"] * outside.any().item()
    needs += ["not touch or crowd each other"] * touching.any().item()
    ids = [shape.id for shape, wrong in zip(own, outside | touching, strict=True) if wrong]
    return ids, f"Shapes must {listed(needs)}." if needs else None


@lru_cache(maxsize=256)
def _centre_mm(outline_mm: Ring) -> Point:
    centre = polygons([outline_mm])[0].centroid
    return centre.x, centre.y


def _regions(shapes: Sequence[Shape]) -> Array:
    return polygons([shape.outline_mm for shape in shapes])
