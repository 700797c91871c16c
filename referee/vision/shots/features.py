"""The evidence on a candidate: who fired it, whether its mark shows, and whether it is a shot at all."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array
from referee.game.board import Fold
from referee.game.evidence import Features, expit, logit
from referee.vision.ink.density import hue, hue_gap
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.patches import Vote
from referee.vision.shots.twins import Twin
from referee.vision.tracing import point

# A network is never trusted further than this, so that what the game guarantees can outweigh it on strange ink.
MOST_ODDS = 5.0
HOLES_MM = 20  # holes are punched this near to the edge


def _within(value: float, least: float, most: float) -> float:
    return max(least, min(value, most))


def _bounded(odds: Array | float) -> float:
    return _within(float(odds), -MOST_ODDS, MOST_ODDS)


def _either(votes: Array, *kinds: Vote) -> float:
    return float(np.logaddexp.reduce(votes[list(kinds)]))


def _paleness(dot: Array, mark: Array) -> float:
    return float(np.log((dot.sum() + 0.05) / (mark.sum() + 0.05)))


def shooter_features(candidate: ShotCandidate, pen: float) -> Features:
    """Each is positive for A and negative for B. `pen` is what the colour of its ink says."""
    on_a, on_b = candidate.places
    by_a, by_b = (Vote.DOT_AND_MARK, Vote.DOT_ONLY), (Vote.MARK_AND_DOT, Vote.ONLY_DOT)
    in_view = on_a.prediction.patch.in_view and on_b.prediction.patch.in_view
    appearance = {
        "patch_vote": _bounded((_either(candidate.votes, *by_a) - _either(candidate.votes, *by_b)) / 2),
        "sheet_vote": on_a.belief * _bounded(logit(on_a.dot_chance)) - on_b.belief * _bounded(logit(on_b.dot_chance)),
        "bolder": _within(_paleness(on_a.prediction.ink, on_b.prediction.ink), -1, 1) * in_view,
    }
    # Where a mark was inked over, both look like dots, and little but the pen can tell.
    alike = min(min(place.belief * place.dot_chance for place in candidate.places) / 0.3, 1)
    return {name: value * (1 - 0.8 * alike) for name, value in appearance.items()} | {
        "pen": pen,
        "pen_if_alike": pen * alike,
    }


def mark_features(candidate: ShotCandidate, twin: Twin) -> Features:
    """The evidence that its mark shows."""
    both, alone = (Vote.DOT_AND_MARK, Vote.MARK_AND_DOT), (Vote.DOT_ONLY, Vote.ONLY_DOT)
    place, mark = candidate.places[1 - candidate.side], candidate.mark
    return {
        "patch_vote": _bounded(_either(candidate.votes, *both) - _either(candidate.votes, *alone)),
        "peak": place.belief,
        "peak_is_a_dot": place.belief * place.dot_chance,
        "no_peak_on_a_line": (1 - place.belief) * place.on_an_outline,
        "twin": twin.blot,
        "traced": float(mark.blot.max()) * mark.patch.in_view,
        "other_pen": place.belief * min(float(hue_gap(candidate.dot.ink, mark.ink)), 0.5),
        "turned": candidate.turned,
    }


def rank(candidate: ShotCandidate) -> float:
    """The networks' own log odds that it is a shot, which put candidates in order before they are weighed."""
    vote = _either(candidate.votes, *list(Vote)[1:]) - candidate.votes[Vote.NOTHING]
    return _bounded(vote) + 3 * sum(place.belief for place in candidate.places) - 20 * candidate.turned


@dataclass(frozen=True, eq=False)
class TypicalShot:
    """What the plainest shots on a sheet are like."""

    hues: dict[int, Array]  # by side: of each dot,
    usual: dict[int, tuple[Array, float]]  # and their median ink and width
    pens: Array  # by side: the hue of its shapes
    misfires: float  # the share of plain dots that left no mark
    strange: float  # the share of paler twins in which the sheet network saw no dot
    patterned: float  # from 0 to 1: how many candidates lie in printed rows

    @classmethod
    def of(cls, candidates: list[ShotCandidate], twins: list[Twin], shape_inks: Array) -> Self:
        paler = np.array([t.paler(_paleness(c.dot.ink, c.mark.ink)) for c, t in zip(candidates, twins, strict=True)])
        plain = [c for c in candidates if rank(c) > MOST_ODDS + 2 and c.dot.patch.in_view]
        plain = [c for c in plain if not c.places[c.side].in_a_row]
        marked = [c for c in plain if c.seen_odds > 0]
        misfires = sum(c.seen_odds < 0 and not c.places[c.side].attached for c in plain)
        own = {side: dots for side in (0, 1) if (dots := [c for c in marked if c.side == side])}
        inks = {side: np.array([c.ink for c in dots]) for side, dots in own.items()}
        return cls(
            {side: hue(inks[side]) for side in own},
            {side: (np.median(inks[side], axis=0), median(c.width_mm for c in own[side])) for side in own},
            hue(shape_inks),
            (misfires + 0.2) / (misfires + len(marked) + 2),
            float(paler @ [c.places[c.side].belief < 0.5 for c in candidates] / (paler.sum() + 1)),
            min(sum(place.in_a_row for c in candidates for place in c.places) / 6, 1),
        )

    def unlike(self, candidate: ShotCandidate) -> Features:
        """How far a dot is from its player's others."""
        if candidate.side not in self.usual or not candidate.dot.patch.in_view:
            return dict.fromkeys(("paler_than_usual", "smaller_than_usual", "larger_than_usual", "unusual_colour"), 0.0)
        ink, width_mm = self.usual[candidate.side]
        size = math.log(max(candidate.width_mm, 0.3) / width_mm)
        return {
            "paler_than_usual": _within(_paleness(ink, candidate.ink) - 0.2, 0, 1.5),
            "smaller_than_usual": _within(-size - 0.15, 0, 1),
            "larger_than_usual": _within(size - 0.15, 0, 1),
            "unusual_colour": min(np.linalg.norm(self.hues[candidate.side] - hue(candidate.ink), axis=1).min(), 0.4),
        }


def shot_features(
    candidate: ShotCandidate, twin: Twin, shared: Array, typical: TypicalShot, area: BaseGeometry, fold: Fold
) -> Features:
    """`shared` says how far its dot, and its mark, is a blot of a likelier candidate too."""
    dot, mark = candidate.places[candidate.side], candidate.places[1 - candidate.side]
    seen, centre = float(expit(candidate.seen_odds)), candidate.dot.centre_mm
    unseen, paleness = (1 - seen) * candidate.mark.patch.in_view, _paleness(candidate.dot.ink, candidate.mark.ink)
    no_peak = max(0, 1 - mark.belief / 0.4) * candidate.mark.patch.in_view
    other_pen = min(float(hue_gap(candidate.dot.ink, candidate.mark.ink)), 0.4)
    rim_mm = shapely.distance(area.boundary, shapely.Point(centre)) * shapely.contains_xy(area, *centre)
    both = np.logaddexp(*(place.prediction.votes[Vote.NOTHING] for place in candidate.places)) - np.log(2)
    paler = twin.paler(paleness)
    no_sign_of_a_dot = (1 - dot.belief * dot.dot_chance) * (1 - paler)
    first = candidate.side not in typical.usual  # so there is nothing to compare it with but its player's shapes
    hole = (rim_mm < HOLES_MM and candidate.width_mm > 4) * (1 - seen * _within(2 * paleness, 0, 1))
    return {
        "patch_vote": _bounded(np.log1p(1e-6 - min(1, np.exp(both))) - both),
        "dot_peak": _bounded(logit(dot.belief)),
        "dot_is_a_dot": dot.belief * dot.dot_chance,
        "mark_peak": mark.belief,
        "plain_mark": mark.belief
        * (1 - mark.dot_chance)
        * (1 - mark.explained)
        * (not mark.attached)
        * (1 - shared[1]),
        "dot_traced": float(candidate.dot.blot.max()),
        "speck": _within(1.2 - candidate.dot.width_mm, 0, 0.6) * candidate.dot.patch.in_view,
        "twin": twin.blot * (not candidate.turned),
        "exact_twin": max(twin.blot, 0) ** 2 * (not candidate.turned),
        "paler_twin": paler,
        "paler_twin_with_no_peak": paler * (dot.belief < 0.5) * (1 - shared.max()),
        "such_twins_are_usual": paler * (dot.belief < 0.5) * (1 - shared.max()) * typical.strange,
        "twin_goes_on": twin.surroundings * seen,
        "its_line_printed_too": max(twin.surroundings - 0.3, 0) / 0.7 * dot.on_an_outline,
        "may_be_a_knot": dot.on_an_outline * (1 - dot.belief * dot.dot_chance),
        "in_a_row": (dot.in_a_row + mark.in_a_row) / 2 * (1 - paler),
        "twin_by_the_fold": np.exp(-abs(fold.offset_mm(point(centre))) / 6) * (twin.blot - paler),
        "mark_in_other_ink": other_pen * seen * (not candidate.turned),
        "no_mark": unseen,
        "plain_dot_with_no_mark": unseen * dot.belief * dot.dot_chance * (1 - dot.explained) * (not dot.attached),
        "no_mark_peak": no_peak,
        "misfires_are_rare": -unseen * np.log(typical.misfires),
        "no_mark_and_attached": no_peak * dot.attached,
        "attached": dot.attached,
        "explained": dot.explained,
        "mark_explained": mark.explained,
        "printed": (dot.printed + mark.printed) / 2,
        "explained_and_no_paler": max(dot.explained, mark.explained) * seen * (1 - _within(3 * paleness, 0, 1)),
        "no_dot_on_a_pattern": typical.patterned * no_sign_of_a_dot,
        "at_the_rim": np.exp(-rim_mm / 2),
        "may_be_a_hole": hole,
        "two_holes": hole * max(twin.blot, 0),
        "dot_is_shared": shared[0] * (not candidate.turned),
        "mark_is_shared": shared[1] * (not candidate.turned),
        "both_are_shared": shared.min() * (not candidate.turned),
        "turned": candidate.turned,
        "turned_on_a_dot": candidate.turned * mark.belief * mark.dot_chance * dot.dot_chance,
        "turned_twin": candidate.turned * twin.blot,
        "turned_in_other_ink": candidate.turned * other_pen,
        "first_and_no_dot": first * no_sign_of_a_dot,
        "first_and_in_other_ink": first
        * min(float(np.linalg.norm(typical.pens[candidate.side] - hue(candidate.ink))), 0.4),
        **typical.unlike(candidate),
    }
