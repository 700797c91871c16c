"""Shapes that are more than one outline: their ink as a region, and joining and parting them."""

from collections.abc import Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Point, Ring, Shape
from referee.game.geometry import polygons

HANGING = 0.15  # of the outline's length; the hook where a pen overshoots is shorter, and a mast or a barrel longer
SECOND_PART = 0.1  # of the largest part's area; the tip that a narrow waist cuts off a star is smaller
THINNEST_MM = 0.1  # no pen is finer, and a line of no width would have no region


def is_figure(shape: Shape) -> bool:
    """Whether it is a drawing of something, such as a tank or a stick man, which its outline does not describe."""
    if shape.stick or (shape.strokes_mm and _lines(shape).length > HANGING * _outlined(shape).length):
        return True
    areas = sorted(shapely.area(polygons(shape.inside_mm))) if len(shape.inside_mm) > 1 else []
    return bool(areas and areas[-2] > SECOND_PART * areas[-1])


def inked_region(shape: Shape) -> BaseGeometry:
    """All of a shape's ink, and all the paper that it encloses."""
    width_mm = max(shape.line_mm, THINNEST_MM)
    parts = [*shapely.buffer(polygons(shape.inside_mm), width_mm), _lines(shape).buffer(width_mm / 2)]
    region = shapely.union_all(parts)
    return _outlined(shape).buffer(width_mm / 2) if region.is_empty else region


def silhouette(shape: Shape) -> BaseGeometry:
    """The region that stands for a shape in a drawing, and in the checks of the set-up."""
    return inked_region(shape) if is_figure(shape) else _outlined(shape)


def point_on(shape: Shape) -> Point:
    """A point in a shape, or on its ink if it encloses nothing."""
    point = inked_region(shape).representative_point()
    return point.x, point.y


def joined(shapes: Sequence[Shape]) -> Shape:
    """One sure shape out of several, under the first one's id. It encloses no more paper than they do."""
    region = _outlined(shapes[0])
    for other in map(_outlined, shapes[1:]):
        region = shapely.union_all([region, other, shapely.shortest_line(region, other).buffer(THINNEST_MM)])
    whole = replace(
        shapes[0],
        outline_mm=_outer_ring(region),
        inside_mm=tuple(dict.fromkeys(ring for shape in shapes for ring in shape.inside_mm)),
        strokes_mm=tuple(dict.fromkeys(stroke for shape in shapes for stroke in shape.strokes_mm)),
        crossed_out=any(shape.crossed_out for shape in shapes),
        p_crossed=max(shape.p_crossed for shape in shapes),
        p_real=1.0,
        part_of=None,
    )
    mostly_lines = _lines(whole).length > shapely.length(polygons(whole.inside_mm)).sum()
    return replace(whole, stick=any(shape.stick for shape in shapes) and bool(mostly_lines))


def without_part(whole: Shape, part: Shape) -> Shape:
    """What is left of a shape when a piece that was joined into it is a shape of its own."""
    taken, rest = inked_region(part), _outlined(whole) - _outlined(part).buffer(2 * part.line_mm)
    inside: tuple[Ring, ...] = ()
    for ring, space in zip(whole.inside_mm, polygons(whole.inside_mm), strict=True):
        left = [each for each in shapely.get_parts(space - taken) if not each.buffer(-part.line_mm / 2).is_empty]
        inside += tuple(map(_outer_ring, left)) if space.intersects(taken) else (ring,)
    near = taken.buffer(part.line_mm)
    strokes = tuple(stroke for stroke in whole.strokes_mm if not near.covers(shapely.MultiPoint(stroke)))
    outline = whole.outline_mm if rest.is_empty else _outer_ring(rest)
    stick = whole.stick or (bool(strokes) and not inside)
    return replace(whole, outline_mm=outline, inside_mm=inside, strokes_mm=strokes, stick=stick)


def _outlined(shape: Shape) -> BaseGeometry:
    region: BaseGeometry = polygons([shape.outline_mm])[0]
    return region


def _lines(shape: Shape) -> BaseGeometry:
    return shapely.MultiLineString([stroke for stroke in shape.strokes_mm if len(stroke) > 1])


def _outer_ring(region: BaseGeometry) -> Ring:
    largest = max(shapely.get_parts(region), key=lambda part: part.area)
    return tuple((x, y) for x, y in largest.exterior.coords[:-1])
