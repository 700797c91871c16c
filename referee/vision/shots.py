"""From paired and lone blots to shots: is it one, who fired it, and did its mark show."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from referee.arrays import Array, Points
from referee.game.board import PLAYERS, Blot, Player, Shot
from referee.vision import nets
from referee.vision.blots import Blots
from referee.vision.ink import hue
from referee.vision.lens import MARK_SHARE, SWAPPED, Lens, Look, Patch, Vote, glance
from referee.vision.mirror import Mirror
from referee.vision.pens import odds_by_colour
from referee.vision.spread import seen_spread_mm, unseen_spread_mm
from referee.vision.tracing import point, ring

LONE_BELIEF = 0.12  # a weaker blot with no partner is not worth a look
MOST_LONE = 80
LOOSE_MM = 0.75  # a pair that misses by more is split, and each blot looks for its own partner
VERY_PLAIN, FAR_MM = 0.85, 4.5  # such a mark, so far from any outline, needs no fine measuring
PALER = 0.7
TWO_PENS = 0.25  # between the hues of two blots
MOST_ODDS = 8.0  # no network is surer than this
PLAIN = 0.7  # a pair whose blots and roles the survey believes so well needs only its mark looked at
USUAL_RADIUS_MM = 1.0


@dataclass(frozen=True, eq=False)
class Sighting:
    """Two places that mirror each other, on A's half and on B's, and what was seen there."""

    looks: tuple[Look, Look]
    real_odds: float
    odds_for_a: float
    seen_odds: float  # that the mark shows
    paired: bool  # whether the survey found both blots
    belief: float  # the survey's, in the plainer blot
    attached: bool  # see `Blots`
    sure_dot: bool = False  # known to be a dot, whatever lies opposite
    added: bool = False  # by people

    @property
    def side(self) -> int:
        """The index of the dot's place."""
        return int(self.odds_for_a < 0)

    @property
    def by(self) -> Player:
        return PLAYERS[self.side]

    @property
    def dot(self) -> Look:
        return self.looks[self.side]

    @property
    def mark(self) -> Look:
        return self.looks[1 - self.side]

    def is_paler_at_mark(self) -> bool:
        """Whether the mark is plainly a weaker print, and not a twin, of the dot."""
        return bool(self.mark.ink.sum() < PALER * self.dot.ink.sum())

    def with_mark(self, look: Look) -> "Sighting":
        """The same, with a better look at its mark."""
        return replace(self, looks=(look, self.dot) if self.side else (self.dot, look))

    @cached_property
    def ink(self) -> Array:
        """The ink of the dot, or of the mark where the dot cannot be seen."""
        return (self.dot if self.dot.patch.in_view else self.mark).ink


def _odds(chance: Array | float) -> Array:
    clipped = np.clip(chance, 0.02, 0.98)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _weigh(first: Look, second: Look, beliefs: Array, dot_chances: Array, attached: Array) -> Sighting:
    """Join the lens's votes, taken both ways round, with what the survey made of each place."""
    views = [votes for votes, look in ((first.votes, first), (second.votes[SWAPPED], second)) if look.patch.in_view]
    votes = np.mean(views or [first.votes], axis=0)
    by_a, by_b = np.logaddexp(votes[1], votes[3]), np.logaddexp(votes[2], votes[4])
    real = np.logaddexp(by_a, by_b) - votes[Vote.NOTHING]
    seen = np.logaddexp(votes[1], votes[2]) - np.logaddexp(votes[3], votes[4])
    paired = bool(beliefs.min() > 0)
    leaning = (_odds(dot_chances) * beliefs) @ [1, -1]
    return Sighting(
        (first, second),
        real_odds=float(
            np.clip(real, -MOST_ODDS, MOST_ODDS) + _odds(beliefs.max()) + (3 * beliefs.min() if paired else -1.5)
        ),
        odds_for_a=float(by_a - by_b + 0.25 * leaning),
        seen_odds=float(seen + 4 * beliefs.min()),
        paired=paired,
        belief=float(beliefs.max()),
        attached=bool(attached[int(by_a < by_b)]),
    )


def _crossed_dots(lens: Lens, blots: Blots, mirror: Mirror) -> Array:
    """Which pairs are two dots, each on the other's mark. A mark that was inked over is snug, and of one colour."""
    # On an outline, a mark looks as bold as a dot.
    on_line = blots.attached & shapely.dwithin(lens.lines, shapely.points(blots.centres_mm), 2.5)
    chances, inks = (blots.dot_chances - 0.55 * on_line)[mirror.pairs].min(1), blots.inks[mirror.pairs]
    two_pens = np.linalg.norm(hue(inks[:, 0]) - hue(inks[:, 1]), axis=1) > TWO_PENS
    share = inks.sum(2).min(1) / np.maximum(inks.sum(2).max(1), 1e-3)  # an orange dot has a third of a black one's ink
    of_two_pens = two_pens & (chances > 0.25) & (share > 0.3)
    of_one_pen = (mirror.misses_mm > LOOSE_MM) & (chances > 0.5) & (share > 0.5)
    return np.asarray((blots.beliefs[mirror.pairs].min(1) > 0.6) & (of_two_pens | of_one_pen))


def _sure_dot(sighting: Sighting, side: int) -> Sighting:
    """A sighting whose dot is known. If the lens took another blot for its mark, the mark is hidden."""
    strayed = np.hypot(*(sighting.looks[1 - side].centre_mm - sighting.looks[1 - side].patch.middle_mm)) > LOOSE_MM
    other_pen = np.linalg.norm(hue(sighting.looks[0].ink) - hue(sighting.looks[1].ink)) > TWO_PENS
    hidden = not sighting.added and (strayed or other_pen)
    return replace(
        sighting,
        real_odds=np.inf if sighting.added else MOST_ODDS,
        odds_for_a=(1 - 2 * side) * (np.inf if sighting.added else MOST_ODDS),
        seen_odds=-MOST_ODDS if hidden else sighting.seen_odds,
        sure_dot=True,
    )


def _look_at(lens: Lens, patches: list[tuple[Patch, Patch]], plain_marks: Array, far: Array) -> list[tuple[Look, Look]]:
    """Look at both patches of each pair, or only at the one that `plain_marks` indexes. `far` ones get a glance."""
    wanted = [
        (row, side) for row, mark in enumerate(plain_marks) for side in (0, 1) if mark in (side, -1) and not far[row]
    ]
    seen = dict(
        zip(wanted, lens.look([(patches[row][side], patches[row][1 - side]) for row, side in wanted]), strict=True)
    )
    seen |= {(row, mark): glance(patches[row][mark]) for row, mark in enumerate(plain_marks) if far[row]}

    def look(row: int, side: int) -> Look:
        return seen.get((row, side)) or seen[row, 1 - side].of_dot(patches[row][side])

    return [(look(row, 0), look(row, 1)) for row in range(len(patches))]


def sight_shots(lens: Lens, blots: Blots, mirror: Mirror, added_mm: Points) -> list[Sighting]:
    """Look at every pair, and opposite every lone blot and every dot that people added."""
    crossed = _crossed_dots(lens, blots, mirror)
    pairs, dots = mirror.pairs[~crossed & (mirror.misses_mm < LOOSE_MM)], mirror.pairs[crossed].ravel()
    lone = np.setdiff1d(np.flatnonzero(blots.beliefs > LONE_BELIEF), np.r_[pairs.ravel(), dots])[:MOST_LONE]
    singles = np.r_[lone, dots]
    starts = np.r_[blots.centres_mm[singles], added_mm]
    places = np.r_[blots.centres_mm[pairs], np.stack([starts, mirror.land(starts)[0]], 1)]
    beliefs, dot_chances, attached = (
        np.r_[values[pairs], np.outer(np.r_[values[singles], np.ones(len(added_mm))], [1, 0])]
        for values in (blots.beliefs, blots.dot_chances, blots.attached)
    )
    from_b = np.array([mirror.fold.half(point(place)) == "B" for place in places[:, 0]], bool)
    for values in (places, beliefs, dot_chances, attached):
        values[from_b] = values[from_b, ::-1]
    patches = [(lens.cut(on_a, mirror.fold), lens.cut(on_b, mirror.fold)) for on_a, on_b in places]
    plain = (beliefs.min(1) > PLAIN) & (np.ptp(dot_chances, axis=1) > PLAIN)
    marks = dot_chances.argmin(1)
    near_a_line = shapely.dwithin(lens.lines, shapely.points(places[np.arange(len(places)), marks]), FAR_MM)
    far = (
        (beliefs.min(1) > VERY_PLAIN)
        & (np.ptp(dot_chances, axis=1) > VERY_PLAIN)
        & (attached.sum(1) == 0)
        & ~near_a_line
    )
    looks = _look_at(lens, patches, np.where(plain, marks, -1), far)
    sightings = [_weigh(*looks[i], beliefs[i], dot_chances[i], attached[i]) for i in range(len(places))]
    for i in range(len(pairs) + len(lone), len(places)):
        sightings[i] = _sure_dot(replace(sightings[i], added=i >= len(pairs) + len(singles)), int(from_b[i]))
    return sightings


def settle_shooters(sightings: list[Sighting], shape_inks: Array) -> list[Sighting]:
    """Add what the pens' colours say of who fired."""
    real = [s for s in sightings if s.real_odds > 0]
    inks, odds = np.array([s.ink for s in real]).reshape(-1, 3), np.array([s.odds_for_a for s in real])
    extra = dict(zip(real, odds_by_colour(inks, odds, shape_inks).tolist(), strict=True))
    return [replace(s, odds_for_a=s.odds_for_a + extra.get(s, 0.0)) for s in sightings]


def seen_blot(look: Look) -> Blot | None:
    """The blot that the lens traced, if any."""
    if look.region is None:
        return None
    return Blot(point(look.centre_mm), ring(look.region), True, seen_spread_mm(look.vagueness_mm()))


def _unseen_blot(partner: Look, share: float, mirror: Mirror) -> Blot:
    (landed,), (spread,) = mirror.land(partner.centre_mm[None])
    radius = USUAL_RADIUS_MM if partner.region is None else share * np.sqrt(partner.region.area / np.pi)
    return Blot.disc(point(landed), float(radius), seen=False, spread_mm=unseen_spread_mm(float(spread)))


def as_shot(sighting: Sighting, mirror: Mirror, shot_id: str) -> Shot:
    """The shot that a sighting shows. What could not be seen is put where the fold would have put it."""
    dot = seen_blot(sighting.dot) or _unseen_blot(sighting.mark, 1 / MARK_SHARE, mirror)
    mark = (sighting.seen_odds > 0 and seen_blot(sighting.mark)) or _unseen_blot(sighting.dot, MARK_SHARE, mirror)
    p_by, p_real = nets.chance(np.array([abs(sighting.odds_for_a), sighting.real_odds])).tolist()
    return Shot(shot_id, sighting.by, dot, mark, p_by, p_real)
