"""Which new spots are dots, whose they are, and which of them have been fired."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import PLAYERS, Blot, Player, opponent
from referee.live.detection.changes import DARKER, MOST_GAIN, Changes, Spot
from referee.live.detection.marks import ShotMeasurer
from referee.live.detection.prints import REPRINT_MM, Print, bold_print, find_print, is_at_landing
from referee.live.tracking.paper import ASTRAY_MM, BOLD, STILL_INKED, InkMap
from referee.vision.ink.density import hue_gap
from referee.vision.ink.pens import PALER, TWO_PENS
from referee.vision.shots.candidates import ON_FOLD_MM
from referee.vision.tracing import point

SAME_DOT_MM = 2.0  # from one keyframe to the next
INKED_OVER_MM = 1.0  # new ink so near to a blot's middle only makes that blot plainer
NARROWEST_MM = 0.6  # a narrower spot is dirt
PLAIN = 0.5  # the patch network's belief in a dot
AS_BOLD = 0.35  # of a player's usual ink; a paler spot with no mark is a smudge
RING_MM, RINGED = 7.5, 0.7  # new ink so near to a blot, on so many sides of it, is a ring
CROSS_MM, NOTE_MM = 3.0, 8.0  # from a fired dot, to the arm of a cross on it and to a number beside it
OUTSIDE_MM = 3.0  # beyond a board's frame lie names and notes


@dataclass(frozen=True, eq=False)
class Dot:
    """A dot that has not been ruled on."""

    spot: Spot
    blot: Blot
    half: Player
    pen: Player | None  # whose pen it is in, where the two differ
    found: Print | None
    landing_shown: bool
    doubtful: bool  # it counts only if a fold is seen and nothing else was fired

    @property
    def is_marked(self) -> bool:
        """Whether its print proves that it has been fired."""
        return self.found is not None and self.found.proves_a_fold


def find_dots(
    changes: Changes,
    measurer: ShotMeasurer,
    known: InkMap,
    before: InkMap,
    now: InkMap,
    *,
    turn: Player | None,
    waited: Callable[[Spot], bool],
) -> list[Dot]:
    """The dots among the new spots. Of two that mirror each other, the one that was there first, or the bolder."""
    reading, fold = measurer.reading, measurer.fold
    area = (
        shapely.Polygon(reading.area_mm).buffer(OUTSIDE_MM) if reading.area_mm else shapely.box(0, 0, *reading.size_mm)
    )
    marks_mm = np.reshape([shot.mark.centre_mm for shot in reading.shots], (-1, 2))
    dots_mm = np.reshape([shot.dot.centre_mm for shot in reading.shots], (-1, 2))
    fired_inks = known.ink_at(dots_mm)
    pens = _pens(measurer, known, fired_inks)
    strays = [s for s in changes.spots if not waited(s) and _whose_pen(s.ink, pens) != fold.half(point(s.centre_mm))]
    spots = [*changes.spots, *(spot for spot in changes.explained if _has_printed(spot, strays, measurer))]
    dots: list[Dot] = []
    for spot in sorted(spots, key=lambda spot: (not waited(spot), -float(spot.ink.sum()))):
        centre = point(spot.centre_mm)
        if any(_is_print_of(dot, spot) for dot in dots) or _is_ring(spot, np.r_[dots_mm, marks_mm], known, now):
            continue
        if abs(fold.offset_mm(centre)) < ON_FOLD_MM or not shapely.contains_xy(area, *centre):
            continue
        if 2 * spot.radius_mm < NARROWEST_MM or _is_reprint(spot, marks_mm, fired_inks):
            continue
        if not waited(spot) and _is_displaced(spot, measurer.blots_mm, known, now):
            continue
        half, pen = fold.half(centre), _whose_pen(spot.ink, pens)
        if pen == opponent(half) and not spot.is_round and any(spot.apart_mm(each) < RING_MM for each in marks_mm):
            continue  # the shooter has ringed or ticked a mark
        blot, chance = measurer.dot(spot)
        landing, spread_mm = measurer.landing(np.array(blot.centre_mm))
        others = [spot, *(dot.spot for dot in dots), *filter(waited, spots)]
        found = find_print(before, now, spot, landing, spread_mm, marks_mm, others)
        if found is None or not found.proves_a_fold:
            found = (
                bold_print([each for each in spots if each not in others], spot, before, now, landing, spread_mm)
                or found
            )
        from_dot_mm = min(map(spot.apart_mm, dots_mm), default=np.inf)
        if is_crossed_out := from_dot_mm < (INKED_OVER_MM if spot.is_round else CROSS_MM):
            found = None  # a cross prints too
        inked_over = is_crossed_out or any(_is_on(blot, other) for other in measurer.blots)
        own = [ink.sum() for shot, ink in zip(reading.shots, fired_inks, strict=True) if shot.by == (pen or half)]
        bold = spot.ink.sum() > AS_BOLD * (np.median(own) if own else pens[pen or half].sum())
        # Whoever has just fired may write a number or a tick beside their dot, or strike it out.
        is_note = opponent(half) == turn and from_dot_mm < NOTE_MM
        plain = bold and chance > PLAIN and not (is_note or spot.attached)  # a stroke's end can look just like a dot
        marked = found is not None and found.proves_a_fold and (bold or not spot.attached)
        if plain or marked or (bold and (chance > PLAIN or not spot.attached)):
            shown = now.shows(landing) or not before.shows(landing)
            dots.append(Dot(spot, blot, half, pen, found, shown, not marked and (inked_over or not plain)))
    return [replace(dot, doubtful=True) if _is_beside_a_shot(dot, dots) else dot for dot in dots]


def _has_printed(spot: Spot, strays: Sequence[Spot], measurer: ShotMeasurer) -> bool:
    """Whether a paler new spot of its colour lies at its landing. Then it is a dot, however old it looks."""
    landing, spread_mm = measurer.landing(spot.centre_mm)
    paler = (each for each in strays if each.ink.sum() < spot.ink.sum())
    alike = (each for each in paler if hue_gap(each.ink, spot.ink) < TWO_PENS)
    return any(is_at_landing(each, spot, landing, spread_mm) for each in alike)


def _is_on(blot: Blot, earlier: Blot) -> bool:
    middle = shapely.Point(blot.centre_mm)
    return math.dist(blot.centre_mm, earlier.centre_mm) < INKED_OVER_MM or middle.within(
        shapely.Polygon(earlier.edge_mm)
    )


def _is_beside_a_shot(dot: Dot, dots: Sequence[Dot]) -> bool:
    """Whether it may be a number that was written beside a new shot before that was seen."""
    fired = (other.spot.centre_mm for other in dots if other.is_marked)
    return not (dot.is_marked or dot.spot.is_round) and any(dot.spot.apart_mm(each) < NOTE_MM for each in fired)


def shooter(dot: Dot, turn: Player | None) -> Player:
    """A dot is the half's, unless it is in the pen of the other player and it is their turn."""
    return opponent(dot.half) if dot.pen == opponent(dot.half) == turn else dot.half


def _is_print_of(dot: Dot, spot: Spot) -> bool:
    """A line may cut a wide print in two."""
    reach_mm = SAME_DOT_MM + dot.spot.radius_mm * (spot.ink.sum() < dot.spot.ink.sum())
    return dot.found is not None and spot.apart_mm(dot.found.centre_mm) < reach_mm


def _is_ring(spot: Spot, blots_mm: Points, known: InkMap, now: InkMap) -> bool:
    """Whether it is all or part of a ring that has been drawn round an earlier blot."""
    turns, radii = np.linspace(0, 2 * np.pi, 16, endpoint=False), np.arange(0, RING_MM, 0.3)
    rays = np.c_[np.cos(turns), np.sin(turns)][:, None] * radii[:, None]
    for centre in blots_mm[np.linalg.norm(blots_mm - spot.centre_mm, axis=1) < RING_MM]:
        later, earlier = (flat.sample(flat.bold, centre + rays).reshape(16, -1) for flat in (now, known))
        added = later - DARKER * earlier > BOLD
        if added.any(1).mean() > RINGED and not added[0, 0]:
            return True
    return False


def _is_reprint(spot: Spot, marks_mm: Points, fired_inks: Array) -> bool:
    near = np.linalg.norm(marks_mm - spot.centre_mm, axis=1) < REPRINT_MM
    alike = hue_gap(fired_inks, spot.ink) < TWO_PENS
    paler = spot.ink.sum() < np.where(alike, PALER, AS_BOLD) * fired_inks.sum(1)
    return bool((near & paler).any())


def _is_displaced(spot: Spot, blots_mm: Points, known: InkMap, now: InkMap) -> bool:
    """Whether it is an earlier blot, laid a little amiss: far from any shape, nothing holds the pose to the ink."""
    near = blots_mm[np.linalg.norm(blots_mm - spot.centre_mm, axis=1) < 2 * ASTRAY_MM]
    near = near[now.sample(now.shown, near) > 0]
    then, later = known.ink_at(near).sum(1), now.ink_at(near).sum(1)
    return bool(((later < STILL_INKED * then) & (spot.ink.sum() < MOST_GAIN * then)).any())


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
