"""The framing guide: whether the sheet is whole, near, sharp and lit well enough, and the one thing to do if not."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.game.board import Ring
from referee.live.tracking.stillness import Sample
from referee.photo.reading import Reading
from referee.vision import refusal
from referee.vision.quality import LEAST_PX_PER_MM
from referee.vision.sheet.framing import box_corners

DIMMEST, BRIGHTEST = 75, 254  # the paper's level, of 255: noise hides faint marks below it, and burning out above
DARK = 35  # and below this no ink shows at all
RIM_MM = 8.0  # of the sheet may be out of the picture

# A photo's doubts tell people to take it again.
ADVICE = {
    "too-far": "The sheet is small in the picture, so faint marks may be lost. Move the camera closer.",
    "blurred": "The picture is blurred. Steady the camera, and move it back until it can focus.",
    "glare": "Glare hides some of the paper. Move the lamp or the camera.",
    "covered": "Something covers a part of the sheet. Take it away.",
    "edges-unseen": "The sheet's edges do not show, so millimetres are estimated. Show all four corners.",
    "out-of-frame": "Some of the paper is out of the picture. Show all four corners.",
}
NO_SHEET = "Point the camera at the whole sheet, from above, and hold it still."
NO_GAME = "Draw the fold line, and the same shapes on both halves. Then lay the sheet open."
NOT_OPEN = "Lay the sheet open, with all of it in the picture."
TOO_DARK = "It is too dark. Turn on a light."
TOO_BRIGHT = "The paper is so bright that faint marks vanish. Move the lamp further away."


@dataclass(frozen=True)
class Guide:
    """A check is None until it can be told."""

    whole: bool | None = None
    near: bool | None = None
    sharp: bool | None = None
    lit: bool | None = None
    advice: str | None = NO_SHEET
    corners_px: Ring | None = None


def guide_for(sample: Sample, reading: Reading, *, sharp: bool = True, in_play: bool = False) -> Guide:
    """From a frame, and a reading in that frame's pixels. `sharp` is False where the lines have grown paler."""
    level = _paper_level(sample, reading)
    lit = DIMMEST <= level <= BRIGHTEST
    light_advice = None if lit else TOO_DARK if level < DIMMEST else TOO_BRIGHT
    if reading.corners_px is None and reading.why_no_game:
        return Guide(whole=False, lit=lit, advice=light_advice or NO_SHEET)
    inner = box_corners(RIM_MM, RIM_MM, *np.subtract(reading.size_mm, RIM_MM))
    inner_px, codes = reading.sheet_map.to_px(inner), {doubt.code for doubt in reading.doubts}
    whole = reading.corners_px is not None and bool(((inner_px > -1) & (inner_px < sample.photo.size_px)).all())
    near = reading.sheet_map.px_per_mm(inner.mean(0)) >= LEAST_PX_PER_MM and "too-far" not in codes
    sharp = sharp and "blurred" not in codes and reading.why_no_game != refusal.BLURRED
    faults = (
        light_advice,
        NOT_OPEN if in_play and reading.why_no_game and not reading.shapes else None,
        None if whole else ADVICE["out-of-frame"],
        None if near else ADVICE["too-far"],
        None if sharp else ADVICE["blurred"],
        reading.why_no_game and (NOT_OPEN if in_play else NO_GAME),
    )
    told_sharp = sharp if reading.shapes and near else None
    return Guide(whole, near, told_sharp, lit, next(filter(None, faults), None), reading.corners_px)


def _paper_level(sample: Sample, reading: Reading) -> float:
    """The table may be brighter than a sheet in shade."""
    if reading.corners_px is None:
        return sample.level
    corners = np.clip(np.divide(reading.corners_px, 2 ** (sample.halvings + 1)), -9999, 9999).astype(np.int32)
    paper = sample.tiny[cv2.fillConvexPoly(np.zeros_like(sample.tiny), corners, 1) > 0]
    return float(np.median(paper)) if paper.size else sample.level
