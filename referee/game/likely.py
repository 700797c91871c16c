"""The set of likely games: every way in which the doubtful ink may have fallen, weighed by what the game guarantees.

Shapes and shots are independent until the guarantees tie them, so the sum is exact and cheap: each half is a table of
the shapes drawn and standing, and the lead in turns is a convolution. All doubt of a verdict comes from this set.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from referee.common.arrays import Array
from referee.game.board import PLAYERS, Player, Shape, opponent
from referee.game.guarantees import MISCOUNTED, PLAYED_ON, UNEVEN_TURNS, set_prior
from referee.game.outcome import outcome_from_counts
from referee.game.rules import Agreement
from referee.game.state import GameState, shot_lead, taken_lead

RESULTS = (("in-progress", None), ("won", "A"), ("won", "B"), ("draw", None), ("undetermined", None))
SEVERAL = 2  # no outcome tells more shapes standing from this many
MOST_LOST = 2  # shapes on a half that the reading missed outright
LOST_STANDS = 0.3  # the chance that such a shape was not hit
TINY = 1e-300
SHIFTS = np.fft.fftfreq(16, 1 / 16).astype(int)  # by which the true lead in turns may differ from the counted one


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The chance of each thing by itself. The axes are the likely rule sets, the shots and the shapes."""

    rules: Array  # (rules,): the weight of each
    real: Array  # (shapes,): that it is a shape of its own
    hits: Array  # (rules, shots, shapes)
    fired: Array  # (shots, 2): that A fired it, and that B did


@dataclass(frozen=True, eq=False)
class Masses:
    """The weight of the likely games under each of some beliefs, which is the first axis."""

    results: Array  # (beliefs, rules, `RESULTS`)
    score: Array  # (beliefs, rules): of those with the score as it was ruled


@dataclass(frozen=True, eq=False)
class LikelyGames:
    """The games that a sheet may show."""

    state: GameState  # as ruled, at the shot that ended it if that is known
    agreements: Sequence[Agreement]  # the likely ones, and the one that it was ruled by first
    shapes: Sequence[Shape]  # the listed ones, and then the maybes
    beliefs: Beliefs
    lost_hits: Array  # for each shape, the chance of a hit that the reading missed outright
    lost_shapes: Array  # and for each side, of a shape
    lost_shots: Array  # and of a shot
    disputed: Array  # (rules, shapes): the chance that the players stopped, though it stands
    unfinished: float  # the weight of a game that plainly goes on
    shapes_each: int | None
    unequal: bool  # whether people say that the sets differ

    @cached_property
    def as_read(self) -> Masses:
        """The chances before any answer, which add up to 1."""
        return self._scaled(self._unscaled, [self.beliefs])

    @property
    def p_outcome(self) -> float:
        """The chance that the state and the winner are as ruled."""
        if self.state.outcome.reason == "no-shapes":
            return 0.0
        return float(self.as_read.results[..., RESULTS.index(self.state.outcome.result)].sum())

    @property
    def p_score(self) -> float:
        """The chance that each side drew, and has left, as many shapes as was ruled."""
        return float(self.as_read.score.sum())

    def given(self, beliefs: Sequence[Beliefs]) -> Masses:
        """The chances under other beliefs, on the scale of `as_read`. Those of a question's answers add up to it."""
        return self._scaled(self._masses(beliefs), beliefs)

    def by_counts(self, counts: Sequence[int]) -> Array:
        """The chance of each result, if both sides drew each of these numbers, and then if they drew any others."""
        by_a, by_b = self._drawn
        masses = (self._masses([self.beliefs], (by_a == count) & (by_b == count)) for count in counts)
        equal = np.array([self._scaled(each, [self.beliefs]).results.sum((0, 1)) for each in masses])
        return np.vstack([equal, self.as_read.results.sum((0, 1)) - equal.sum(0)])

    @cached_property
    def _unscaled(self) -> Masses:
        return self._masses([self.beliefs])

    def _scaled(self, masses: Masses, beliefs: Sequence[Beliefs]) -> Masses:
        """What the guarantees say of the rule sets is in their weights already."""
        weights = np.array([each.rules for each in beliefs]) / self._unscaled.results.sum(2)
        return Masses(masses.results * weights[..., None], masses.score * weights)

    @cached_property
    def _drawn(self) -> tuple[Array, ...]:
        """The numbers of shapes that A may have drawn, as a column, and those of B, as a row."""
        most = (sum(shape.owner == player for shape in self.shapes) + MOST_LOST for player in PLAYERS)
        return np.ix_(*(np.arange(count + 1) for count in most))

    def _masses(self, beliefs: Sequence[Beliefs], allowed: Array | bool = True) -> Masses:
        real, (by_a, by_b) = np.array([each.real for each in beliefs])[:, None], self._drawn
        spared = np.array([(1 - each.hits).prod(1) for each in beliefs]) * (1 - self.lost_hits)
        sets = (by_a != by_b if self.unequal else set_prior(by_a, by_b, self.shapes_each)) * (by_a * by_b > 0) * allowed
        ends = np.einsum("kl,rlabe->krabe", self._leads(np.array([each.fired for each in beliefs])), self._ends)
        # The second of each pair counts only the shapes that plainly stand.
        halves = [
            self._half(player, real[None], np.array([spared, spared * (1 - self.disputed)])) for player in PLAYERS
        ]
        a, b = (np.add.reduceat(half, range(SEVERAL + 1), axis=4) for half in halves)
        results, plainly = np.einsum("pkrab,krabe->pkre", a.swapaxes(3, 4) @ sets @ b, ends)
        goes_on = 1 - (1 - self.unfinished) * np.minimum(plainly[..., 0] / (results[..., 0] + TINY), 1)
        results[..., 0] *= goes_on
        drawn = [sum(shape.owner == player for shape in self.state.shapes) for player in PLAYERS]
        left = [len(self.state.standing(player)) for player in PLAYERS]
        score = halves[0][0, ..., drawn[0], left[0]] * halves[1][0, ..., drawn[1], left[1]] * sets[*drawn]
        end = ends[:, :, *np.minimum(left, SEVERAL)]
        return Masses(results, score * (end[..., 0] * goes_on + end[..., 1:].sum(2)))

    def _half(self, player: Player, real: Array, spared: Array) -> Array:
        """The chance of each number of shapes drawn, and of each number standing."""
        own = {shape.id: (index, shape) for index, shape in enumerate(self.shapes) if shape.owner == player}
        wholes = {name for name, (_, shape) in own.items() if shape.part_of is None}
        table = np.zeros((*spared.shape[:-1], *[len(own) + MOST_LOST + 1] * 2))
        table[..., 0, 0] = 1
        real, spared = (np.moveaxis(each, -1, 0)[..., None, None] for each in (real, spared))
        for whole, shape in (each for each in own.values() if each[1].part_of not in wholes):
            struck = np.zeros_like(table)  # a hit on a part that is no shape of its own takes the whole
            for part in (index for index, each in own.values() if each.part_of == shape.id and shape.id in wholes):
                through_part = table * (1 - real[part]) * (1 - spared[part])
                table, struck = (_with_shape(each, real[part], spared[part]) for each in (table, struck))
                table, struck = table - through_part, struck + through_part
            table = _with_shape(table, real[whole], spared[whole]) + _with_shape(struck, real[whole], 0.0)
        for _ in range(MOST_LOST):
            table = _with_shape(table, self.lost_shapes[PLAYERS.index(player)] / MOST_LOST, LOST_STANDS)
        return table

    def _leads(self, fired: Array) -> Array:
        """The chance of each of `SHIFTS`, by the Fourier transform. Where the order is known, so is the lead."""
        if self.state.ordered:
            return np.tile(SHIFTS == 0, (len(fired), 1))
        step = np.exp(2j * np.pi * SHIFTS / len(SHIFTS))
        steps = np.array([step, 1 / step]) - 1
        counted = sum(shot_lead(effect.by) for effect in self.state.effects)
        spectrum = (1 + fired @ steps).prod(1) * (1 + self.lost_shots[:, None] * steps).prod(0) / step**counted
        return np.asarray(np.maximum(np.fft.fft(spectrum).real / len(SHIFTS), 0))

    @cached_property
    def _ends(self) -> Array:
        """By rule set, shift of the lead and each side's shapes standing: the weight, at the result that follows."""
        state = self.state
        ruled = [len(state.standing(player)) for player in PLAYERS]
        finished = state.finished if state.outcome.reason == "finished-first" else None
        ends = np.zeros((len(self.agreements), len(SHIFTS), SEVERAL + 1, SEVERAL + 1, len(RESULTS)))
        for (row, agreement), shift, left in product(enumerate(self.agreements), SHIFTS, np.ndindex(ends.shape[2:4])):
            more_taken = (was - now if min(was, now) < SEVERAL else 0 for was, now in zip(ruled, left, strict=True))
            lead = state.lead + int(shift)
            lead += sum(taken_lead(player, agreement) * more for player, more in zip(PLAYERS, more_taken, strict=True))
            outcome = outcome_from_counts(*left, lead, agreement, finished)
            weight = UNEVEN_TURNS if abs(lead) > 1 and not state.ordered else 1.0
            weight *= PLAYED_ON if outcome.state == "undetermined" else 1
            weight *= MISCOUNTED if finished and left[PLAYERS.index(opponent(finished))] else 1
            ends[row, shift, *left, RESULTS.index(outcome.result)] = weight
        return ends


def _with_shape(table: Array, real: Array | float, spared: Array | float) -> Array:
    """A half's table with one more shape that may be drawn, and may stand."""
    after, drawn = table * (1 - real), table[..., :-1, :] * real
    after[..., 1:, :] += drawn * (1 - spared)
    after[..., 1:, 1:] += drawn[..., :-1] * spared
    return after


def with_shape_known(beliefs: Beliefs, shape: int, *, is_real: bool) -> Beliefs:
    """The beliefs after an answer about one shape, weighed by the chance of that answer."""
    real = beliefs.real.copy()
    chance, real[shape] = real[shape] if is_real else 1 - real[shape], is_real
    return replace(beliefs, rules=beliefs.rules * chance, real=real)


def with_shot_known(beliefs: Beliefs, shot: int, chance: float, hits: Array, fired: Array) -> Beliefs:
    """The same for one shot, whose `hits` by rule set and whose `fired` are given for that answer."""
    known = Beliefs(beliefs.rules * chance, beliefs.real, beliefs.hits.copy(), beliefs.fired.copy())
    known.hits[:, shot], known.fired[shot] = np.clip(hits, 0, 1), fired
    return known
