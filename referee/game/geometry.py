"""The board's outlines as arrays and as shapely geometry."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import Ring, Shape

SPECK_MM = 1e-3  # enough to have an area and a boundary, and too little to move a margin


def ring_points(ring: Ring) -> Points:
    """An outline as an (n, 2) array."""
    return np.fromiter(chain.from_iterable(ring), float, 2 * len(ring)).reshape(-1, 2)


def polygons(rings: Sequence[Ring]) -> Array:
    """The region within each outline. One that crosses itself is mended, and one with no width is given a little."""
    if not rings:
        return np.empty(0, object)
    whole = [ring if len(ring) >= 3 else (ring * 3)[:3] for ring in rings]
    owners = np.repeat(np.arange(len(whole)), [len(ring) for ring in whole])
    regions = np.asarray(shapely.polygons(shapely.linearrings(ring_points(tuple(chain(*whole))), indices=owners)))
    broken = ~shapely.is_valid(regions)
    regions[broken] = shapely.buffer(shapely.make_valid(regions[broken], method="structure"), SPECK_MM, quad_segs=1)
    return regions


def insides(shapes: Sequence[Shape]) -> Array:
    """The bare paper within each shape. A shape that the pen line fills has a speck of it, at its middle."""
    parts = polygons([ring for shape in shapes for ring in shape.inside_mm if len(ring) >= 3])
    regions, start = np.empty(len(shapes), object), 0
    for index, shape in enumerate(shapes):
        count = sum(len(ring) >= 3 for ring in shape.inside_mm)
        regions[index] = parts[start] if count == 1 else shapely.union_all(parts[start : start + count])
        start += count
    for index in np.flatnonzero(shapely.area(regions) == 0).tolist():
        regions[index] = polygons([shapes[index].outline_mm])[0].representative_point().buffer(SPECK_MM)
    return regions
