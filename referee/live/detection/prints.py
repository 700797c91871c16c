"""The print that a fold left near a dot's landing, found in the difference from the sheet before the fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.live.detection.changes import Spot
from referee.live.tracking.paper import InkMap, density_of
from referee.photo.sheetmap import project
from referee.vision.ink.density import hue

REACH_MM = 24.0
LEAST_NOISE = 0.003  # in density; compression flattens bare paper, and hides the real noise
SLIP_MM, GAIN_SLIP = 0.12, 0.05  # known ink cancels no better than this shift and this share
SUREST_NOISES = 7.5  # beyond this, a print is surely ink, and only its place says whether it is this dot's
AGAINST_ODDS = 6.0
REPRINT_MM, REPRINT_ODDS = 2.2, 4.0  # wet dots print again at later folds, beside their marks
FURTHEST_MM = 5.0
PROOF_ODDS = 8.0  # a print so likely shows that the sheet was folded, though nobody saw it


@dataclass(frozen=True, eq=False)
class Print:
    """Faint or bold, the likeliest new blot near a landing."""

    centre_mm: Points
    odds: float  # that it is the dot's mark
    whole: bool = True  # or a line hides some of it, and its middle is less sure

    @property
    def proves_a_fold(self) -> bool:
        return self.odds > PROOF_ODDS


def find_print(
    before: InkMap, now: InkMap, dot: Spot, landing_mm: Points, spread_mm: float, marks_mm: Points, dots: Sequence[Spot]
) -> Print | None:
    """The dot's print, if one is likelier than not. `marks_mm` are the earlier marks, and `dots` are no prints."""
    scale, (x, y) = now.px_per_mm, now.to_px(landing_mm).round().astype(int).tolist()
    reach = round(REACH_MM * scale)
    left, top = max(x - reach, 0), max(y - reach, 0)
    window = np.s_[top : max(y + reach, 0), left : max(x + reach, 0)]
    shown = np.minimum(now.shown[window], before.shown[window])
    if shown.sum() < 100:
        return None
    colour = (hue(dot.ink) + 0.3).astype(np.float32)  # a webcam keeps little of a faint mark's colour
    colour /= colour.sum()
    blur_px, apart_px = max(0.45, 0.4 * dot.radius_mm) * scale, (dot.radius_mm + 1.0) * scale
    earlier, later = (cv2.GaussianBlur(density_of(f.dark[window]) @ colour, (0, 0), blur_px) for f in (before, now))
    added = later - earlier
    heights = _heights(added, apart_px)
    usual = max(1.48 * float(np.median(np.abs(heights.mean(0)[shown > 0]))), LEAST_NOISE)
    slope = cv2.magnitude(*(cv2.Sobel(earlier, -1, *way, scale=scale / 8) for way in ((1, 0), (0, 1))))
    noise = np.hypot(usual, SLIP_MM * cv2.blur(slope, (3, 3)) + GAIN_SLIP * earlier)
    height = heights.min(0)  # a ghost of a line, or a scribble, is no higher than its own ridge
    tops = (
        (height >= cv2.dilate(height, np.ones((5, 5)))) & (height > 3 * noise) & (cv2.erode(shown, np.ones((7, 7))) > 0)
    )
    rows, columns = np.nonzero(tops)
    if not len(rows):
        return None
    places = project(now.to_mm, np.c_[columns + left, rows + top])
    odds = np.minimum(height / noise, SUREST_NOISES)[tops] ** 2 / 2 - AGAINST_ODDS
    odds += 2 * np.log(np.minimum(height[tops] / max(float(dot.ink @ colour), 0.05), 0.5))
    odds -= 6 * np.log1p(((places - landing_mm) ** 2).sum(1) / (2 * spread_mm) ** 2)
    beside_a_mark = np.linalg.norm(places[:, None] - marks_mm, axis=2).min(1, initial=np.inf) < REPRINT_MM
    odds -= REPRINT_ODDS * beside_a_mark * (1 + np.linalg.norm(places - landing_mm, axis=1) / spread_mm)
    for other in dots:
        odds[np.linalg.norm(places - other.centre_mm, axis=1) < other.radius_mm + 0.5] = -np.inf
    best = int(odds.argmax())
    if odds[best] <= 0:
        return None
    middle = _middle(added, int(rows[best]), int(columns[best]), float(height[tops][best]), apart_px)
    return Print(project(now.to_mm, np.add(middle, (left, top))), float(odds[best]))


def bold_print(
    spots: Sequence[Spot], dot: Spot, before: InkMap, now: InkMap, landing_mm: Points, spread_mm: float
) -> Print | None:
    """A paler new spot at the landing. It is what sticks out of a print on a line, where a difference is unsure."""
    for spot in sorted(spots, key=lambda spot: spot.apart_mm(landing_mm)):
        added = (now.ink_at(spot.centre_mm[None]) - before.ink_at(spot.centre_mm[None])).sum()
        is_near = is_at_landing(spot, dot, landing_mm, spread_mm)
        if is_near and 0.5 * spot.ink.sum() < added < dot.ink.sum() and not spot.attached:
            return Print(spot.centre_mm, PROOF_ODDS + 1, whole=False)
    return None


def is_at_landing(spot: Spot, dot: Spot, landing_mm: Points, spread_mm: float) -> bool:
    """Whether a spot lies where a fold could have printed this dot."""
    return spot.apart_mm(landing_mm) < min(2 * spread_mm + dot.radius_mm, FURTHEST_MM)


def _heights(picture: Array, apart_px: float) -> Array:
    """How far each pixel stands above the two at this distance on either side, in each of four directions."""
    turns = np.arange(8) * np.pi / 4
    moves = (np.array([[1, 0, apart_px * np.cos(turn)], [0, 1, apart_px * np.sin(turn)]]) for turn in turns)
    around = np.array([cv2.warpAffine(picture, m, picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE) for m in moves])
    return np.asarray(picture - (around[:4] + around[4:]) / 2)


def _middle(added: Array, row: int, column: int, height: float, apart_px: float) -> Points:
    """The centre of the part of a peak that is above half its height."""
    rows, columns = np.mgrid[: added.shape[0], : added.shape[1]]
    above = np.clip(added - (added[row, column] - height / 2), 0, height / 3)
    weights = above * (np.hypot(rows - row, columns - column) < apart_px)
    return np.array([np.average(each, weights=weights) for each in (columns, rows)])
