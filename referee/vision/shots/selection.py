"""Which candidates are shots, by the fitted weights of their evidence and by the rule that turns alternate."""

from dataclasses import replace
from itertools import compress

import numpy as np
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array
from referee.game.board import PLAYERS, Fold, Player
from referee.game.evidence import log_odds, logit
from referee.game.guarantees import UNEVEN_TURNS
from referee.vision.count_prior import settle
from referee.vision.ink.pens import odds_by_colour
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.features import PLAIN, inked_over, mark_features, plainness, shooter_features, shot_features
from referee.vision.shots.heaps import part_heaps
from referee.vision.shots.measure import look_at_marks
from referee.vision.shots.patches import PatchReader

SAME_MM, SAME_SHARE = 0.7, 0.35  # two dots nearer than either, the second of their width, are one
DOT_LIKE = 0.15  # a mark that looks so much like a dot may be one: each lies on the other's mark
MAYBE = 0.01  # a candidate that is less likely than this is forgotten


def _with_shooters(candidates: list[ShotCandidate], shape_inks: Array) -> list[ShotCandidate]:
    """Settle who fired, first by appearance alone and then with what the pens' colours say."""
    first = np.array([log_odds("shooter", shooter_features(candidate, 0)) for candidate in candidates])
    guessed = [replace(candidate, odds_for_a=odds) for candidate, odds in zip(candidates, first, strict=True)]
    inks, plain = (
        np.reshape([c.ink for c in guessed], (-1, 3)),
        np.array([max(c.dot.dot, c.dot.dot_alone) > PLAIN for c in guessed]),
    )
    pens = odds_by_colour(inks, first, shape_inks, plain)
    evidence = [shooter_features(candidate, pen) for candidate, pen in zip(candidates, pens, strict=True)]
    return [
        c if c.added else replace(c, odds_for_a=float(log_odds("shooter", features)), features={"shooter": features})
        for c, features in zip(candidates, evidence, strict=True)
    ]


def _may_be_two(candidate: ShotCandidate) -> bool:
    """Whether its mark may be the opponent's dot. It is not if the pens differ and it is in the shooter's."""
    in_own_pen = abs(float(candidate.features["shooter"]["pen"])) > 3 and inked_over(candidate) > 0.3
    return max(candidate.mark.dot, candidate.mark.dot_alone) > DOT_LIKE and not in_own_pen


def _distinct(candidates: list[ShotCandidate]) -> list[ShotCandidate]:
    """Non-maximum suppression by the dot. The likeliest come first."""
    ranked = sorted(candidates, key=lambda c: 2 * c.turned - c.dot.dot - plainness(c))
    dots = np.reshape([c.dot.centre_mm for c in ranked], (-1, 2))
    same = np.linalg.norm(dots[:, None] - dots, axis=2) < [max(SAME_MM, SAME_SHARE * c.width_mm) for c in ranked]
    return list(compress(ranked, ~np.tril(same, -1).any(1)))


def _with_mark(candidate: ShotCandidate) -> ShotCandidate:
    features = mark_features(candidate)
    odds = float(log_odds("mark", features)) if candidate.mark.in_view else -np.inf
    return replace(candidate, seen_odds=odds, features=candidate.features | {"mark": features})


def weigh(
    candidates: list[ShotCandidate], reader: PatchReader, shape_inks: Array, area: BaseGeometry, fold: Fold
) -> list[ShotCandidate]:
    """The distinct candidates with their evidence and their odds, before the counts of shots are considered."""
    candidates = list(part_heaps(_with_shooters(candidates, shape_inks), reader, fold))
    found, added = [c for c in candidates if not c.added], [replace(c, real_odds=np.inf) for c in candidates if c.added]
    found += [
        ShotCandidate(c.places, c.width_mm, np.inf * (2 * c.side - 1), turned=True) for c in found if _may_be_two(c)
    ]
    found, added = ([*map(_with_mark, look_at_marks(reader, group, fold))] for group in (_distinct(found), added))
    if not found:
        return added
    features = shot_features(found, reader.shapes, area, fold)
    odds = log_odds("shot", features).tolist()
    rows = ({name: np.asarray(values)[row] for name, values in features.items()} for row in range(len(found)))
    weighed = zip(found, odds, rows, strict=True)
    return [replace(c, real_odds=own, features=c.features | {"shot": row}) for c, own, row in weighed] + added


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


def numbered(candidates: list[ShotCandidate]) -> dict[str, ShotCandidate]:
    """Shots by id, numbered down the sheet by their marks. Added ones come last, so that they renumber none."""
    found = sorted((s for s in candidates if not s.added), key=lambda s: tuple(s.mark_mm[::-1]))
    ordered = found + [s for s in candidates if s.added]
    return {
        f"{player.lower()}{number}": candidate
        for player in PLAYERS
        for number, candidate in enumerate((s for s in ordered if s.by == player), 1)
    }


def dot_inks(shots: list[ShotCandidate]) -> dict[Player, list[Array]]:
    """The ink of each player's dots."""
    return {player: [shot.ink for shot in shots if shot.by == player] for player in PLAYERS}
