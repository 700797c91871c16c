"""The outlines that dealt shapes are cut from. Each lies about the origin and has the area of a circle 1 across."""

import math
from collections.abc import Sequence

from referee.game.board import Point, Ring
from referee.play.lots import heading

CIRCLE_AREA = 0.7853981633974483
CURVE_STEP_DEG = 5  # on the largest shape the chords stray 0.02 mm from the curve


def _spokes(lengths: Sequence[float], stretch: float = 1.0) -> list[Point]:
    """A corner at each of these distances, at even turns clockwise from straight up."""
    ways = (heading(360 * index / len(lengths) - 90) for index in range(len(lengths)))
    return [(x * length * stretch, y * length) for (x, y), length in zip(ways, lengths, strict=True)]


def _heart() -> list[Point]:
    """Two round lobes, from the notch to where straight sides run on to the tip."""
    ways = (heading(degrees) for degrees in range(-140, 51, CURVE_STEP_DEG))
    right = [(0.58 + 0.48 * x, -0.4 + 0.48 * y) for x, y in ways]
    return [(0.0, -0.36), *right, (0.0, 0.86), *((-x, y) for x, y in reversed(right))]


def _to_size(corners: Sequence[Point]) -> Ring:
    following = [*corners[1:], corners[0]]
    area = abs(math.fsum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in zip(corners, following, strict=True))) / 2
    scale = math.sqrt(CIRCLE_AREA / area)
    return tuple((x * scale, y * scale) for x, y in corners)


_ROUND = [1.0] * (360 // CURVE_STEP_DEG)
STENCILS: dict[str, Ring] = {
    "circle": _to_size(_spokes(_ROUND)),
    "triangle": _to_size(_spokes([1.0] * 3)),
    "square": _to_size([(-1, -1), (1, -1), (1, 1), (-1, 1)]),
    "star": _to_size(_spokes([1.0, 0.56] * 5)),
    "heart": _to_size(_heart()),
    "hexagon": _to_size(_spokes([1.0] * 6)),
    "diamond": _to_size(_spokes([1.0] * 4, stretch=0.68)),
    "oval": _to_size(_spokes(_ROUND, stretch=1.6)),
    "rectangle": _to_size([(-1.7, -1), (1.7, -1), (1.7, 1), (-1.7, 1)]),
}
# From the origin to the farthest corner.
REACHES = {kind: math.sqrt(max(x * x + y * y for x, y in ring)) for kind, ring in STENCILS.items()}


def cut(kind: str, width_mm: float, centre_mm: Point, turn_deg: float) -> Ring:
    """An outline with the area of a circle so wide, turned clockwise, to the micrometre."""
    cosine, sine = heading(turn_deg)
    return tuple(
        (
            round(centre_mm[0] + width_mm * (x * cosine - y * sine), 3),
            round(centre_mm[1] + width_mm * (x * sine + y * cosine), 3),
        )
        for x, y in STENCILS[kind]
    )
