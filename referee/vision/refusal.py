"""Whether a picture shows a game at all, and what to try if it does not."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image
from referee.game.board import PLAYERS
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.quality import LEAST_PX_PER_MM, MOST_BLUR_MM, blur_mm, resolution
from referee.vision.shapes.figures import SURE, Figure
from referee.vision.shapes.selection import Selection
from referee.vision.sheet.framing import Framing
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.layout import LINE_ODDS, PLAIN_LINE, Layout
from referee.vision.tracing import fill, point

PROOF_SHOTS = 3  # so many plain pairs of a dot and a paler mark are no accident
PROOF_ODDS = 3.0  # 95 in 100
PALER = 0.7  # a mark has at most this share of its dot's ink
MOST_LEAD = 10  # shots, beyond two for each of the opponent's; more is a printed pattern
OFF_CENTRE_MM = 25  # with no shots to bear it out, a line further from the middle is no fold
MOST_OTHER_INK = 2.0  # times the shapes' own; more is a form or a diagram, and no unplayed board
INKED, LEAST_INK = 0.85, 0.002  # a sheet with less than this share so dark is blank, and cannot show blur
SPECK_MM = 2.6  # the dots of a printed grid are narrower
RULING_MM, RULED_SHARE = 10, 0.85  # ruling leaves no wider gap, over so much of the sheet

TOO_FAR = "No game was found, and the paper is very small in this picture. Move closer, or use the full-size photo."
BLURRED = "No game was found, and the picture is blurred. Hold still, tap the sheet to focus, and take it again."
NO_SHAPES = "No shapes were found. Photograph the whole played sheet, opened flat, from above."
BLANK_BOARD = (
    "This is a printed board, but it does not show shapes on both halves. Draw the same shapes on each half, play, "
    "and photograph it again."
)
NO_FOLD = "No fold was found with shapes on both sides of it. Photograph the whole sheet, opened flat."


def has_sides(selection: Selection, belief: float = 0) -> bool:
    """Whether each half has a shape that the network believes in so far."""
    pairs = zip(selection.shapes, selection.figures, strict=True)
    return len({shape.owner for shape, figure in pairs if figure.belief > belief}) == len(PLAYERS)


def _is_proof(shot: ShotCandidate, *, drawn: bool) -> bool:
    """A plain dot and its mark. With no drawn fold the mark must be paler, since a diagram may be symmetrical."""
    paler = shot.mark.ink.sum() < PALER * shot.dot.ink.sum()
    return bool(min(shot.real_odds, shot.seen_odds) > PROOF_ODDS and (drawn or paler))


def is_game(
    segmentation: Segmentation, layout: Layout, selection: Selection, shots: list[ShotCandidate], playable: BaseGeometry
) -> bool:
    """Whether the shots, or else a fold with a like set of shapes on either side, show a game."""
    if np.isinf(layout.odds):  # people gave the fold
        return True
    fired = sorted(sum(shot.by == player for shot in shots) for player in PLAYERS)
    if fired[1] > MOST_LEAD + 2 * fired[0]:
        return False
    counts = sorted(sum(shape.owner == player for shape in selection.shapes) for player in PLAYERS)
    drawn = layout.shown > PLAIN_LINE
    proofs = sum(_is_proof(shot, drawn=drawn) for shot in shots)
    share = 0.1 if has_sides(selection, SURE) else 0.2  # faint figures need more of the blots to be plain shots
    surplus = max(selection.passed_over - len(selection.shapes), 0)  # a diagram is full of figures that are no shapes
    if proofs >= PROOF_SHOTS - drawn + surplus and proofs >= share * (layout.blots.beliefs > 0.5).sum():
        return True
    has_edges = layout.framing.corners_px is not None
    if len(shots) > 2 * proofs + has_edges:  # specks of writing that happen to mirror each other
        return False
    central = abs(layout.fold.offset_mm(point(np.array(layout.framing.size_mm) / 2))) < OFF_CENTRE_MM
    folded = layout.odds > LINE_ODDS / 2 if drawn else proofs and has_edges
    if not (central and folded and has_sides(selection, SURE) and counts[1] - counts[0] <= (counts[1] + 2) // 4):
        return False
    rings = [shapely.get_coordinates(part) for part in shapely.get_parts(playable.buffer(-5)) if part.area]
    bold = (cv2.cvtColor(segmentation.even, cv2.COLOR_BGR2GRAY) < 0.6 * PAPER) & (
        fill(rings, segmentation.to_mm, segmentation.even.shape) > 0
    )
    lines = np.maximum(segmentation.line, segmentation.strokes)
    no_ink = segmentation.enlarged(np.maximum(segmentation.fold, segmentation.covered))  # a narrow shadow is a cover
    known = np.maximum(np.maximum(lines, segmentation.inside), no_ink) > 0.3
    return bool((bold & ~known & ~_ruling(segmentation, bold)).sum() < MOST_OTHER_INK * (lines > 0.5).sum())


def _ruling(segmentation: Segmentation, bold: Image) -> Image:
    """Print that runs all over the sheet, as a grid does. A form's print leaves blank spaces."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(bold.view(np.uint8))
    specks = (stats[:, 2:4].max(1) < SPECK_MM * segmentation.px_per_mm)[labels]
    printed = specks | (segmentation.enlarged(segmentation.printed) > 0.5)
    reach = round(RULING_MM * segmentation.px_per_mm)
    near_print = cv2.dilate(printed.view(np.uint8), np.ones((reach, reach), np.uint8))
    return np.asarray(printed & (near_print.mean() > RULED_SHARE))


def why_no_game(segmentation: Segmentation, framing: Framing, figures: list[Figure]) -> str:
    """The likeliest cause, with what to try."""
    if resolution(framing, framing.in_view()) < LEAST_PX_PER_MM:
        return TOO_FAR
    has_ink = (cv2.cvtColor(segmentation.even, cv2.COLOR_BGR2GRAY) < INKED * PAPER).mean() > LEAST_INK
    if (figures or has_ink) and blur_mm(segmentation) > MOST_BLUR_MM:
        return BLURRED
    if framing.own_board and sum(figure.belief > SURE for figure in figures) < 2:
        return BLANK_BOARD
    return NO_FOLD if figures else NO_SHAPES
