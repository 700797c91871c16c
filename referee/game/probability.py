"""The chance that the state and the winner are as ruled, if the doubts about shapes and shots are independent.

It is variable elimination (Zhang and Poole, 1994): the shots that may have hit a shape are folded in, and it is then
forgotten but for whether it stands. So the cost grows in step with the shots.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress
from operator import or_
from typing import TypeAlias

import numpy as np
import shapely

from referee.game.board import PLAYERS, Board, Shape
from referee.game.figures import silhouette
from referee.game.outcome import NO_SHAPES, Outcome, outcome_from_counts
from referee.game.rules import Agreement
from referee.game.ruling import Aims, Chances, Ruling
from referee.game.state import GameState, shot_lead, taken_lead

Ways: TypeAlias = dict[tuple[int, int], float]  # of one shot: the bits of the shapes hit, and the step in A's lead
States: TypeAlias = dict[tuple[int, int, int, int], float]  # those bits, A's lead, and what A and B have standing

NEGLIGIBLE = 1e-6  # a hundred such chances together are the least that `evidence.logit` tells from none
REACH_MM = 8.0  # a blot whose middle is further from a shape misses it, however wide it is and however ill measured
NONE_DRAWN, SEVERAL = -1, 2  # no outcome tells more than two shapes standing from two


def chance_as_ruled(board: Board, rulings: Sequence[Ruling], maybes: Sequence[Chances], state: GameState) -> float:
    """`maybes` holds what each of the board's `maybe_shots` may have done."""
    # What followed the end counts for nothing, and where the order is known it alone says whose turn it is.
    ended, agreement = state.at_the_end, state.agreement
    effects, lead = ended.effects, ended.lead - ended.counted_lead
    shots = [*(ruling.chances for ruling in rulings[: len(effects)]), *maybes]
    bits = {shape.id: 1 << index for index, shape in enumerate(board.shapes + board.maybe_shapes)}
    on_maybes = _on_maybe_shapes(board, len(effects), agreement)
    wholes = {shape.id: shape.part_of for shape in board.maybe_shapes}
    ways = [_ways(own, other, bits, wholes, agreement) for own, other in zip(shots, on_maybes, strict=True)]

    # Most shapes are taken beyond doubt, and most shots can then change nothing but the lead.
    spared = dict.fromkeys(bits.values(), 1.0)
    for shot in ways:
        for bit in {hit for hit, _ in shot} & spared.keys():
            spared[bit] *= 1 - sum(chance for (hit, _), chance in shot.items() if hit == bit)
    sure = sum(bit for bit, chance in spared.items() if chance < NEGLIGIBLE)
    figures = sorted(_figures(board), key=lambda figure: -figure[0].p_real * spared[bits[figure[0].id]])
    masks = [sum(bits[shape.id] for shape in figure) for figure in figures]
    by_figure: list[list[Ways]] = [[] for _ in range(len(figures) + 1)]  # each shot under the first that it may hit
    for shot in (_less(shot, sure) for shot in ways):
        reach = reduce(or_, (hit for hit, _ in shot))
        by_figure[next((index for index, mask in enumerate(masks) if reach & mask), -1) if reach else -1].append(shot)

    halves = [sum(bits[s.id] for s in board.shapes + board.maybe_shapes if s.owner == p) for p in PLAYERS]
    states: States = {(0, lead if agreement.rules.plays_round_out else 0, NONE_DRAWN, NONE_DRAWN): 1.0}
    for figure, own_shots in zip(figures, by_figure, strict=False):
        for shot in own_shots:
            states = _after_shot(states, shot, halves, agreement)
        states = _after_figure(states, figure, bits, sure, agreement)
    return _chance_of(state.outcome, states, by_figure[-1], agreement)


def _on_maybe_shapes(board: Board, count: int, agreement: Agreement) -> list[Chances]:
    """They are measured apart from the listed shapes, since a ring round a mark must not take a hit from one."""
    shots = board.shots[:count] + board.maybe_shots
    if not board.maybe_shapes or not shots:
        return [{}] * len(shots)
    blots = np.asarray(shapely.points([(shot.mark.centre_mm, shot.dot.centre_mm) for shot in shots]))
    regions = np.array([silhouette(shape) for shape in board.maybe_shapes], object)
    is_near = np.asarray(shapely.dwithin(regions, blots[..., None], REACH_MM).any(axis=(1, 2)))
    near = tuple(compress(shots, is_near))
    rulings = iter(Aims(replace(board, shapes=board.maybe_shapes), near).rulings(agreement) if near else ())
    return [next(rulings).chances if own else {} for own in is_near]


def _ways(
    chances: Chances,
    on_maybes: Chances,
    bits: Mapping[str, int],
    wholes: Mapping[str, str | None],
    agreement: Agreement,
) -> Ways:
    ways: Ways = defaultdict(float)
    for effect, chance in chances.items():
        if chance < NEGLIGIBLE:
            continue
        step = shot_lead(effect.by) if agreement.rules.plays_round_out else 0
        hit, left = bits[effect.target] if effect.target else 0, 1.0
        for other, joint in on_maybes.items():
            if not other.target or other.by != effect.by or joint < NEGLIGIBLE:
                continue
            if wholes[other.target] is None:
                share = min(left, joint / sum(p for each, p in on_maybes.items() if each.by == effect.by))
                ways[hit | bits[other.target], step] += chance * share
                left -= share
            elif wholes[other.target] == effect.target:  # then the hit is on the piece, and not on the rest
                share = min(left, joint / chance)
                ways[bits[other.target], step] += chance * share
                left -= share
        ways[hit, step] += chance * left
    return ways


def _less(shot: Ways, bits: int) -> Ways:
    ways: Ways = defaultdict(float)
    for (hit, step), chance in shot.items():
        ways[hit & ~bits, step] += chance
    return ways


def _figures(board: Board) -> Iterator[list[Shape]]:
    """Each shape, followed by all that may be a part of it."""
    shapes = {shape.id: shape for shape in board.shapes + board.maybe_shapes}
    figures: dict[str, list[Shape]] = {}
    for shape in shapes.values():
        chain = [shape]
        while (whole := shapes.get(chain[-1].part_of or "")) and whole not in chain:
            chain.append(whole)
        root = min(chain, key=lambda each: each.id) if whole else chain[-1]  # two may each be a part of the other
        figures.setdefault(root.id, [root]).extend([shape] * (shape is not root))
    return iter(figures.values())


def _after_shot(states: States, shot: Ways, halves: Sequence[int], agreement: Agreement) -> States:
    after: States = defaultdict(float)
    for (hits, lead, a, b), mass in states.items():
        # Once a side is known to have enough standing, its other shapes matter no more, and nor may the lead.
        open_bits = halves[0] * (a < SEVERAL) | halves[1] * (b < SEVERAL)
        may_draw = open_bits and (agreement.extra_shot or max(a, b) < SEVERAL)
        if may_draw and agreement.extra_shot and agreement.rules.plays_round_out:  # each loss shifts the lead
            open_bits = halves[0] | halves[1]
        for (hit, step), chance in shot.items():
            after[(hits | hit) & open_bits, lead + step if may_draw else 0, a, b] += mass * chance
    return {state: mass for state, mass in after.items() if mass > NEGLIGIBLE}


def _after_figure(
    states: States, figure: Sequence[Shape], bits: Mapping[str, int], sure: int, agreement: Agreement
) -> States:
    own, side = sum(bits[shape.id] for shape in figure), PLAYERS.index(figure[0].owner)
    counts = {
        hits: list(_standing(figure, [bool((hits | sure) & bits[shape.id]) for shape in figure]))
        for hits in {state[0] & own for state in states}
    }
    step = taken_lead(figure[0].owner, agreement) * agreement.rules.plays_round_out
    after: States = defaultdict(float)
    for (hits, lead, *before), mass in states.items():
        for count, lost, chance in counts[hits & own]:
            left = [*before]
            if count != NONE_DRAWN:
                left[side] = min(max(left[side], 0) + count, SEVERAL)
            if min(left) > 0 or (left[side] > 0 and not agreement.rules.plays_round_out):  # one is as good as several
                left = [SEVERAL if each > 0 else each for each in left]
            after[hits & ~own, lead + lost * step, left[0], left[1]] += mass * chance
    return {state: mass for state, mass in after.items() if mass > NEGLIGIBLE}


def _standing(figure: Sequence[Shape], hit: Sequence[bool]) -> Iterator[tuple[int, int, float]]:
    """How many shapes of one figure may stand, and be lost. A hit on a part that is no shape takes the whole."""
    ways = {(hit[0], NONE_DRAWN, 0): 1.0}
    for part, is_hit in zip(figure[1:], hit[1:], strict=True):
        before, ways = ways, defaultdict(float)
        for (taken, count, lost), chance in before.items():
            ways[taken or is_hit, count, lost] += chance * (1 - part.p_real)
            ways[taken, max(count, 0) + (not is_hit), lost + is_hit] += chance * part.p_real
    for (taken, count, lost), chance in ways.items():
        yield max(count, 0) + (not taken), lost + taken, chance * figure[0].p_real
        yield count, lost, chance * (1 - figure[0].p_real)


def _chance_of(outcome: Outcome, states: States, idle_shots: Sequence[Ways], agreement: Agreement) -> float:
    """With the shots that take nothing, whose steps in the lead are simply convolved."""
    steps = np.ones(1)
    for shot in idle_shots if agreement.rules.plays_round_out else ():
        steps = np.convolve(steps, [shot.get((0, step), 0.0) for step in (-1, 0, 1)])
    leads = [(int(index) - len(steps) // 2, float(steps[index])) for index in np.flatnonzero(steps > NEGLIGIBLE)]
    masses = [0.0, 0.0]
    for (_, lead, a, b), mass in states.items():
        for step, chance in leads:
            found = NO_SHAPES if NONE_DRAWN in (a, b) else outcome_from_counts(a, b, lead + step, agreement)
            masses[found.result == outcome.result] += mass * chance
    return masses[True] / sum(masses)
