"""From a photo to the outline of its sheet."""

import numpy as np

from referee.photo import Photo
from referee.vision.sheet.borders import trim_borders
from referee.vision.sheet.evidence import weigh_lines
from referee.vision.sheet.geometry import is_convex
from referee.vision.sheet.lines import find_lines
from referee.vision.sheet.rivals import find_rivals
from referee.vision.sheet.scoring import score_rivals
from referee.vision.sheet.sheet import Sheet, sheet_from_sides
from referee.vision.sheet.trace import trace_sides
from referee.vision.sheet.unseen import complete_sides
from referee.vision.sheet.view import make_view


def find_sheet(photo: Photo) -> Sheet | None:
    """The sheet in a photo, or None if fewer than two of its sides are in view."""
    view = make_view(photo, trim_borders(photo))
    if view is None:
        return None
    origins, directions = find_lines(view)
    if len(origins) < 2:
        return None
    rivals = find_rivals(view, weigh_lines(view, origins, directions))
    best = int(score_rivals(view, rivals).argmax())
    seen = ~rivals.on_border[best]
    if seen.sum() < 2:
        return None
    sides = trace_sides(photo, view, rivals.corners[best], rivals.kinks[best], seen)
    if not is_convex(np.array([side[0] for side in sides])):
        return None
    sides = complete_sides(sides, seen, view.half_size)
    return sheet_from_sides([view.to_px(side) for side in sides], seen.tolist())
