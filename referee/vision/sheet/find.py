"""From a photo to the outline of its sheet."""

import numpy as np

from referee.photo import Photo
from referee.vision.sheet.borders import trim_borders
from referee.vision.sheet.evidence import weigh_lines
from referee.vision.sheet.geometry import is_convex
from referee.vision.sheet.lines import find_lines
from referee.vision.sheet.rivals import find_rivals
from referee.vision.sheet.scoring import choose_outline
from referee.vision.sheet.sheet import Sheet, sheet_from_sides
from referee.vision.sheet.slopes import measure_slopes
from referee.vision.sheet.trace import trace_sides
from referee.vision.sheet.unseen import complete_sides
from referee.vision.sheet.view import make_view


def find_sheet(photo: Photo) -> Sheet | None:
    """The sheet in a photo, or None if fewer than two of its sides are in view."""
    view = make_view(photo, trim_borders(photo))
    if view is None:
        return None
    slopes = measure_slopes(view)
    origins, directions = find_lines(view, slopes)
    if len(origins) < 2:
        return None
    rivals = find_rivals(view, weigh_lines(view, slopes.roughness, origins, directions))
    best = choose_outline(view, slopes.roughness, rivals)
    seen = best.seen[0]
    if seen.sum() < 2:
        return None
    sides = trace_sides(photo, view, best.corners[0], best.kinks[0], seen)
    if not is_convex(np.array([side[0] for side in sides])):
        return None
    sides = complete_sides(sides, seen, view.half_size)
    return sheet_from_sides([view.to_px(side) for side in sides], seen.tolist())
