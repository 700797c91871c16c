"""The QR code on the referee's own printed boards.

There are only six codes, and each lies near a corner. So the corners are matched against what the codes look like,
which takes a millisecond or two, and works on photos too blurred for the code's bits to be read one by one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.game.board import Point
from referee.game.paper import A4_MM, LETTER_MM
from referee.game.printed import CODE_MM, CODE_MODULES, CODES, BoardCode, code_places_mm, frame_mm
from referee.photo import Photo
from referee.photo.sheetmap import grid_to_mm, resample

PAPER_MM = ((A4_MM[0] + LETTER_MM[0]) / 2, (A4_MM[1] + LETTER_MM[1]) / 2)  # either is within 3% of this
MODULE_PX = 2
PX_PER_MM = MODULE_PX * CODE_MODULES / CODE_MM
QUIET_MODULES = 2  # of the bare paper round a code, which is matched too
SEARCH_MM = 11.2  # to each side of the middle of the search
LOWER_MM = 4.8  # that middle is below the code's place, since a page that is shrunk to fit moves it down by up to 13 mm
SHRUNK_MM = 2.5  # a code that is further in from its place shows such a page; less is a printer's slip or a bend
SOFT_PX = 1.1  # between the blur of a scan and that of a poor photo, at this scale
LEAST_FINDERS = 0.35  # correlation with the three corner squares; a code gives about 0.7, or 0.4 on a tented sheet
LEAST_MATCH = 0.75  # correlation with a code's content; it gives about 0.9, and other codes of its size under 0.65
ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)


@dataclass(frozen=True, eq=False)
class OwnBoard:
    """One of the referee's printed boards, as it lies in a photo."""

    code: BoardCode
    frame: Points  # its corners, as shares of the sheet's first and second sides


def find_own_board(photo: Photo, corners_px: Points, *, upright: bool) -> OwnBoard | None:
    """The board on a sheet with these corners, clockwise. It is `upright` if the first side is a short one."""
    for inwards, window in _windows(photo, np.roll(corners_px, 0 if upright else 1, axis=0)):
        _, likeness, _, place = cv2.minMaxLoc(cv2.matchTemplate(window, finders(), cv2.TM_CCOEFF_NORMED))
        if likeness > LEAST_FINDERS:
            matches = {code: likeness_at(window, _picture_of(code), place[0], place[1]) for code in CODES}
            if matches[best := max(matches, key=matches.__getitem__)] > LEAST_MATCH:
                x, y = np.add(place, QUIET_MODULES * MODULE_PX) / PX_PER_MM - SEARCH_MM
                frame = _frame(best, (x * inwards, y + LOWER_MM))
                return OwnBoard(best, frame if upright else frame[:, ::-1])
    return None


def _frame(code: BoardCode, moved_in_mm: Point) -> Points:
    """The frame on the upright sheet. It has moved in from all sides as far as the code has from its own two."""
    corners = np.array(frame_mm(code.paper_mm))
    inwards = np.sign(corners.mean(axis=0) - corners)
    return np.asarray(
        (corners + inwards * np.where(np.greater(moved_in_mm, SHRUNK_MM), moved_in_mm, 0)) / code.paper_mm
    )


def _windows(photo: Photo, corners_px: Points) -> Iterator[tuple[int, Image]]:
    """The paper round each place where a code may be, with the sheet either way up, and the way to its middle."""
    sheet = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * PAPER_MM).astype(np.float32)
    side = round((CODE_MM + 2 * SEARCH_MM) * PX_PER_MM)
    for turn in (0, 2):
        plane = cv2.getPerspectiveTransform(sheet, np.roll(corners_px, turn, axis=0).astype(np.float32))
        for inwards, (x, y) in zip((1, -1), code_places_mm(PAPER_MM), strict=True):
            grid = grid_to_mm((x - SEARCH_MM, y + LOWER_MM - SEARCH_MM), PX_PER_MM)
            window = resample(photo, plane @ grid, (side, side))
            yield inwards, cv2.cvtColor(window, cv2.COLOR_BGR2GRAY).astype(np.float32)


def likeness_at(window: Image, picture: Image, left: int, top: int) -> float:
    """The correlation with the content of a picture of a code, once ECC (Evangelidis and Psarakis, 2008) fits it."""
    start = np.array([[1, 0, left], [0, 1, top]], np.float32)
    try:
        stretch = cv2.findTransformECC(picture, window, start, cv2.MOTION_AFFINE, ALIGNING)[1]
    except cv2.error:  # it drifted away, so there was nothing to fit
        return 0.0
    seen = cv2.warpAffine(window, stretch, picture.shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    content = seen[content_mask()]
    return (
        float(np.corrcoef(content, picture[content_mask()])[0, 1]) if np.ptp(content) else 0.0
    )  # a scan's paper is flat


@cache
def content_mask() -> Array:
    """The pixels of a code's picture without its corner squares and the paper round it, which any QR code shares."""
    modules = np.ones((CODE_MODULES, CODE_MODULES), bool)
    modules[:9, :9] = modules[:9, -8:] = modules[-8:, :9] = False
    return np.kron(np.pad(modules, QUIET_MODULES), np.ones((MODULE_PX, MODULE_PX), bool))


def drawn(modules: Array) -> Image:
    """A code as a photo shows it."""
    paper = 1 - np.pad(modules, QUIET_MODULES).astype(np.float32)
    return cv2.GaussianBlur(np.kron(paper, np.ones((MODULE_PX, MODULE_PX), np.float32)), (0, 0), SOFT_PX)


@cache
def _picture_of(code: BoardCode) -> Image:
    return drawn(np.array(code.modules()))


@cache
def finders() -> Image:
    """What all codes share: three squares within squares, and grey between them."""
    finder = np.pad(np.pad(np.pad(np.ones((3, 3)), 1), 1, constant_values=1), (0, 1))
    modules, size = np.full((CODE_MODULES, CODE_MODULES), 0.5), len(finder)
    modules[:size, :size], modules[:size, -size:], modules[-size:, :size] = finder, finder[:, ::-1], finder[::-1]
    return drawn(modules)
