"""Sightings weighed against the rest of the sheet: a dot is like the other dots, and lies where dots may."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
import shapely

from referee.game.board import Fold
from referee.vision import nets
from referee.vision.ink import density, hue
from referee.vision.shots import Sighting
from referee.vision.tracing import point

SAME_MM = 0.9  # two dots nearer than this are one
MAYBE = 0.12  # below this chance a shot is forgotten
PLAIN_BLOT, PLAIN_ODDS = 0.85, -1.9  # a blot that the survey believes so well is never quite forgotten
SAME_BLOT_MM = 0.6
SURE_ODDS, BEYOND_DOUBT = 4.0, 12.0
BORROWED_ODDS = 5.0  # against a sighting that shares a blot with a likelier one
TURN_ODDS = 3.0  # for counts that alternate turns can give; no more, since many people grant extra shots
USUAL_MISFIRES = 0.1  # the share of dots without a mark that the lens was trained on
ATTACHED_ODDS = 3.5  # against a dot with no mark that other ink runs into: pens leave knots, and letters have blobs
NARROWEST_MM, WIDEST_MM = 0.6, 5.0  # a narrower spot is dirt; a wider one is a punched hole
GHOST_SHARES = (0.05, 0.45)  # of a line's ink, that its ghost has
GHOST_ODDS = 7.5
HOLES_MM = 20  # holes are punched this near to the edge
ON_FOLD_MM = 1.5  # the official board's centre ring, and the dashes of its fold, lie this near
RIM_MM = 2.0  # nobody aims so near the sheet's edge, where the table shows
UNLIKE_ODDS = 3.0  # against a dot, for each way in which it is unlike the sheet's sure ones


def _width_mm(sighting: Sighting) -> float:
    return sighting.dot.width_mm or sighting.mark.width_mm


def _has_a_dots_size(sighting: Sighting, area: shapely.Polygon) -> bool:
    """Dirt is too small, and a punched hole too large. A large dot is told by its mark, or by lying well inside."""
    if _width_mm(sighting) < NARROWEST_MM:
        return False
    if sighting.dot.solid_mm() < WIDEST_MM:
        return True
    inside = area.exterior.distance(shapely.Point(sighting.dot.centre_mm)) > HOLES_MM
    return sighting.seen_odds > 0 and (inside or sighting.is_paler_at_mark())


def _is_ghost_of_a_knot(sighting: Sighting) -> bool:
    """Whether the line through the dot printed across the fold, and as strongly as the supposed mark did."""
    line, ghost = (density(look.patch.even).sum(2) for look in (sighting.dot, sighting.mark))
    core, blot = sighting.mark.blot > 0.5, cv2.dilate((sighting.dot.blot > 0.2).view(np.uint8), np.ones((5, 5))) > 0
    if not core.any():
        return False
    beside = ~blot & (line > 0.5 * np.median(line[core]))
    if beside.sum() < 40:
        return False
    printed = np.median(ghost[beside] / (line[beside] + 1e-3))
    return bool(
        GHOST_SHARES[0] < printed < GHOST_SHARES[1] and np.median(ghost[core] / (line[core] + 1e-3)) < 1.8 * printed
    )


def _unlikeness(sighting: Sighting, models: list[Sighting]) -> float:
    """In how many ways a dot is unlike the sure dots of its player: paler, smaller, or of another colour."""
    own = [model for model in models if model.side == sighting.side]
    inks, ink = np.array([model.ink for model in own or models]), sighting.ink
    paler = np.log(np.median(inks.sum(1)) / max(ink.sum(), 1e-3)) / 0.5
    smaller = np.log(np.median([_width_mm(model) for model in own or models]) / _width_mm(sighting)) / 0.4
    other_colour = np.linalg.norm(hue(inks) - hue(ink), axis=1).min() / 0.15 * bool(own)
    return float(np.clip(np.array([paler, smaller, other_colour]) - 0.5, 0, 2).sum())


def _weigh(sightings: list[Sighting], area: shapely.Polygon, fold: Fold) -> Iterator[Sighting]:
    inner = area.buffer(-RIM_MM)
    sized = [sighting for sighting in sightings if _has_a_dots_size(sighting, area)]
    models = [s for s in sized if s.paired and min(s.real_odds, s.seen_odds) > SURE_ODDS]
    plain_misfires = sum(s.seen_odds < 0 and s.real_odds > SURE_ODDS and not s.attached for s in sized)
    # Where nearly every dot left its mark, a knot in a line or a letter is likelier than a dot that left none.
    misfire_odds = min(0, np.log((plain_misfires + 0.3) / (plain_misfires + len(models) + 2) / USUAL_MISFIRES))
    for sighting in sized:
        centre, odds = sighting.dot.centre_mm, sighting.real_odds
        unseen = sighting.seen_odds < 0 or not all(look.patch.in_view for look in sighting.looks)
        out_of_play = abs(fold.offset_mm(point(centre))) < ON_FOLD_MM or not shapely.contains_xy(inner, *centre)
        one_blot = np.hypot(*(centre - sighting.mark.centre_mm)) < 2 * ON_FOLD_MM  # it straddles the fold
        if one_blot or (out_of_play and (unseen or not sighting.paired)):
            continue
        if sighting.attached and not unseen and _is_ghost_of_a_knot(sighting):
            odds -= GHOST_ODDS
        if odds < BEYOND_DOUBT and len(models) > 1 and sighting.dot.patch.in_view:
            odds -= UNLIKE_ODDS * _unlikeness(sighting, models[:24])
        if unseen and not sighting.sure_dot:
            odds += misfire_odds * sighting.mark.patch.in_view - ATTACHED_ODDS * sighting.attached
        yield replace(sighting, real_odds=float(max(odds, PLAIN_ODDS if sighting.belief > PLAIN_BLOT else odds)))


def _distinct(sightings: list[Sighting]) -> list[Sighting]:
    """Drop second sightings of one shot: from a blot with two peaks, a ghost, or two lone blots that are a pair."""
    kept: list[Sighting] = []
    centres = np.empty((0, 2, 2))
    for sighting in sightings:
        own = np.array([look.centre_mm for look in sighting.looks])
        apart = np.linalg.norm(centres - own, axis=2)
        same_side = np.array([other.side == sighting.side for other in kept], bool)
        shared = (apart < SAME_BLOT_MM) & (not sighting.sure_dot)
        same_dot = apart[:, sighting.side] < max(SAME_MM, 0.3 * _width_mm(sighting))
        if (same_side & same_dot).any() or shared.all(1).any():
            continue
        kept.append(replace(sighting, real_odds=sighting.real_odds - BORROWED_ODDS * bool(shared.any())))
        centres = np.r_[centres, own[None]]
    return kept


def _even_turns(sightings: list[Sighting]) -> list[Sighting]:
    """Turns alternate. If one doubtful sighting is all that stands in the way of that, let it yield."""
    lead = sum(1 - 2 * s.side for s in sightings if s.real_odds > 0)
    ahead = int(lead < 0)
    menders = [s for s in sightings if (s.side == ahead) == (s.real_odds > 0) and abs(s.real_odds) < TURN_ODDS]
    if abs(lead) != 2 or not menders:
        return sightings
    weakest = min(menders, key=lambda s: abs(s.real_odds))
    mended = replace(weakest, real_odds=weakest.real_odds + (-TURN_ODDS if weakest.real_odds > 0 else TURN_ODDS))
    return [mended if s is weakest else s for s in sightings]


def screen(sightings: list[Sighting], area: shapely.Polygon, fold: Fold) -> list[Sighting]:
    """The sightings that may be shots, each once."""
    found = _weigh(
        [s for s in sightings if not s.added and (s.real_odds > -TURN_ODDS or s.belief > PLAIN_BLOT)], area, fold
    )
    added = [sighting for sighting in sightings if sighting.added]
    settled = _even_turns(_distinct(sorted(found, key=lambda s: -s.real_odds)))
    # People may add what was only a possible shot.
    settled = [
        s
        for s in settled
        if s.real_odds > 0 or all(np.hypot(*(s.dot.centre_mm - a.dot.centre_mm)) > 2 * SAME_MM for a in added)
    ] + added
    return [s for s in settled if nets.chance(s.real_odds) > MAYBE]
