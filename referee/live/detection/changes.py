"""The bold ink that is new on a sheet: spots, which the sheet network takes for dots, and strokes."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.live.detection.window import REACH_MM, Window
from referee.live.tracking.paper import BOLD, InkMap
from referee.photo.sheetmap import project
from referee.vision.shots.blots import AROUND, inks_at

DARKER = 1.15  # a known line may look so much darker in another light or focus
CRISP, SPREAD_MM = 0.88, 0.8
STROKE_MM, BLOT_MM = 8.0, 14.0  # across the box round a piece: a longer one is a stroke, unless it is solid
SOLID = 0.5  # of that box
BRIDGE_MM = 1.7  # half the width of the thickest line that a stroke may cross
RIM_MM = 2.0  # a line that comes so near to the edge is the table, or a pen that reaches in
MOST_WINDOWS = 24  # more than a few turns can fill
LEAST_CHANCE, HIDDEN = 0.05, 0.03  # the second is the chance of a dot that other ink hides from the network
APART = 0.7  # of the distance at which two dots touch; nearer peaks are of one


@dataclass(frozen=True, eq=False)
class Spot:
    """New ink that may be a dot."""

    centre_mm: Points
    radius_mm: float
    ink: Array  # the density that was added, in each colour
    chance: float  # that it is a new dot, by its looks alone
    attached: bool = False  # whether a stroke that was made in play runs into it, or its place was never seen bare

    def apart_mm(self, point_mm: Points | tuple[float, float]) -> float:
        """The distance to a point."""
        return float(np.hypot(*(self.centre_mm - point_mm)))


@dataclass(frozen=True, eq=False)
class Changes:
    """What one picture has and an earlier one had not."""

    spots: list[Spot]  # the likeliest first
    ink: Image  # 1 on all of it
    strokes: Image  # and on those
    revealed: Image  # 1 round ink in places that a shadow or a hand had hidden from the first
    at_hand: Image  # 1 round ink that runs under a hand, and may be a pen's tip or part of a dot


def changes_since(known: InkMap, now: InkMap, drawn: Image, sharpness: float) -> Changes:
    """The new ink, with room for a third of a millimetre's error in laying one picture on the other.

    `drawn` is 1 round the strokes that were made in play, whose ends a hand may have hidden until now.
    """
    old = cv2.dilate(known.bold, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    if sharpness < CRISP:  # old ink has spread, and where it is dense it fills the gaps
        old = cv2.max(old, cv2.GaussianBlur(old, (0, 0), SPREAD_MM * now.px_per_mm))
    excess = now.bold - DARKER * old
    new = (excess > BOLD).view(np.uint8)
    if not new.any():
        return Changes([], new, new, new, new)
    labels, is_long, is_within = _pieces(new, known)
    hidden = cv2.morphologyEx(known.shown & (1 - now.shown), cv2.MORPH_OPEN, np.ones((7, 7)))
    at_hand = np.zeros_like(new)
    if hidden.any():
        at_hand = new & np.isin(labels, labels[cv2.dilate(hidden, np.ones((5, 5))) > 0])
        new, at_hand = new - at_hand, cv2.dilate(at_hand, np.ones((7, 7), np.uint8))
    unseen, strokes = 1 - cv2.erode(known.shown, np.ones((5, 5))), new & is_long[labels]
    spots, clear = list[Spot](), now.hiding(at_hand)
    for spot in sorted(_spots(excess * new, known, now, strokes | drawn | unseen), key=lambda spot: -spot.chance):
        is_apart = all(spot.apart_mm(each.centre_mm) > APART * (each.radius_mm + spot.radius_mm) for each in spots)
        if is_apart and clear.shows(spot.centre_mm):
            spots.append(spot)
    revealed = cv2.dilate(new & unseen, np.ones((7, 7), np.uint8))
    return Changes(spots, new, strokes & is_within[labels] & (1 - revealed), revealed, at_hand)


def _spots(excess: Image, known: InkMap, now: InkMap, lines: Image) -> Iterator[Spot]:
    """Read a window round the boldest new ink that none has covered yet. A dot must look like one in both its views."""
    reach = round((REACH_MM - 1) * now.px_per_mm)
    for _ in range(MOST_WINDOWS):
        _, boldest, _, (x, y) = cv2.minMaxLoc(excess)
        if boldest <= 0:
            return
        excess[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach] = 0
        if not (window := Window.at(project(now.to_mm, (x, y)), known, now)).has_new_ink:
            continue
        for blots in map(window.blots, (window.new, window.whole)):
            near = blots.centres_mm[:, None] + blots.widths_mm[:, None, None] / 6 * np.r_[[[0, 0]], AROUND]
            new, whole = (maps.sample(maps.dots, near).max(1, initial=0) for maps in (window.new, window.whole))
            chances = np.sqrt(new * np.maximum(whole, HIDDEN))
            inks, _ = inks_at(window.new, blots.centres_mm, blots.widths_mm)
            for row in np.flatnonzero(chances > LEAST_CHANCE):
                centre = blots.centres_mm[row]
                attached = bool(now.sample(lines, centre[None])[0])
                yield Spot(centre, float(blots.widths_mm[row]) / 2, inks[row], float(chances[row]), attached)


def _pieces(new: Image, known: InkMap) -> tuple[Image, Array, Array]:
    """The label of each piece of new ink, whether it is long, and whether it keeps off the sheet's edge."""
    # A stroke is cut where it crosses a known line, so its parts are joined before it is measured.
    bridge = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(BRIDGE_MM * known.px_per_mm) + 1,) * 2)
    crossings = cv2.bitwise_and(cv2.dilate(new, bridge), (known.bold > BOLD).view(np.uint8))
    count, labels = cv2.connectedComponents(cv2.max(cv2.dilate(new, np.ones((3, 3))), crossings))
    places, starts, ends = np.argwhere(new), np.tile(new.shape, (count, 1)), np.zeros((count, 2), int)
    own = labels[new > 0].astype(int)
    np.minimum.at(starts, own, places)
    np.maximum.at(ends, own, places + 1)
    sizes, rims = np.maximum(ends - starts, 1), np.minimum(starts, new.shape - ends).min(1)
    across_mm = np.hypot(*sizes.T) / known.px_per_mm
    is_solid = (np.bincount(own, minlength=count) > SOLID * sizes.max(1) ** 2) & (across_mm < BLOT_MM)
    return labels, (across_mm > STROKE_MM) & ~is_solid, rims > RIM_MM * known.px_per_mm
