"""The code that tells a board's match, and which way up the board lies.

A tournament knows its codes, so they are matched as pictures, as in `board_code`, and no bit needs to be read.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.game.board import Player
from referee.game.printed import match_modules
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.vision.sheet.board_code import LEAST_FINDERS, PX_PER_MM, content_mask, drawn, finders, likeness_at

PLACES, RIVALS = 6, 3  # a board has three codes, which also look a little like codes when they are turned
LEAST_MATCH, LEAST_LEAD = 0.7, 0.15  # correlation with the right code is about 0.9, and with the best of others 0.5
AROUND_PX = 8
LARGEST_MM = 500  # a larger sheet is none of our boards
ACROSS = 0.7  # a match's fold lies within 30 degrees of level, so its normal is so nearly up or down
UPWARDS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # on the sheet, where the picture is upright after so many quarter turns


def find_match(photo: Photo, reading: Reading, codes: Sequence[str]) -> tuple[str, Player | None] | None:
    """Which of the codes is on the sheet, and which half was printed uppermost, if the fold tells."""
    if not codes or max(reading.size_mm) > LARGEST_MM:
        return None
    flat = cv2.cvtColor(reading.sheet_map.flatten(photo, (0, 0), reading.size_mm, PX_PER_MM), cv2.COLOR_BGR2GRAY)
    contents = np.array([_content(code) for code in codes])
    scores: dict[tuple[str, int], float] = {}
    for turns, window in _windows(flat.astype(np.float32)):
        side = len(finders())
        rough = contents @ window[AROUND_PX : AROUND_PX + side, AROUND_PX : AROUND_PX + side][content_mask()]
        for code in (codes[index] for index in np.argsort(-rough)[:RIVALS]):
            likeness = likeness_at(window, _picture(code), AROUND_PX, AROUND_PX)
            scores[code, turns] = max(likeness, scores.get((code, turns), 0))
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best, second = [*(scores[each] for each in ranked), 0, 0][:2]
    if best < LEAST_MATCH or best - second < LEAST_LEAD:
        return None
    code, turns = ranked[0]
    if reading.why_no_game or (fold := reading.fold) is None or abs(np.dot(fold.normal, UPWARDS[turns])) < ACROSS:
        return code, None
    x, y = np.add(fold.start_mm, fold.end_mm) / 2 + 50 * np.array(UPWARDS[turns])
    return code, fold.half((x, y))


def _windows(flat: Image) -> list[tuple[int, Image]]:
    """The places that look most like a code, each turned upright."""
    side, found = len(finders()), []
    padded = cv2.copyMakeBorder(flat, side, side, side, side, cv2.BORDER_REPLICATE)
    for turns in range(4):
        turned = np.ascontiguousarray(np.rot90(padded, turns))
        likenesses = cv2.matchTemplate(
            turned[AROUND_PX:-AROUND_PX, AROUND_PX:-AROUND_PX], finders(), cv2.TM_CCOEFF_NORMED
        )
        for _ in range(RIVALS):
            _, likeness, _, (x, y) = cv2.minMaxLoc(likenesses)
            cv2.circle(likenesses, (x, y), side // 2, 0, cv2.FILLED)
            found.append((likeness, turns, turned[y : y + side + 2 * AROUND_PX, x : x + side + 2 * AROUND_PX].copy()))
    found.sort(key=lambda each: -each[0])
    return [(turns, window) for likeness, turns, window in found[:PLACES] if likeness > LEAST_FINDERS]


@lru_cache(maxsize=2048)
def _picture(code: str) -> Image:
    return drawn(np.array(match_modules(code)))


def _content(code: str) -> Array:
    content = _picture(code)[content_mask()]
    return np.asarray((content - content.mean()) / content.std())
