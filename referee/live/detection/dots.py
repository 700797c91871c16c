"""Which new spots are dots, whose they are, and which of them have been fired."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import PLAYERS, Blot, Player, opponent
from referee.live.detection.changes import Spot
from referee.live.detection.marks import ShotMeasurer
from referee.live.detection.prints import Print, find_print
from referee.live.tracking.paper import ASTRAY_MM, STILL_INKED, InkMap
from referee.live.tracking.sheet import TrackedSheet
from referee.vision.ink.density import hue_gap
from referee.vision.ink.pens import TWO_PENS
from referee.vision.sheet.framing import box_corners
from referee.vision.shots.candidates import ON_FOLD_MM
from referee.vision.tracing import point

SAME_DOT_MM = 2.0  # from one keyframe to the next
INKED_OVER_MM = 1.2  # new ink so near to a blot's middle only makes that blot plainer, or crosses it out
PLAIN = 0.5  # the chance of a dot that needs no mark or fold to vouch for it
AS_BOLD = 0.6  # of a player's usual ink; a paler blot of theirs on the other half is the mark of a dot that was lost
NOTE_MM = 8.0  # from a fired dot to a number beside it
OUTSIDE_MM = 3.0  # beyond a board's frame lie names and notes


@dataclass(frozen=True, eq=False)
class Dot:
    """A dot that has not been ruled on."""

    spot: Spot
    half: Player
    pen: Player | None  # whose pen it is in, where the two differ
    found: Print | None
    landing_shown: bool
    doubtful: bool  # it counts only if a fold is seen and nothing else was fired

    @property
    def blot(self) -> Blot:
        return Blot.disc(point(self.spot.centre_mm), self.spot.radius_mm)

    @property
    def is_marked(self) -> bool:
        """Whether its print proves that it has been fired."""
        return self.found is not None and self.found.proves_a_fold


def find_dots(
    spots: list[Spot], measurer: ShotMeasurer, sheet: TrackedSheet, now: InkMap, turn: Player | None, waited: list[Spot]
) -> list[Dot]:
    """The dots among the new spots. Of two that mirror each other, the one that `waited`, or the bolder."""
    reading, fold, known, before = measurer.reading, measurer.fold, sheet.reference.flat, sheet.before
    area = shapely.Polygon(reading.area_mm or box_corners(0, 0, *reading.size_mm)).buffer(OUTSIDE_MM)
    dots_mm = np.reshape([shot.dot.centre_mm for shot in reading.shots], (-1, 2))
    pens = _pens(measurer, known, known.ink_at(dots_mm))
    dots: list[Dot] = []
    for spot in sorted(spots, key=lambda spot: (spot not in waited, -spot.chance * float(spot.ink.sum()))):
        centre = point(spot.centre_mm)
        if abs(fold.offset_mm(centre)) < ON_FOLD_MM or not shapely.contains_xy(area, *centre):
            continue
        is_print = any(dot.found and spot.apart_mm(dot.found.centre_mm) < dot.spot.radius_mm + 1 for dot in dots)
        if is_print or (spot not in waited and _is_displaced(spot, measurer.blots_mm, known, now)):
            continue
        landing, spread_mm = measurer.landing(spot.centre_mm)
        half, pen = fold.half(centre), _whose_pen(spot.ink, pens)
        replies = (s for s in spots if pen and s.chance > PLAIN and _whose_pen(s.ink, pens) == opponent(pen))
        others = [spot, *(dot.spot for dot in dots), *waited, *replies]
        from_dot_mm = min(map(spot.apart_mm, dots_mm), default=np.inf)
        found = find_print(before, now, spot, landing, spread_mm, others) if from_dot_mm > INKED_OVER_MM else None
        # Whoever has just fired may write a number or a tick beside their dot, and a stroke's end can look like one.
        is_note = spot.attached or (opponent(half) == turn and from_dot_mm < NOTE_MM)
        is_inked_over = min(map(spot.apart_mm, measurer.blots_mm), default=np.inf) < INKED_OVER_MM
        is_mark = pen == opponent(half) and spot.ink.sum() < AS_BOLD * pens[opponent(half)].sum()
        is_plain = spot.chance > PLAIN and not (is_note or is_inked_over or is_mark)
        is_sure = is_plain or bool(found and found.proves_a_fold)
        shown = now.shows(landing) or not before.shows(landing)
        dots.append(Dot(spot, half, pen, found, shown, not is_sure))
    return dots


def shooter(dot: Dot, turn: Player | None) -> Player:
    """A dot is the half's, unless it is in the pen of the other player and it is their turn."""
    return opponent(dot.half) if dot.pen == opponent(dot.half) == turn else dot.half


def _is_displaced(spot: Spot, blots_mm: Points, known: InkMap, now: InkMap) -> bool:
    """Whether it is an earlier blot, laid a little amiss: far from any shape, nothing holds the pose to the ink."""
    near = blots_mm[np.linalg.norm(blots_mm - spot.centre_mm, axis=1) < 2 * ASTRAY_MM]
    near = near[now.sample(now.shown, near) > 0]
    then, later = known.ink_at(near).sum(1), now.ink_at(near).sum(1)
    return bool(((later < STILL_INKED * then) & (STILL_INKED * spot.ink.sum() < then)).any())


def _pens(measurer: ShotMeasurer, known: InkMap, fired_inks: Array) -> dict[Player, Array]:
    """The ink of each player's dots, or of their shapes until they have fired."""
    pens = {}
    for player in PLAYERS:
        inks = fired_inks[[shot.by == player for shot in measurer.reading.shots]]
        if not len(inks):
            lines = [shape.outline_mm for shape in measurer.reading.shapes if shape.owner == player]
            inks = known.ink_at(np.concatenate(lines))
        pens[player] = np.median(inks, axis=0)
    return pens


def _whose_pen(ink: Array, pens: dict[Player, Array]) -> Player | None:
    apart = {player: float(hue_gap(ink, pen)) for player, pen in pens.items()}
    nearer, gap = min(apart, key=apart.__getitem__), float(hue_gap(pens["A"], pens["B"]))
    return nearer if gap > TWO_PENS / 2 and apart[nearer] < 0.5 * apart[opponent(nearer)] else None


def is_same_dot(first: Blot, second: Blot) -> bool:
    """Whether two keyframes saw one dot."""
    return math.dist(first.centre_mm, second.centre_mm) < SAME_DOT_MM
