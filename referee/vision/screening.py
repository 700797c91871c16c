"""Sightings weighed against the rest of the sheet: a dot is like the other dots, and lies where dots may."""

from dataclasses import replace

import numpy as np
import shapely

from referee.game.board import Fold
from referee.vision import nets
from referee.vision.ink import hue
from referee.vision.shots import Sighting
from referee.vision.tracing import point

SAME_MM = 0.9  # two dots nearer than this are one
MAYBE = 0.12  # below this chance a shot is forgotten
WIDTHS_MM = (0.7, 5.0)  # a narrower spot is dirt; a wider one is a punched hole
ON_FOLD_MM = 1.5  # the official board's centre ring, and the dashes of its fold, lie this near
RIM_MM = 2.0  # nobody aims so near the sheet's edge, where the table shows
UNLIKE_ODDS = 3.0  # against a lone dot, for each way in which it is unlike the sheet's sure ones


def _width_mm(sighting: Sighting) -> float:
    region = sighting.regions[sighting.side] or sighting.regions[1 - sighting.side]
    return 2 * float(np.sqrt(region.area / np.pi)) if region else 0.0


def _odds_against(sighting: Sighting, models: list[Sighting], area: shapely.Polygon, fold: Fold) -> float:
    centre, width = sighting.centre_mm(sighting.side), _width_mm(sighting)
    lone = not sighting.paired or sighting.seen_odds < 0
    if not WIDTHS_MM[0] < width < WIDTHS_MM[1]:
        return np.inf
    if lone and (abs(fold.offset_mm(point(centre))) < ON_FOLD_MM or not shapely.contains_xy(area, *centre)):
        return np.inf
    if not lone or len(models) < 2 or not sighting.looks[sighting.side].patch.in_view:
        return 0.0
    own = [model for model in models if model.side == sighting.side] or models
    inks, ink = np.array([model.ink() for model in own]), sighting.ink()
    paler = np.log(np.median(inks.sum(1)) / max(ink.sum(), 1e-3)) / 0.5
    smaller = np.log(np.median([_width_mm(model) for model in own]) / width) / 0.4
    other_colour = np.linalg.norm(hue(inks) - hue(ink), axis=1).min() / 0.15 * (own is not models)
    return float(UNLIKE_ODDS * np.clip(np.array([paler, smaller, other_colour]) - 0.5, 0, 2).sum())


def screen(sightings: list[Sighting], area: shapely.Polygon, fold: Fold) -> list[Sighting]:
    """The sightings that may be shots, each once."""
    models = [s for s in sightings if s.paired and min(s.real_odds, s.seen_odds) > 4 and _width_mm(s) < WIDTHS_MM[1]][
        :24
    ]
    inner = area.buffer(-RIM_MM)
    weighed = [
        replace(s, real_odds=s.real_odds - _odds_against(s, models, inner, fold))
        for s in sightings
        if not s.added and nets.chance(s.real_odds) > MAYBE
    ]
    likely = sorted((s for s in weighed if nets.chance(s.real_odds) > MAYBE), key=lambda s: -s.real_odds)
    found = sum(s.real_odds > 0 for s in likely)
    return _distinct(likely[:found] + [s for s in sightings if s.added] + likely[found:])


def _distinct(sightings: list[Sighting]) -> list[Sighting]:
    """Drop second sightings of one shot: from a blot with two peaks, a ghost, or two lone blots that are a pair."""
    kept: list[Sighting] = []
    centres = np.empty((0, 2, 2))
    for sighting in sightings:
        own = np.array([sighting.centre_mm(0), sighting.centre_mm(1)])
        apart = np.linalg.norm(centres - own, axis=2)
        same_side = np.array([other.side == sighting.side for other in kept], bool)
        if not ((same_side & (apart[:, sighting.side] < SAME_MM)) | (apart.max(1) < SAME_MM * 0.7)).any():
            kept.append(sighting)
            centres = np.r_[centres, own[None]]
    return kept
