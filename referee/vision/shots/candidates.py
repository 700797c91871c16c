"""Candidates for shots: two places that the fold lays on each other, where there is ink at one or both."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import PLAYERS, Blot, Fold, Player, Shot
from referee.game.evidence import Features, expit
from referee.photo.sheetmap import project
from referee.vision.shots.blots import Blots, in_rows
from referee.vision.shots.heaps import dots_in
from referee.vision.shots.mirror import Mirror
from referee.vision.shots.patches import (
    FITS_MM,
    MARK_SHARE,
    PLAIN_MARK,
    SWAPPED,
    Patch,
    PatchReader,
    Prediction,
    glance,
)
from referee.vision.shots.spread import seen_spread_mm, unseen_spread_mm
from referee.vision.tracing import point, ring

LONE_BELIEF = 0.18  # a weaker blot with no partner is not worth a patch; more, if it is part of other ink
MOST_LONE = 60
LOBE_BELIEF = 0.7  # in each dot of a heap
LOOSE_MM, LOOSE_SHARE = 0.75, 0.2  # a pair that misses by more than both, the second of its width, is split
PLAIN = 0.7  # a pair whose blots and roles are so well believed needs the network only at its mark
VERY_PLAIN, FAR_MM = 0.8, 3.3  # and so plain a mark, whose edge is so far from any outline, does not need it at all
ON_FOLD_MM = 1.5  # ink so near is its own image: the official board's centre ring, or a dash of its fold
USUAL_RADIUS_MM = 1.0


@dataclass(frozen=True, eq=False)
class Place:
    """What the sheet's segmentation and the patch network found at one end of a candidate."""

    prediction: Prediction
    belief: float  # this and the rest are those of its blot, or 0 where there is none
    dot_chance: float
    attached: bool
    explained: float
    printed: float
    in_a_row: float
    on_an_outline: bool


@dataclass(frozen=True, eq=False)
class ShotCandidate:
    """A place on A's half and its image on B's."""

    places: tuple[Place, Place]
    width_mm: float
    odds_for_a: float = 0.0
    seen_odds: float = 0.0  # that the mark shows
    real_odds: float = 0.0
    added: bool = False  # by people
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
    def dot(self) -> Prediction:
        return self.places[self.side].prediction

    @property
    def mark(self) -> Prediction:
        return self.places[1 - self.side].prediction

    @cached_property
    def votes(self) -> Array:
        """The patch network's votes with A's place first, taken both ways round."""
        first, second = (place.prediction for place in self.places)
        views = [votes for votes, each in ((first.votes, first), (second.votes[SWAPPED], second)) if each.patch.in_view]
        return np.asarray(np.mean(views or [first.votes], axis=0))

    @cached_property
    def ink(self) -> Array:
        """The ink of the dot, or of the mark where the dot cannot be seen."""
        return (self.dot if self.dot.patch.in_view else self.mark).ink

    def with_mark(self, prediction: Prediction) -> "ShotCandidate":
        """The same, with a better view of its mark."""
        dot, mark = self.places[self.side], replace(self.places[1 - self.side], prediction=prediction)
        return replace(self, places=(mark, dot) if self.side else (dot, mark))


def _ends(blots: Blots, mirror: Mirror, added_mm: Points) -> tuple[Points, Array, Array]:
    """The two places of each candidate, the row of the blot at each or else -1, and which side people gave a dot."""
    loose = np.maximum(LOOSE_MM, LOOSE_SHARE * blots.widths_mm[mirror.pairs].max(1))
    pairs = mirror.pairs[mirror.misses_mm < loose]
    lone = np.setdiff1d(
        np.flatnonzero(blots.beliefs > LONE_BELIEF * (1 + np.maximum(blots.attached, blots.explained / 2))),
        pairs.ravel(),
    )
    lone = lone[np.argsort(-blots.beliefs[lone], kind="stable")][:MOST_LONE]
    starts = np.r_[blots.centres_mm[lone], added_mm]
    singles = np.stack([starts, mirror.land(starts)[0]], 1)
    from_b = np.array([mirror.fold.half(point(start)) == "B" for start in starts], bool)
    singles[from_b] = singles[from_b, ::-1]
    apart = np.linalg.norm(singles[:, :, None] - blots.centres_mm, axis=3)
    near = (apart < np.maximum(1, 0.35 * blots.widths_mm)) * (blots.beliefs + (apart == 0))
    rows = np.concatenate([near, np.full((*near.shape[:2], 1), 1e-6)], 2).argmax(2)
    given = np.r_[np.full(len(pairs) + len(lone), -1), from_b[len(lone) :]]
    ends, rows = np.r_[blots.centres_mm[pairs], singles], np.r_[pairs, np.where(rows < len(blots), rows, -1)]
    kept = (np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > 2 * ON_FOLD_MM) | (given >= 0)
    return ends[kept], rows[kept], given[kept]


def _cut(
    reader: PatchReader, fold: Fold, ends: Points, widths_mm: Array, may_part: Array
) -> tuple[Array, list[tuple[Patch, Patch]], Array, Array]:
    """Patches at each two ends, or at each dot where they show a heap, with their row, width and which is a lobe."""
    cuts = []
    for row, (pair, width) in enumerate(zip(ends, widths_mm, strict=True)):
        patches = reader.cut(pair[0], fold, width), reader.cut(pair[1], fold, width)
        side = int(np.argmin([patch.even[24:-24, 24:-24].min() for patch in patches]))
        if not (may_part[row] and (parted := dots_in(patches[side]))):
            cuts.append((row, patches, width, (False, False)))
            continue
        for centre, own_width in zip(*parted, strict=True):
            pixel = project(np.linalg.inv(patches[side].to_mm), centre)
            on_a, on_b = (reader.cut(project(patch.to_mm, pixel), fold, own_width) for patch in patches)
            cuts.append((row, (on_a, on_b), own_width, (side == 0, side == 1)))
    rows, pairs, widths, lobes = zip(*cuts, strict=True) if cuts else ((),) * 4
    return np.array(rows, int), list(pairs), np.array(widths), np.array(lobes, bool).reshape(-1, 2)


def _predict(
    reader: PatchReader, patches: list[tuple[Patch, Patch]], widths_mm: Array, plain_marks: Array, far: Array
) -> list[list[Prediction]]:
    """Run the network on both patches of each pair, or on the one that `plain_marks` indexes, or on no `far` one."""
    wanted = [(row, side) for row, mark in enumerate(plain_marks) for side in (0, 1) if mark in (side, -1)]
    wanted = [(row, side) for row, side in wanted if not far[row]]
    predictions = reader.predict([(patches[row][side], patches[row][1 - side]) for row, side in wanted])
    seen = dict(zip(wanted, predictions, strict=True))
    for row, mark in enumerate(plain_marks.tolist()):
        if far[row]:
            seen[row, mark] = glance(patches[row][mark], widths_mm[row], PLAIN_MARK)
        if mark >= 0:
            seen[row, 1 - mark] = glance(patches[row][1 - mark], widths_mm[row], seen[row, mark].votes[SWAPPED])
    return [[seen[row, 0], seen[row, 1]] for row in range(len(patches))]


def find_candidates(
    reader: PatchReader, blots: Blots, mirror: Mirror, added_mm: Points, specks_mm: Points
) -> list[ShotCandidate]:
    """A candidate for every pair, and opposite every lone blot and every dot that people added."""
    ends, rows, given = _ends(blots, mirror, added_mm)
    beliefs, dot_chances, widths, spans = (
        np.r_[values, 0][rows] for values in (blots.beliefs, blots.dot_chances, blots.widths_mm, blots.spans_mm)
    )
    # Ink that is as wide at both ends is all one blot, however narrow the network takes it to be.
    widths = widths[np.arange(len(ends)), (beliefs * (0.2 + dot_chances)).argmax(1)]
    widths = np.maximum(widths, spans.min(1) * (spans.min(1) > FITS_MM))
    parents, patches, widths, lobes = _cut(reader, mirror.fold, ends, widths, given < 0)
    rows, given, every = rows[parents], given[parents], np.arange(len(parents))
    ends = np.reshape([[patch.middle_mm for patch in pair] for pair in patches], (-1, 2, 2))
    beliefs, dot_chances = np.maximum(beliefs[parents], LOBE_BELIEF * lobes), np.where(lobes, 0.9, dot_chances[parents])
    attached, explained, printed, rowed = (
        np.r_[values, 0][rows] for values in (blots.attached, blots.explained, blots.printed, blots.in_a_row)
    )
    attached[lobes] = 1
    plainness = np.minimum(beliefs.min(1), np.ptp(dot_chances, axis=1)) * (given < 0)
    marks = dot_chances.argmin(1)
    plainness *= attached[every, 1 - marks] == 0  # only the network can part a dot from the ink beside it
    near_a_line = shapely.distance(reader.lines, shapely.points(ends[every, marks])) < FAR_MM + widths / 2
    far = (plainness > VERY_PLAIN) & (attached[every, marks] == 0) & ~near_a_line
    predictions = _predict(reader, patches, widths, np.where(plainness > PLAIN, marks, -1), far)

    traced = np.reshape([[each.centre_mm for each in pair] for pair in predictions], (-1, 2, 2))
    rowed[rows < 0] = in_rows(traced[rows < 0], specks_mm)  # a printed grid's dots are no blots
    on_line = np.asarray(shapely.dwithin(reader.lines, shapely.points(ends), 1.5))

    def place(row: int, side: int) -> Place:
        at = row, side
        return Place(
            predictions[row][side],
            beliefs[at],
            dot_chances[at],
            bool(attached[at]),
            explained[at],
            printed[at],
            rowed[at],
            on_line[at],
        )

    return [
        ShotCandidate((place(row, 0), place(row, 1)), widths[row], np.inf * (1 - 2 * side), added=side >= 0)
        for row, side in enumerate(given.tolist())
    ]


def seen_blot(prediction: Prediction) -> Blot | None:
    """The blot that was traced in a patch, if any."""
    if prediction.region is None:
        return None
    return Blot(point(prediction.centre_mm), ring(prediction.region), True, seen_spread_mm(prediction.vagueness_mm()))


def _unseen_blot(partner: Prediction, share: float, mirror: Mirror) -> Blot:
    (landed,), (spread,) = mirror.land(partner.centre_mm[None])
    radius = USUAL_RADIUS_MM if partner.region is None else share * np.sqrt(partner.region.area / np.pi)
    return Blot.disc(point(landed), float(radius), seen=False, spread_mm=unseen_spread_mm(float(spread)))


def as_shot(candidate: ShotCandidate, mirror: Mirror, shot_id: str) -> Shot:
    """The shot that a candidate shows. What could not be seen is put where the fold would have put it."""
    dot = seen_blot(candidate.dot) or _unseen_blot(candidate.mark, 1 / MARK_SHARE, mirror)
    mark = (candidate.seen_odds > 0 and seen_blot(candidate.mark)) or _unseen_blot(candidate.dot, MARK_SHARE, mirror)
    p_by, p_real = expit(np.array([abs(candidate.odds_for_a), candidate.real_odds])).tolist()
    return Shot(shot_id, candidate.by, dot, mark, p_by, p_real)
