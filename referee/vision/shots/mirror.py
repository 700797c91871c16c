"""Which blot is whose image, and where the fold lays each point of a sheet that is not flat.

A pair's residual is what is left after mirroring in the fold. It varies smoothly over the sheet, so it is modelled
as a sum of smooth terms with Gaussian priors. Pairs are accepted one at a time, likeliest first, and each sharpens
the prediction for the rest.
"""

from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Array, Points
from referee.game.board import Fold
from referee.vision.ink.density import hue_gap
from referee.vision.shots.blots import Blots

# Powers of the distance along and across the fold, in units of 100 mm, and the prior spread in mm of that term in
# the residual along and across the fold. They allow for a crease off the line, a tent and a curl.
TERMS = np.array([
    (0, 0, 0.3, 2.0), (1, 0, 0.3, 2.0), (0, 1, 2.0, 2.0), (1, 1, 1.5, 1.2), (0, 2, 1.0, 1.5), (2, 0, 0.1, 0.5),
    (2, 1, 0.5, 0.5), (1, 2, 0.6, 0.6), (0, 3, 0.3, 0.5),
])  # fmt: skip
BUMPS = np.array([(along, across) for along in np.arange(-1.25, 1.3, 0.5) for across in (0.3, 0.8, 1.3)])
BUMP_WIDTH, BUMP_MM = 0.4, 0.25  # local wrinkles
ROUGHNESS = np.array(
    [0.6, 1.6, 5.0]
)  # rival multiples of all those spreads: a flat sheet, a bent one, one with no edges
ROUGHNESS_COST = np.array([0.0, 1.0, 3.0])  # in log odds
SLIP_MM = 0.25  # the paper's slip from one fold to the next, with the error in a blot's centre
WIDTH_SLIP = 0.07  # of a dot's width: a mark in streaks or crumbs has its centre so far from the dot's image
CHANCE_PER_MM2 = 0.003  # how thickly unrelated blots lie where play is busy
REACH_MM = 30
LEAST_BELIEF = 0.25  # in the plainer blot of a pair; printed patterns are full of weak peaks that mirror each other
PRINT_COST = 5.0  # in log odds: a printed pattern mirrors itself in the sheet's middles, whatever the fold
MOST_PAIRS = 900
SEEDS, TRIAL_STEPS = 6, 7  # so many first pairs are tried, and followed this far before the best is chosen


@dataclass(frozen=True, eq=False)
class Mirror:
    """The fold as the blots show it."""

    fold: Fold
    pairs: Array  # (n, 2) rows of the blots: on A's half, on B's
    misses_mm: Array  # how far each pair is from mirroring exactly
    evidence: float  # log odds against the pairs being chance
    weights: Array  # (2, terms)
    covariance: Array  # (2, terms, terms)

    def land(self, points_mm: Points) -> tuple[Points, Array]:
        """Where points land, and the spread of that in millimetres."""
        places = _fold_coordinates(self.fold, points_mm)
        side = np.where(places[:, 1:] < 0, -1.0, 1.0)
        places[:, 1:] *= side
        residuals = np.zeros_like(places)
        for _ in range(3):
            terms = _terms(places - side * residuals / 2)
            residuals = terms @ self.weights.T
        landed = places - side * residuals
        landed[:, 1:] *= -side
        variance = np.einsum("pi,aij,pj->p", terms, self.covariance, terms) / 2 + SLIP_MM**2
        return landed @ _axes(self.fold) + _middle(self.fold), np.sqrt(variance)


def _axes(fold: Fold) -> Array:
    nx, ny = fold.normal
    return np.array([[ny, -nx], [nx, ny]])


def _middle(fold: Fold) -> Points:
    return np.add(fold.start_mm, fold.end_mm) / 2


def _fold_coordinates(fold: Fold, points_mm: Points) -> Points:
    return np.asarray((points_mm - _middle(fold)) @ _axes(fold).T)


def _terms(places_mm: Points) -> Array:
    places = places_mm / 100
    powers = (places[:, None] ** TERMS[:, :2]).prod(2)
    return np.asarray(np.c_[powers, np.exp(-((places[:, None] - BUMPS) ** 2).sum(2) / (2 * BUMP_WIDTH**2))])


def _likeness(blots: Blots, first: Array, second: Array) -> Array:
    """Log odds from appearance alone: both are blots, one a dot and one a mark, in one colour."""
    one, other = blots.dot_chances[first], blots.dot_chances[second]
    # A mark that was inked over makes a pair of dots. Nothing makes a pair of marks, but printed specks look like one.
    roles = np.log(0.003 + 0.15 * one * other + 1.8 * (one * (1 - other) + other * (1 - one)))
    unlike = hue_gap(blots.inks[first], blots.inks[second])
    colours = np.log(0.25 + 1.3 * np.exp(-((unlike / 0.22) ** 2)))
    printed = blots.printed > 0.3
    by_design = PRINT_COST * np.minimum(printed[first], printed[second])
    return np.asarray(np.log(blots.beliefs[first] * blots.beliefs[second]) + roles + colours - by_design)


class _Search:
    """Several pairings, grown side by side."""

    def __init__(self, pairs: Array, terms: Array, residuals: Points, odds: Array, slips_mm: Array) -> None:
        self.pairs, self.terms, self.residuals, self.odds = pairs, terms, residuals.T, odds
        spreads = np.r_[TERMS[:, 2:], np.full((len(BUMPS), 2), BUMP_MM)].T * ROUGHNESS[:, None, None]
        self.covariance = spreads[..., None] ** 2 * np.eye(spreads.shape[-1])
        self.weights = np.zeros_like(spreads)
        self.variance = spreads**2 @ terms.T**2 + slips_mm**2
        self.evidence = -ROUGHNESS_COST
        self.free = np.ones((len(ROUGHNESS), len(pairs)), bool)
        self.taken = np.zeros_like(self.free)

    def keep(self, rows: Array) -> None:
        for name in ("covariance", "weights", "variance", "evidence", "free", "taken"):
            setattr(self, name, getattr(self, name)[rows])

    def scores(self) -> Array:
        squares = (self.residuals - self.weights @ self.terms.T) ** 2 / self.variance
        misses = squares[:, 0] + squares[:, 1]
        fit = -5 * np.log1p(misses / 8)  # Student's t: one bad fold in a game is no rarity
        scores = (
            fit - np.log(2 * np.pi * CHANCE_PER_MM2 * np.sqrt(self.variance[:, 0] * self.variance[:, 1])) + self.odds
        )
        return np.where(self.free, scores, -np.inf)

    def accept(self, picks: Array, gains: Array, going: Array) -> None:
        """Add one pair to each pairing that is still going."""
        rows, terms = np.arange(len(picks)), self.terms[picks]
        pull = np.einsum("saij,sj->sai", self.covariance, terms) * going[:, None, None]
        variance = self.variance[rows, :, picks][..., None]
        surprise = self.residuals.T[picks] - np.einsum("sai,si->sa", self.weights, terms)
        self.weights = self.weights + pull * surprise[..., None] / variance
        self.covariance = self.covariance - pull[..., None] * (pull / variance)[..., None, :]
        self.variance = self.variance - (pull @ self.terms.T) ** 2 / variance
        self.evidence = self.evidence + np.where(going, gains, 0)
        self.taken[rows, picks] |= going
        first, second = self.pairs.T
        self.free &= ~(((first == first[picks, None]) | (second == second[picks, None])) & going[:, None])

    def grow(self, steps: int, least_gain: float) -> None:
        for _ in range(steps):
            scores = self.scores()
            gains = scores.max(1)
            if not (going := gains > least_gain).any():
                return
            self.accept(scores.argmax(1), gains, going)


def pair_blots(blots: Blots, fold: Fold) -> Mirror:
    """Pair the blots across a fold."""
    places = _fold_coordinates(fold, blots.centres_mm)
    on_a, on_b = np.flatnonzero(places[:, 1] < 0), np.flatnonzero(places[:, 1] >= 0)
    places[:, 1] = np.abs(places[:, 1])
    apart = np.linalg.norm(places[on_a, None] - places[on_b], axis=2)
    near = np.nonzero((apart < REACH_MM) & (np.maximum.outer(blots.beliefs[on_a], blots.beliefs[on_b]) > LEAST_BELIEF))
    first, second = on_a[near[0]], on_b[near[1]]
    odds = _likeness(blots, first, second)
    kept = np.argsort(2 * np.log1p(apart[near]) - odds, kind="stable")[:MOST_PAIRS]
    first, second = first[kept], second[kept]
    middles, residuals = (places[first] + places[second]) / 2, places[second] - places[first]
    slips = np.maximum(SLIP_MM, WIDTH_SLIP * (blots.widths_mm[first] + blots.widths_mm[second]) / 2)
    search = _Search(np.c_[first, second], _terms(middles), residuals, odds[kept], slips)
    if len(kept):
        scores = search.scores()
        seeds = np.argsort(-scores, axis=1, kind="stable")[:, :SEEDS]
        rows = np.repeat(np.arange(len(seeds)), seeds.shape[1])
        search.keep(rows)
        gains = scores[rows, seeds.ravel()]
        search.accept(seeds.ravel(), gains, gains > -3)
        search.grow(TRIAL_STEPS, -1)
        search.keep(search.evidence.reshape(seeds.shape).argmax(1) + np.arange(len(seeds)) * seeds.shape[1])
        search.grow(len(blots), -0.5)
    row = int(search.evidence.argmax())
    taken = search.taken[row]
    misses = np.linalg.norm(residuals - search.terms @ search.weights[row].T, axis=1)
    return Mirror(
        fold,
        search.pairs[taken],
        misses[taken],
        float(search.evidence[row]),
        search.weights[row],
        search.covariance[row],
    )
