"""Which candidates are shots, by the fitted weights of their evidence and by the rule that turns alternate."""

from dataclasses import replace
from itertools import compress

import numpy as np
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array
from referee.game.board import Fold
from referee.game.evidence import log_odds, logit
from referee.vision.count_prior import settle
from referee.vision.ink.pens import odds_by_colour
from referee.vision.shots.candidates import Place, ShotCandidate
from referee.vision.shots.features import TypicalShot, mark_features, rank, shooter_features, shot_features
from referee.vision.shots.twins import Twin, compare

SAME_MM, SAME_SHARE = 0.8, 0.42  # two blots nearer than either, the second of their width, are one
WHOLE_BLOT = 6  # in rank: where the likeness goes on round a blot, a wider candidate that takes it all in comes first
DOT_LIKE = 0.2  # a mark that looks so much like a dot may be one: each lies on the other's mark
UNEVEN_TURNS = 0.08  # the share of sheets whose counts of shots differ by more than one, as with extra shots
MAYBE = 0.01  # a candidate that is less likely than this is forgotten


def _with_shooters(candidates: list[ShotCandidate], shape_inks: Array) -> list[ShotCandidate]:
    """Settle who fired, first by appearance alone and then with what the pens' colours say."""
    first = np.array([log_odds("shooter", shooter_features(candidate, 0)) for candidate in candidates])
    inks = np.reshape([replace(c, odds_for_a=odds).ink for c, odds in zip(candidates, first, strict=True)], (-1, 3))
    pens = odds_by_colour(inks, first, shape_inks, np.array([rank(candidate) > 2 for candidate in candidates]))
    evidence = [shooter_features(candidate, pen) for candidate, pen in zip(candidates, pens, strict=True)]
    return [
        c if c.added else replace(c, odds_for_a=float(log_odds("shooter", features)), features={"shooter": features})
        for c, features in zip(candidates, evidence, strict=True)
    ]


def _with_mark(candidate: ShotCandidate, twin: Twin) -> ShotCandidate:
    features = mark_features(candidate, twin)
    odds = float(log_odds("mark", features)) if candidate.mark.patch.in_view else -np.inf
    return replace(candidate, seen_odds=odds, features=candidate.features | {"mark": features})


def _distinct(
    candidates: list[ShotCandidate], twins: dict[tuple[Place, Place], Twin]
) -> list[tuple[ShotCandidate, Array]]:
    """Non-maximum suppression by the dot. Each that is kept comes with how far its blots are a likelier one's too."""
    kept: list[tuple[ShotCandidate, Array]] = []
    centres, sides, reaches = np.empty((0, 2, 2)), np.empty(0), np.empty((0, 1))
    for candidate in sorted(candidates, key=lambda c: WHOLE_BLOT * twins[c.places].surroundings - rank(c)):
        own, side = np.array([place.prediction.centre_mm for place in candidate.places]), candidate.side
        apart = np.linalg.norm(centres - own, axis=2) / reaches
        if not ((apart[:, side] < 1) & (sides == side)).any():
            kept.append((candidate, np.clip(2 - apart, 0, 1).max(0, initial=0)[[side, 1 - side]]))
            centres, sides = np.r_[centres, own[None]], np.r_[sides, side]
            reaches = np.r_[reaches, [[max(SAME_MM, SAME_SHARE * (candidate.dot.length_mm or candidate.width_mm))]]]
    return kept


def weigh(candidates: list[ShotCandidate], shape_inks: Array, area: BaseGeometry, fold: Fold) -> list[ShotCandidate]:
    """The distinct candidates with their evidence and their odds, before the counts of shots are considered."""
    candidates = _with_shooters(candidates, shape_inks)
    candidates += [
        ShotCandidate(c.places, c.width_mm, np.inf * (2 * c.side - 1), turned=True)
        for c in candidates
        if not c.added and c.places[1 - c.side].belief * c.places[1 - c.side].dot_chance > DOT_LIKE
    ]
    twins = {c.places: compare(c.dot.patch, c.mark.patch, c.width_mm) for c in candidates}
    candidates = [_with_mark(candidate, twins[candidate.places]) for candidate in candidates]
    distinct = _distinct([candidate for candidate in candidates if not candidate.added], twins)
    typical, weighed = TypicalShot.of([c for c, _ in distinct], [twins[c.places] for c, _ in distinct], shape_inks), []
    for candidate, shared in distinct:
        features = shot_features(candidate, twins[candidate.places], shared, typical, area, fold)
        odds = float(log_odds("shot", features))
        weighed.append(replace(candidate, real_odds=odds, features=candidate.features | {"shot": features}))
    return weighed + [replace(candidate, real_odds=np.inf) for candidate in candidates if candidate.added]


def _turn_prior(by_a: Array, by_b: Array) -> Array:
    return np.where(np.abs(by_a - by_b) <= 1, 1.0, UNEVEN_TURNS)


def select_shots(weighed: list[ShotCandidate]) -> tuple[list[ShotCandidate], dict[str, ShotCandidate]]:
    """The shots, and by id the candidates that may be shots too. What people add changes none of the others."""
    found, added = [c for c in weighed if not c.added], [c for c in weighed if c.added]
    listed, chances = settle(np.array([c.real_odds for c in found]), np.array([c.side for c in found]), _turn_prior)
    settled = [replace(c, real_odds=float(logit(chance))) for c, chance in zip(found, chances, strict=True)]
    maybes = {
        f"maybe{2 * number}": candidate  # shapes have the odd numbers
        for number, candidate in enumerate(compress(settled, ~listed & (chances > MAYBE)), 1)
        if all(np.hypot(*(candidate.dot.centre_mm - each.dot.centre_mm)) > 2 * SAME_MM for each in added)
    }
    return [*compress(settled, listed), *added], maybes
