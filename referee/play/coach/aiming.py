"""Where a player's marks fell about their targets, and whether they lean one way by more than chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from referee.common.arrays import Array
from referee.game.board import Player, Shape, opponent
from referee.game.judgement import Judgement
from referee.game.ruling import Ruling
from referee.play.aim import bearings
from referee.play.coach.order import Fired
from referee.play.hiding import centres_mm

Lean: TypeAlias = Literal["short", "long", "left", "right"]

FARTHEST_MISS_MM = 45.0  # from a shape's middle; a mark that is farther from all of them could be meant for any
CLEARLY_NEARER = 1.3  # a miss is meant for a shape if the next is this many times as far
# For each of two directions and two players, so that under 10% of games between unbiased players get a false claim.
# Edges and neighbours skew even a fair player's errors a little, and at 0.02 some simulated games came to 9%.
FALSE_CLAIM = 0.016
FEWEST_SHOTS = 7  # fewer fall all to one side by chance more often than that
LEAST_BIAS_MM = 2.0  # a smaller one is about a dot's width, and nobody could correct it


@dataclass(frozen=True)
class Offset:
    """Where one mark fell from the middle of its target, as the shooter faces the fold."""

    shot_id: str
    target: str
    hit: bool
    long_mm: float
    right_mm: float


@dataclass(frozen=True)
class Grouping:
    """A player's shots whose target can be told."""

    fired: int  # with those whose target cannot
    offsets: tuple[Offset, ...]
    mean_mm: tuple[float, float] | None  # long and right; None with no offsets
    leans: tuple[Lean, ...]  # only those that the number of shots supports


def is_sure(ruling: Ruling) -> bool:
    """Whether a shot landed, and is not in doubt as the other player's or as no shot at all."""
    return ruling.call != "void" and not {"who", "whether"} & set(ruling.questions)


def grouping_of(judgement: Judgement, player: Player, shots: Fired) -> Grouping:
    """A shot was meant for the shape that it hit or is clearly nearest to, of those not known to have been taken."""
    axes, standing = bearings(judgement.board.fold, player), judgement.shapes(opponent(player))
    offsets = list(_offsets(shots.undated, standing, axes))
    for stretch in shots.stretches:
        offsets += _offsets(stretch, standing, axes)
        standing = [shape for shape in standing if all(ruling.target != shape.id for ruling in stretch)]
    fired = len(shots.every)
    if not offsets:
        return Grouping(fired, (), None, ())
    longs, rights = np.array([(offset.long_mm, offset.right_mm) for offset in offsets]).T
    leans = (*_lean(longs, ("short", "long")), *_lean(rights, ("left", "right")))
    return Grouping(fired, tuple(offsets), (float(longs.mean()), float(rights.mean())), leans)


def chance_of_lean(errors_mm: Array) -> float:
    """How often errors that are as likely one way as the other lean this far, either way: Wilcoxon's signed ranks.

    It is exact for any number of shots, and holds when some are far wilder than others, as first shots are.
    """
    ranks = np.argsort(np.argsort(np.abs(errors_mm))) + 1
    chances = np.ones(1)  # of each sum of the ranks that fall to one side
    for rank in range(1, len(ranks) + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = ranks.sum() - max(ranks[errors_mm > 0].sum(), ranks[errors_mm < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def _offsets(rulings: Sequence[Ruling], targets: Sequence[Shape], axes: Array) -> Iterator[Offset]:
    ids, middles = [shape.id for shape in targets], centres_mm(targets)
    for ruling in filter(is_sure, rulings if targets else ()):
        steps = np.subtract(ruling.shot.mark.centre_mm, middles) @ axes.T
        hit = ruling.target in ids
        index = ids.index(str(ruling.target)) if hit else _clearly_nearest(np.linalg.norm(steps, axis=1))
        if index is not None:
            yield Offset(ruling.shot.id, ids[index], hit, *steps[index].tolist())


def _clearly_nearest(distances_mm: Array) -> int | None:
    nearest, rival = np.sort(np.append(distances_mm, np.inf))[:2]
    return int(distances_mm.argmin()) if nearest <= min(FARTHEST_MISS_MM, rival / CLEARLY_NEARER) else None


def _lean(errors_mm: Array, names: Sequence[Lean]) -> tuple[Lean, ...]:
    side = 1 if np.median(errors_mm) > 0 else -1
    if side * errors_mm.mean() < LEAST_BIAS_MM or chance_of_lean(errors_mm) > FALSE_CLAIM:
        return ()
    return (names[side > 0],)
