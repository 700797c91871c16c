"""From a photo to the outline of its sheet."""

import numpy as np

from referee.photo import Photo
from referee.vision.sheet.borders import Box
from referee.vision.sheet.envelope import trace_envelope
from referee.vision.sheet.evidence import weigh_lines
from referee.vision.sheet.geometry import is_convex
from referee.vision.sheet.lines import find_lines
from referee.vision.sheet.pattern import merge_pattern
from referee.vision.sheet.rivals import Rivals, find_rivals
from referee.vision.sheet.scoring import BARE_SCORE, choose_outline
from referee.vision.sheet.sheet import SheetOutline, sheet_from_sides
from referee.vision.sheet.slopes import measure_slopes
from referee.vision.sheet.trace import trace_sides
from referee.vision.sheet.unseen import complete_sides
from referee.vision.sheet.view import View, make_view

_CLEAR_SCORE = 0.2  # an outline that is plain to see scores about 0.3, and no rival gets far above that
_PATTERN_COST = 0.05  # for saying that the table is patterned; its edges are then traced less finely
_LEAST_ON_CLOTH = -0.7  # an opening makes faint plateaus of any texture, whose outlines score about -0.9


def find_sheet(photo: Photo, box_px: Box | None = None) -> SheetOutline | None:
    """The sheet in a photo, or None if fewer than two of its sides are in view.

    It is looked for within `box_px`, or else in the whole photo.
    """
    view = make_view(photo, box_px or (0, 0, *photo.size_px))
    if view is None:
        return None
    (score, best), trace = _best_outline(view), trace_sides
    if score < _CLEAR_SCORE and (merged := merge_pattern(view)):
        merged_score, on_cloth = _best_outline(merged)
        if on_cloth and merged_score - _PATTERN_COST > max(score, _LEAST_ON_CLOTH):
            best, trace = on_cloth, trace_envelope
    if best is None or (seen := best.seen[0]).sum() < 2:
        return None
    sides = trace(photo, view, best.corners[0], best.kinks[0], seen)
    if not is_convex(np.array([side[0] for side in sides])):
        return None
    sides = complete_sides(sides, seen, view.half_size)
    return sheet_from_sides([view.to_px(side) for side in sides], seen.tolist())


def _best_outline(view: View) -> tuple[float, Rivals | None]:
    """The likeliest outline in a view, and its score."""
    slopes = measure_slopes(view)
    origins, directions = find_lines(view, slopes)
    if len(origins) < 2:
        return BARE_SCORE, None
    rivals = find_rivals(view, weigh_lines(view, slopes.roughness, origins, directions))
    return choose_outline(view, slopes.roughness, rivals)
