"""The frame of a printed board: the official one, told by its line, or the referee's own, told by its code."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Points
from referee.game.board import Fold
from referee.game.paper import LETTER_MM
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.sheet.board_code import OwnBoard
from referee.vision.sheet.framing import Framing, box_corners
from referee.vision.tracing import ring

FRAME_MM = (15.24, 30.48, 200.66, 257.81)  # on upright Letter paper
SEARCH_MM = 5  # printers shift a page, and a bent sheet shifts it more
LEAST_INK = 0.25  # a 0.5 mm black line, as a small photo shows it
LEAST_SHARE = 0.8  # of each side's length
SLACK_MM = 3.0  # a printer shifts one of our frames this far, and its code stands 4 mm off


def room_for_play(framing: Framing, board: OwnBoard) -> BaseGeometry:
    """What is within the frame of one of our boards, before the sheet is bent at its fold.

    A tented sheet's edges bow away from the lines between its corners, and the frame bows with them.
    """
    frame, edge = board.frame * framing.size_mm, framing.sheet_map.to_mm(framing.edge_px)
    margins = frame.min(axis=0) * box_corners(-1, -1, 1, 1)
    bowed = shapely.intersection_all([shapely.Polygon(edge + margin).buffer(0) for margin in margins])
    return (shapely.Polygon(frame) | bowed).buffer(SLACK_MM)


def find_frame(segmentation: Segmentation, framing: Framing) -> Points | None:
    """The corners of the printed frame, in millimetres, if the sheet has one."""
    if framing.corners_px is None:
        return None
    if framing.own_board:
        return np.asarray(framing.own_board.frame * framing.size_mm)
    upright = box_corners(*FRAME_MM) / LETTER_MM
    turn = upright if framing.size_mm[0] < framing.size_mm[1] else upright[:, ::-1]
    best, least = None, LEAST_SHARE
    for corners in (turn * framing.size_mm, (1 - turn) * framing.size_mm):
        shares = []
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            across = (end - start)[::-1] / np.hypot(*(end - start))
            band = np.linspace(start, end, 30)[1:-1, None] + np.outer(np.arange(-SEARCH_MM, SEARCH_MM, 0.3), across)
            ink = (
                1
                - segmentation.sample(
                    segmentation.even, segmentation.sheet_map.to_mm(framing.sheet_map.to_px(band))
                ).max(2)
                / PAPER
            )
            # Ruled, squared and hatched paper has ink all over the band; a frame is one line on bare paper.
            lone = (ink > ink.max(1, keepdims=True) / 2).mean(1) < 0.2
            shares.append((ink.max(1) > LEAST_INK).mean() * min(1, lone.mean() / 0.6))
        if (share := float(np.mean(sorted(shares)[:3]))) > least:
            best, least = corners, share
    return best


def find_areas(segmentation: Segmentation, framing: Framing, fold: Fold) -> tuple[shapely.Polygon, BaseGeometry]:
    """The sheet or its printed frame, and that less the no-play zones."""
    frame = find_frame(segmentation, framing)
    area = shapely.Polygon(box_corners(0, 0, *framing.size_mm) if frame is None else frame)
    return area, area if framing.corners_px is None else area & shapely.Polygon([fold.mirror(p) for p in ring(area)])
