"""Candidates for shots: two places that the fold lays on each other, where there is a blot at one or both."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Player
from referee.game.evidence import Features
from referee.vision.ink.segmentation import WIDEST_BLOT_MM, Segmentation
from referee.vision.shots.blots import AROUND, Blots, in_rows, inks_at
from referee.vision.shots.layout import Layout
from referee.vision.shots.mirror import Mirror
from referee.vision.shots.patches import Prediction
from referee.vision.tracing import point

LONE_BELIEF = 0.1  # a weaker blot with no partner is forgotten
MOST_LONE = 60
LOOSE_MM, LOOSE_SHARE = 0.9, 0.25  # a pair that misses by more than both, the second of its width, is split
ON_FOLD_MM = 1.5  # ink so near is its own image: the official board's centre ring, or a dash of its fold
PEAK_MM = 0.3  # a peak is sought so far from a place
POINTING_MM = 1.5  # a dot that people point at is the blot within so far, if there is one


@dataclass(frozen=True, eq=False)
class Place:
    """What the segmentation shows at one end of a candidate."""

    centre_mm: Points
    ink: Array
    in_view: bool
    dot: float  # the chances of a dot and of a mark, read beside the other end
    mark: float
    dot_alone: float  # and read with no help from it
    mark_alone: float
    annotation: float
    inside: float  # a figure
    in_a_row: float
    solidity: float  # its mean ink, as a share of its darkest


@dataclass(frozen=True, eq=False)
class ShotCandidate:
    """A place on A's half and its image on B's."""

    places: tuple[Place, Place]
    width_mm: float
    odds_for_a: float = 0.0
    seen_odds: float = 0.0  # that the mark shows
    real_odds: float = 0.0
    prediction: Prediction | None = None  # the patch network's view of the mark, where one was needed
    added: bool = False  # by people
    in_a_heap: bool = False  # whether it was parted from dots that touch it
    turned: bool = False  # whether it takes another candidate's mark for a dot
    features: dict[str, Features] = field(default_factory=dict)  # by hypothesis

    @property
    def side(self) -> int:
        """The index of the dot's place."""
        return int(self.odds_for_a < 0)

    @property
    def by(self) -> Player:
        return PLAYERS[self.side]

    @property
    def dot(self) -> Place:
        return self.places[self.side]

    @property
    def mark(self) -> Place:
        return self.places[1 - self.side]

    @property
    def mark_mm(self) -> Points:
        """The middle of the mark, as well as it is known."""
        return (self.prediction or self.mark).centre_mm

    @property
    def ink(self) -> Array:
        """The ink of the dot, or of the mark where the dot cannot be seen."""
        return (self.dot if self.dot.in_view else self.mark).ink


def _pointed_at(blots: Blots, place_mm: Points) -> Points:
    apart = np.linalg.norm(blots.centres_mm - place_mm, axis=1)
    return np.asarray(blots.centres_mm[apart.argmin()]) if apart.min(initial=np.inf) < POINTING_MM else place_mm


def _ends(blots: Blots, mirror: Mirror, added_mm: Points) -> tuple[Points, Array]:
    """The two places of each candidate, and the side on which people gave a dot, or else -1."""
    loose = np.maximum(LOOSE_MM, LOOSE_SHARE * blots.widths_mm[mirror.pairs].max(1))
    pairs = mirror.pairs[mirror.misses_mm < loose]
    lone = np.setdiff1d(np.flatnonzero(blots.beliefs > LONE_BELIEF), pairs.ravel())[:MOST_LONE]
    starts = np.r_[blots.centres_mm[lone], np.reshape([_pointed_at(blots, place) for place in added_mm], (-1, 2))]
    singles = np.stack([starts, mirror.land(starts)[0]], 1)
    from_b = np.array([mirror.fold.half(point(start)) == "B" for start in starts], bool)
    singles[from_b] = singles[from_b, ::-1]
    ends, given = (
        np.r_[blots.centres_mm[pairs], singles],
        np.r_[np.full(len(pairs) + len(lone), -1), from_b[len(lone) :]],
    )
    kept = (np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > 2 * ON_FOLD_MM) | (given >= 0)
    return ends[kept], given[kept]


def find_candidates(alone: Segmentation, layout: Layout, added_mm: Points) -> list[ShotCandidate]:
    """A candidate for every pair, every lone blot and every dot that people added. `alone` saw no reflection."""
    if not shapely.contains_xy(layout.framing.in_view(), added_mm).all():
        raise UsageError("An added shot's dot is not on the sheet.").with_remedy("point")
    (ends, given), both = _ends(layout.blots, layout.mirror, added_mm), layout.segmentation
    centres = layout.move_back(ends.reshape(-1, 2))
    near = centres[:, None] + PEAK_MM * np.r_[[[0, 0]], AROUND]
    maps = (both.dots, both.marks, alone.dots, alone.marks, both.annotation, both.inside)
    rowed = in_rows(centres, layout.first_blots_mm)
    chances = np.stack([*(both.sample(each, near).max(1) for each in maps), rowed], 1).astype(float)
    weights = (chances[:, 0] + 0.2 * chances[:, 1]).reshape(-1, 2) + 1e-6  # a dot shows its width better than a mark
    widths = np.average(WIDEST_BLOT_MM * both.sample(both.widths, centres).reshape(-1, 2), 1, weights)
    inks, solidities = inks_at(both, centres, np.repeat(widths, 2))
    in_view, chances = shapely.contains_xy(both.shown, centres), np.c_[chances, solidities]
    places = [Place(end, inks[row], bool(in_view[row]), *chances[row]) for row, end in enumerate(ends.reshape(-1, 2))]
    return [
        ShotCandidate((places[2 * row], places[2 * row + 1]), widths[row], np.inf * (1 - 2 * side), added=side >= 0)
        for row, side in enumerate(given.tolist())
    ]
