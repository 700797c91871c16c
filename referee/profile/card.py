"""What is where on the calibration card, in millimetres from its middle, with y downwards.

Cards that have been printed must stay readable, so none of these measures may change.
"""

from functools import cache

import cv2
import numpy as np

from referee.common.arrays import Points
from referee.game.board import Fold

FOLD = Fold((-95.0, 0.0), (95.0, 0.0))
# Each half has a ChArUco pattern of its own, since a card that has been folded never lies in one plane again.
SQUARES, SQUARE_MM, MARKER_MM = (12, 5), 15.0, 11.0
PATTERN_ORIGINS_MM = np.array([[-90.0, -127.0], [-90.0, 52.0]])
MARKER_CELLS = 6  # four by four, and a border
PLACE_RADIUS_MM = 6.5  # of the ring round each place for a dot: wider than the patch network's view
PLACES_Y_MM = 16.0
BARE = 3  # so many of a pen's marks land on bare paper, and the others on the outline of a box
BOX_LINE_MM = 0.6


@cache
def pattern(half: int) -> cv2.aruco.CharucoBoard:
    """The pattern of the upper half (0) or the lower (1)."""
    count = SQUARES[0] * SQUARES[1] // 2
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
    return cv2.aruco.CharucoBoard(SQUARES, SQUARE_MM, MARKER_MM, markers, np.arange(count) + half * count)


def corners_mm(half: int) -> Points:
    """The inner corners of a half's pattern, by their ids."""
    return np.asarray(np.array(pattern(half).getChessboardCorners())[:, :2] + PATTERN_ORIGINS_MM[half])


def places_mm(pen: int) -> Points:
    """Where a pen's dots go, on the lower half: pen 0 on the left and pen 1 on the right."""
    return np.column_stack([(2 * pen - 1) * (11 + 15.0 * np.arange(6)), np.full(6, PLACES_Y_MM)])


def box_mm(pen: int) -> Points:
    """The corners of the box on the upper half whose outline a pen's outer marks land on."""
    return np.asarray(np.array([[47.0, 0], [95, 0], [95, -13], [47, -13]]) * [2 * pen - 1, 1] - [0, PLACES_Y_MM])
