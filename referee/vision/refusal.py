"""Whether a picture shows a game at all, and what to try if it does not."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.game.board import Player
from referee.vision.framing import Framing
from referee.vision.ink import PAPER
from referee.vision.layout import LINE_ODDS, PLAIN_LINE, Layout
from referee.vision.quality import LEAST_PX_PER_MM, MOST_BLUR_MM, blur_mm, resolution
from referee.vision.shapes import SURE, Outline
from referee.vision.shots import Sighting
from referee.vision.survey import Survey
from referee.vision.tracing import fill, point

PROOF_SHOTS = 3  # so many plain pairs of a dot and a paler mark are no accident
MOST_LEAD = 10  # shots, beyond two for each of the opponent's; more is a printed pattern
OFF_CENTRE_MM = 25  # with no shots to bear it out, a line further from the middle is no fold
MOST_OTHER_INK = 2.0  # times the shapes' own; more is a form or a diagram, and no unplayed board

TOO_FAR = "No game was found, and the paper is very small in this picture. Move closer, or use the full-size photo."
BLURRED = "No game was found, and the picture is blurred. Hold still, tap the sheet to focus, and take it again."
NO_SHAPES = "No shapes were found. Photograph the whole played sheet, opened flat, from above."
BLANK_BOARD = (
    "This is a printed board, but it does not show shapes on both halves. Draw the same shapes on each half, play, "
    "and photograph it again."
)
NO_FOLD = (
    "No fold was found with shapes on both sides of it. Photograph the whole sheet, opened flat, or give the fold "
    "with --fold. To ask about one mark in a close-up, point at it with --spot."
)


def has_sides(chosen: dict[Player, list[Outline]]) -> bool:
    """Whether each half has a shape beyond doubt."""
    return all(any(outline.belief > SURE for outline in half) for half in chosen.values())


def is_game(
    survey: Survey,
    layout: Layout,
    chosen: dict[Player, list[Outline]],
    sightings: list[Sighting],
    playable: BaseGeometry,
) -> bool:
    """Whether the shots, or else a fold with a like set of shapes on either side, show a game."""
    if np.isinf(layout.odds):  # people gave the fold
        return True
    fired = sorted(sum(s.real_odds > 0 and s.side == side for s in sightings) for side in (0, 1))
    if fired[1] > MOST_LEAD + 2 * fired[0]:
        return False
    drawn, counts = layout.shown > PLAIN_LINE, sorted(len(half) for half in chosen.values())
    plain = (s for s in sightings if s.paired and min(s.real_odds, s.seen_odds) > 4)
    proofs = sum(drawn or sighting.is_paler_at_mark() for sighting in plain)
    if proofs >= PROOF_SHOTS - drawn and proofs >= 0.1 * (layout.blots.beliefs > 0.5).sum():
        return True
    central = abs(layout.fold.offset_mm(point(np.array(layout.framing.size_mm) / 2))) < OFF_CENTRE_MM
    folded = layout.odds > LINE_ODDS / 2 if drawn else proofs and layout.framing.corners_px is not None
    if not (central and folded and counts[1] - counts[0] <= (counts[1] + 2) // 4):
        return False
    rings = [shapely.get_coordinates(part) for part in shapely.get_parts(playable.buffer(-5)) if part.area]
    bold = (cv2.cvtColor(survey.even, cv2.COLOR_BGR2GRAY) < 0.6 * PAPER) & (
        fill(rings, survey.to_mm, survey.even.shape) > 0
    )
    known = np.maximum(np.maximum(survey.line, survey.inside), cv2.resize(survey.fold, survey.line.shape[::-1])) > 0.3
    return bool((bold & ~known).sum() < MOST_OTHER_INK * (survey.line > 0.5).sum())


def why_no_game(survey: Survey, framing: Framing, outlines: list[Outline]) -> str:
    """The likeliest cause, with what to try."""
    if resolution(framing, framing.in_view()) < LEAST_PX_PER_MM:
        return TOO_FAR
    if outlines and blur_mm(survey) > MOST_BLUR_MM:
        return BLURRED
    if framing.own_board and sum(outline.belief > SURE for outline in outlines) < 2:
        return BLANK_BOARD
    return NO_FOLD if outlines else NO_SHAPES
