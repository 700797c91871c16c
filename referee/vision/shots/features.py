"""The evidence on a candidate: who fired it, whether its mark shows, and whether it is a shot at all."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array
from referee.game.board import Fold, Shape
from referee.game.evidence import Features, logit
from referee.game.geometry import polygons
from referee.vision.ink.density import hue_gap
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.patches import Vote
from referee.vision.tracing import point

# A network is never trusted further than this, so that what the game guarantees can outweigh it on strange ink.
MOST_ODDS = 5.0
HOLES_MM = 20  # holes are punched this near to the edge
PLAIN = 0.6  # a shot whose dot and mark are so well believed is a model for the others


def _odds(chance: Array | float) -> Array:
    return np.asarray(np.clip(logit(chance), -MOST_ODDS, MOST_ODDS))


def _paleness(first: Array, second: Array) -> Array:
    """How much less ink the second has, as a log ratio."""
    return np.asarray(np.log((first.sum(-1) + 0.05) / (second.sum(-1) + 0.05)))


def _vote(candidate: ShotCandidate, *kinds: Vote) -> float:
    """The patch network's log odds. It is spared only plain shots."""
    prediction = candidate.prediction
    return float(_odds(np.exp(prediction.votes[list(kinds)]).sum())) if prediction else MOST_ODDS


def plainness(candidate: ShotCandidate) -> float:
    """The belief in the weaker of its dot and its mark."""
    return min(candidate.dot.dot, candidate.mark.mark)


def inked_over(candidate: ShotCandidate) -> float:
    """From 0 to 1: how plainly both ends are as bold as each other and in one ink, as when a mark is gone over."""
    first, second = candidate.places
    paler = abs(_paleness(first.ink, second.ink)) * (min(first.dot_alone, second.dot_alone) < PLAIN)
    unlike = hue_gap(first.ink, second.ink) / 0.12 + paler / 0.35
    blots = min(max(place.dot, place.dot_alone, place.mark) for place in candidate.places)
    return float(min(1, 2 * blots) * np.clip(2 - unlike, 0, 1))


def shooter_features(candidate: ShotCandidate, pen: float) -> Features:
    """Each is positive for A and negative for B. `pen` is what the colour of its ink says."""
    on_a, on_b = candidate.places
    alike = inked_over(candidate) * min(abs(pen) / 3, 1)  # where both look like dots, a pen of its own tells best
    return {
        "dots": (_odds(on_a.dot) - _odds(on_b.dot)) * (1 - alike),
        "marks": (_odds(on_b.mark) - _odds(on_a.mark)) * (1 - alike),
        "bolder": np.clip(_paleness(on_a.ink, on_b.ink), -1, 1) * (on_a.in_view and on_b.in_view),
        "pen": pen,
        "pen_if_alike": pen * alike,
    }


def mark_features(candidate: ShotCandidate) -> Features:
    """The evidence that its mark shows."""
    return {
        "mark": _odds(candidate.mark.mark),
        "mark_alone": _odds(candidate.mark.mark_alone),
        "inked_over": inked_over(candidate),
        "patch_vote": _vote(candidate, Vote.MARK_AND_DOT, Vote.DOT_AND_MARK),
    }


def _unlike_the_rest(candidates: Sequence[ShotCandidate]) -> Features:
    """How far each dot is from its player's plain ones. One player's dots are much alike."""
    inks, sides = np.array([c.ink for c in candidates]), np.array([c.side for c in candidates])
    widths = np.log([c.width_mm + 0.1 for c in candidates])
    plain = np.array([max(plainness(c), inked_over(c) * c.dot.dot * (not c.turned)) > PLAIN for c in candidates])
    peers = (sides[:, None] == sides) & plain & np.array([c.dot.in_view for c in candidates])[:, None]

    def least(gaps: Array, most: float) -> Array:
        return np.asarray(np.clip(np.where(peers, gaps, most).min(1), 0, most) * peers.any(1))

    def above_most(values: Array) -> Array:
        """Beside the median of the others, in their own scatter, so that a plain dot can be odd too."""
        others = (values[row] for row in peers & ~np.eye(len(peers), dtype=bool))
        spans = np.array([np.percentile(each, (15, 50, 85)) if len(each) > 2 else (-9, 0, 9) for each in others])
        return np.asarray(np.clip((values - spans[:, 1]) / (spans[:, 2] - spans[:, 0] + 0.12) - 0.5, 0, 2))

    return {
        "hollower_than_most": above_most(-np.array([c.dot.solidity for c in candidates])),
        "smaller_than_most": above_most(-widths),
        "paler_than_most": above_most(-np.log(inks.sum(1) + 0.1)),
        "paler_than_usual": least(_paleness(inks, inks[:, None]), 1.5),
        "unusual_size": least(np.abs(widths[:, None] - widths), 1),
        "unusual_colour": least(hue_gap(inks[:, None], inks), 0.4),
        "no_plain_shots": ~peers.any(1),
    }


def _explains_a_cross(candidates: Sequence[ShotCandidate], shapes: Sequence[Shape]) -> Array:
    """How far each is needed to account for a shape that was crossed out, which no likelier candidate hits."""
    marks, radii = shapely.points([c.mark_mm for c in candidates]), np.array([c.width_mm / 2 for c in candidates])
    hits = shapely.distance(polygons([shape.outline_mm for shape in shapes])[:, None], marks) < radii
    others = np.cumprod(1 - np.c_[np.zeros(len(shapes)), hits * [c.dot.dot for c in candidates]], 1)[:, :-1]
    return np.asarray((hits * others * [[shape.p_crossed] for shape in shapes]).max(0))


def shot_features(
    candidates: Sequence[ShotCandidate], shapes: Sequence[Shape], area: BaseGeometry, fold: Fold
) -> Features:
    """The evidence on all the candidates, which come likeliest first."""
    rows = [_own_features(candidate, area, fold) for candidate in candidates]
    own = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    ends = np.array([[place.centre_mm for place in candidate.places] for candidate in candidates])
    apart = np.linalg.norm(ends[:, None] - ends, axis=3).min(2) / [c.width_mm + 0.5 for c in candidates]
    plain_dots = own["dot"] > 1
    misfires = ((plain_dots * own["no_mark"]).sum() + 0.2) / (plain_dots.sum() + 2)
    return {
        **own,
        **_unlike_the_rest(candidates),
        "on_a_likelier_one": np.tril(np.exp(-2 * apart**2), -1).max(1) * (1 - own["turned"]) * (1 - own["in_a_heap"]),
        "rows_abound": own["in_a_row"].mean() * (own["in_a_row"] > 0),
        "misfires_are_rare": -own["no_mark"] * np.log(misfires),
        "explains_a_cross": _explains_a_cross(candidates, shapes),
    }


def _own_features(candidate: ShotCandidate, area: BaseGeometry, fold: Fold) -> Features:
    dot, mark, centre = candidate.dot, candidate.mark, candidate.dot.centre_mm
    rim_mm = shapely.distance(area.boundary, shapely.Point(centre)) * shapely.contains_xy(area, *centre)
    paler = np.clip(2 * _paleness(dot.ink, mark.ink), 0, 1)
    other_ink, first = min(float(hue_gap(dot.ink, mark.ink)), 0.4), not candidate.turned
    return {
        "dot": _odds(dot.dot) * dot.in_view * first,
        "dot_alone": _odds(dot.dot_alone) * dot.in_view * first,
        "mark": _odds(mark.mark) * mark.in_view * first,
        "mark_alone": _odds(mark.mark_alone) * mark.in_view * first,
        "patch_vote": _vote(candidate, *list(Vote)[1:]) * first,
        "no_mark": (candidate.seen_odds < 0) * mark.in_view * first,
        "mark_is_a_dot": mark.dot * first,
        "inked_over": inked_over(candidate) * first,
        "in_a_heap": candidate.in_a_heap,
        "turned": candidate.turned,
        "turned_dot": candidate.turned * _odds(dot.dot),
        "turned_in_other_ink": candidate.turned * other_ink * 5,
        "paler": paler,
        "mark_in_other_ink": other_ink * mark.mark * first,
        "annotated": dot.annotation,
        "unmarked_in_a_figure": dot.inside * (1 - mark.mark_alone),
        "mark_on_an_annotation": mark.annotation * (1 - mark.inside),
        "may_be_a_hole": (rim_mm < HOLES_MM and candidate.width_mm > 4) * (1 - paler * mark.mark),
        "in_a_row": (dot.in_a_row + mark.in_a_row) / 2 * (1 - paler * mark.mark),
        "at_the_rim": np.exp(-rim_mm / 2),
        "by_the_fold": np.exp(-abs(fold.offset_mm(point(centre))) / 3),
    }
