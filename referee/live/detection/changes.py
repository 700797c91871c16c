"""The bold ink that is new on a sheet, parted into spots, which may be dots or marks, and strokes, which are not."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Array, Image, Points
from referee.live.tracking.paper import BOLD, STILL_INKED, InkMap
from referee.photo.sheetmap import project

DARKER = 1.15  # a known line may look so much darker in another light or focus
CRISP, SPREAD_MM = 0.88, 0.8
EDGE_SHARE = 0.42  # of a spot's peak; the arms of a cross are darker than this, as a share of its middle
LONGEST_MM, MOST_DRAWN_OUT = 10.0, 2.7
ROUND = 1.2  # its length, over the width of a disc of its area
STROKE_MM, BLOT_MM = 8.0, 14.0  # across the box round a piece: a longer one is a stroke, unless it is solid
SOLID = 0.5  # of that box
BRIDGE_MM = 1.7  # half the width of the thickest line that a stroke may cross
SLIP_MM, MOST_GAIN, ALIKE = 3.0, 2.2, 0.85  # old ink may be so far out, so much darker, and must correlate so well
LOST_SHARE = 0.5  # of a spot's ink; if so much known ink has left the places round it, that is what it is
RIM_MM = 2.0  # a line that comes so near to the edge is the table, or a pen that reaches in
MOST_SPOTS = 40  # more than a few turns can make


@dataclass(frozen=True, eq=False)
class Spot:
    """A small patch of new ink."""

    centre_mm: Points
    radius_mm: float
    ink: Array  # the density that was added, in each colour
    attached: bool  # whether a stroke that was made in play runs into it, or its place was never seen bare
    is_round: bool

    def apart_mm(self, point_mm: Points | tuple[float, float]) -> float:
        """The distance to a point."""
        return float(np.hypot(*(self.centre_mm - point_mm)))


@dataclass(frozen=True, eq=False)
class Changes:
    """What one picture has and an earlier one had not."""

    spots: list[Spot]  # the boldest first
    explained: list[Spot]  # those that known ink may account for
    strokes: Image  # 1 on them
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
        return Changes([], [], new, new, new)
    labels, is_long, is_within = _pieces(new, known)
    hidden = cv2.morphologyEx(known.shown & (1 - now.shown), cv2.MORPH_OPEN, np.ones((7, 7)))
    at_hand = np.zeros_like(new)
    if hidden.any():
        at_hand = new & np.isin(labels, labels[cv2.dilate(hidden, np.ones((5, 5))) > 0])
        new, at_hand = new - at_hand, cv2.dilate(at_hand, np.ones((7, 7), np.uint8))
    unseen = 1 - cv2.erode(known.shown, np.ones((5, 5)))
    strokes = new & is_long[labels]
    rows, columns = np.nonzero(new & (excess >= cv2.dilate(excess, np.ones((5, 5)))))
    spots: list[Spot] = []
    claimed, lines = np.zeros_like(new), strokes | drawn | unseen
    for index in np.argsort(-excess[rows, columns], kind="stable")[: 20 * MOST_SPOTS]:
        row, column = int(rows[index]), int(columns[index])
        if len(spots) < MOST_SPOTS and (spot := _spot_at(excess, claimed, row, column, known, now, lines)):
            spots.append(spot)
    explained = [spot for spot in spots if _is_old(spot, known, now) or _has_slipped(spot, known, now)]
    spots = [spot for spot in spots if spot not in explained]
    revealed = cv2.dilate(new & unseen, np.ones((7, 7), np.uint8))
    return Changes(spots, explained, strokes & is_within[labels] & (1 - revealed), revealed, at_hand)


def _is_old(spot: Spot, known: InkMap, now: InkMap) -> bool:
    """Whether known ink explains it, once that is shifted a little and darkened, as another light or bend may do."""
    reach, slip = (round(mm * now.px_per_mm) for mm in (spot.radius_mm + 2.5, SLIP_MM))
    centre = tuple(now.to_px(spot.centre_mm).round().tolist())
    patch = cv2.getRectSubPix(now.bold, (2 * reach + 1,) * 2, centre)
    around = cv2.getRectSubPix(known.bold, (2 * (reach + slip) + 1,) * 2, centre)
    _, likeness, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED))
    old = around[top : top + len(patch), left : left + len(patch)]
    gain = min(float(np.sqrt((patch**2).sum() / max((old**2).sum(), 1e-6))), MOST_GAIN)
    rest = (patch - gain * cv2.dilate(old, np.ones((2, 2))))[reach - 1 : reach + 2, reach - 1 : reach + 2]
    # A new dot beside an old one looks just like it, but then the old one has not left its place.
    was = tuple(np.add(centre, (left - slip, top - slip)).tolist())
    then, there = (cv2.getRectSubPix(flat.bold, (3, 3), was).mean() for flat in (known, now))
    has_moved = max(abs(left - slip), abs(top - slip)) <= 1 or there < STILL_INKED * gain * then
    return bool(likeness > ALIKE and rest.max() < BOLD and has_moved)


def _has_slipped(spot: Spot, known: InkMap, now: InkMap) -> bool:
    """Whether ink as dark has gone from the places round it. Hatching and writing slip so, with no one shift."""
    own, reach = (round(mm * now.px_per_mm) for mm in (spot.radius_mm, spot.radius_mm + SLIP_MM + 1))
    centre, within = tuple(now.to_px(spot.centre_mm).round().tolist()), np.s_[reach - own : reach + own + 1]
    then, later, shown = (
        cv2.getRectSubPix(each, (2 * reach + 1,) * 2, centre) for each in (known.bold, now.bold, now.shown)
    )
    gained, lost = (
        np.maximum(one - DARKER * cv2.dilate(other, np.ones((2, 2))), 0)
        for one, other in ((later, then), (then, later))
    )
    is_as_dark = later[within, within].max() < DARKER**2 * then.max()
    return bool(is_as_dark and (lost * shown).sum() > LOST_SHARE * gained[within, within].sum())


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


def _spot_at(
    excess: Image, claimed: Image, row: int, column: int, known: InkMap, now: InkMap, strokes: Image
) -> Spot | None:
    """The spot round a peak, if the ink there is compact and belongs to no higher peak."""
    if claimed[row, column]:
        return None
    reach = round(LONGEST_MM * now.px_per_mm)
    top, left = max(row - reach, 0), max(column - reach, 0)
    window = np.s_[top : row + reach + 1, left : column + reach + 1]
    labels = cv2.connectedComponents((excess[window] > EDGE_SHARE * excess[row, column]).view(np.uint8))[1]
    region = labels == labels[row - top, column - left]
    shared = bool(claimed[window][region].any())
    claimed[window] |= region
    places, weights = np.argwhere(region)[:, ::-1] + (left, top), excess[window][region]
    if shared or len(places) < 4 or not cv2.erode(now.shown[window], np.ones((3, 3)))[region].all():
        return None
    narrow, long = 4 * np.sqrt(np.linalg.eigvalsh(np.cov(places.T)) + 1 / 12) / now.px_per_mm
    if long > LONGEST_MM or long > MOST_DRAWN_OUT * narrow:
        return None
    centre = project(now.to_mm, weights @ places / weights.sum())
    core = project(now.to_mm, places[weights >= 0.8 * weights.max()])
    ink = np.maximum(now.ink_at(core) - known.ink_at(core), 0).mean(0)
    radius_mm = float(np.sqrt(len(places) / np.pi) / now.px_per_mm)
    return Spot(centre, radius_mm, ink, bool(strokes[row, column]), bool(long < ROUND * 2 * radius_mm))
