"""The backs of sheets in a two-sided scan: blank, or with the ink of a neighbouring page showing through."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from referee.common.arrays import Array
from referee.common.errors import BackOfSheetError, UnreadableError
from referee.photo.pages import load_page
from referee.photo.photo import Photo

LONGER_PX = 600  # two to the millimetre
RIM_PX = 16  # a feeder's shadow lies along the edges, and the two sides are scanned up to so far out of register
STROKE_PX, RULING_PX = 21, 161  # no dot is as wide as the one, and no side of a shape as long as the other
SLACK_PX = 7  # a line's width once it is spread by what skew leaves of misregistration
INK_PX = 150  # the darkest so many pixels tell how dark a page's ink is: two small shapes have more
BLANK = 0.035  # of the paper's light; a hard pencil takes about 0.15
FULL_INK = 0.6  # nothing shows through so darkly, so such a page is spared the look at its neighbours
PALER = 0.65  # than the front, at most
EXPLAINED = 0.85  # of a back's ink lies behind that of its front


def load_front(source: Path | bytes, number: int) -> Photo:
    """A page that may hold a game. Raises `BackOfSheetError` for any other, or what `load_page` does."""
    page = load_page(source, number)
    ink = _ink(page)
    if _darkness(ink) < BLANK:
        raise BackOfSheetError("This page is blank.")
    for other in filter(None, (number - 1, number + 1)) if _darkness(ink) < FULL_INK else ():
        with suppress(UnreadableError):  # there is no such page
            if _shows_through(_ink(load_page(source, other)), ink):
                raise BackOfSheetError(f"This is the back of page {other}, whose ink shows through.")
    return page


def _ink(page: Photo) -> Array:
    """The share of the light that ink takes, less any printed ruling, which both sides have."""
    scale = LONGER_PX / max(page.pixels.shape)
    small = cv2.resize(page.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).min(axis=2)
    ink = 1 - small / np.maximum(
        cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((STROKE_PX, STROKE_PX))), np.float32(1)
    )
    for along, across in (((1, RULING_PX), (3, 1)), ((RULING_PX, 1), (1, 3))):
        ink = ink - cv2.morphologyEx(cv2.dilate(ink, np.ones(across)), cv2.MORPH_OPEN, np.ones(along))
    return np.asarray(np.maximum(ink, 0), np.float32)


def _middle(ink: Array) -> Array:
    return ink[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]


def _darkness(ink: Array) -> float:
    return float(np.sort(middle, axis=None)[-INK_PX]) if (middle := _middle(ink)).size > INK_PX else 0.0


def _shows_through(front: Array, back: Array) -> bool:
    if _darkness(back) > PALER * _darkness(front):
        return False
    strokes = (_middle(back) > _darkness(back) / 2).astype(np.float32)
    for turned in _turned_over(front):
        behind = cv2.resize(turned, back.shape[::-1]) > _darkness(back) / 2
        near = cv2.dilate(behind.astype(np.float32), np.ones((SLACK_PX, SLACK_PX)))
        if cv2.matchTemplate(near, strokes, cv2.TM_CCORR).max() > EXPLAINED * strokes.sum():
            return True
    return False


def _turned_over(ink: Array) -> Iterator[Array]:
    """Over either edge, and then perhaps rotated by a scanner that sets pages upright."""
    return (np.ascontiguousarray(np.rot90(ink[::-1], quarters)) for quarters in range(4))
