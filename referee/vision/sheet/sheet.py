"""A sheet's outline in a photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from referee.common.arrays import Points
from referee.common.errors import UsageError
from referee.vision.sheet.geometry import is_convex

_LEAST_CORNER_SINE = 0.05  # three points within 3° of a straight line make no corner


@dataclass(frozen=True, eq=False)
class SheetOutline:
    """Where the sheet's edges are, in pixels at full size. Corners may lie outside the picture."""

    corners_px: Points  # (4, 2), clockwise from the one that is top left in the photo
    sides_px: tuple[Points, ...]  # side i follows the real edge from corner i to corner i + 1
    seen: tuple[bool, bool, bool, bool]  # a side that was not is put where the others and paper's proportions suggest


def sheet_from_sides(sides_px: Sequence[Points], seen: Sequence[bool]) -> SheetOutline:
    """The sheet with these four clockwise sides, whichever of them comes first."""
    first = int(np.argmax([(side[-1, 0] - side[0, 0]) / np.linalg.norm(side[-1] - side[0]) for side in sides_px]))
    a, b, c, d = ((first + step) % 4 for step in range(4))
    sides = (sides_px[a], sides_px[b], sides_px[c], sides_px[d])
    return SheetOutline(np.array([side[0] for side in sides]), sides, (seen[a], seen[b], seen[c], seen[d]))


def sheet_from_corners(corners_px: ArrayLike) -> SheetOutline:
    """The flat sheet with these four corners, in any order. Raises `UsageError` if no sheet could have them."""
    try:
        corners = np.array(corners_px, float)
    except (TypeError, ValueError):
        corners = np.empty(0)
    if corners.shape != (4, 2) or not np.isfinite(corners).all():
        raise UsageError("A sheet has four corners. Give each as x and y, in the photo's pixels.")
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    if not is_convex(corners, _LEAST_CORNER_SINE):
        raise UsageError(
            "These points cannot be a sheet's corners: one lies between the others. Give the four outer corners."
        )
    return sheet_from_sides([corners[[i, (i + 1) % 4]] for i in range(4)], [True] * 4)
