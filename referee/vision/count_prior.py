"""Weighing doubtful candidates against what the rules say of their numbers on the two halves.

Each half's count is a Poisson binomial variable. A prior over the pair of counts ties the halves together.
"""

from collections.abc import Callable

import numpy as np

from referee.common.arrays import Array
from referee.game.evidence import expit

SETTLED_ODDS = 12.0  # no prior moves a candidate that is so sure, so it is only counted
MOST_DOUBTFUL = 24  # on a half; any more, which are the surest, go by their own odds


def _distributions(chances: Array) -> Array:
    """The chance of each count. Row `n` leaves out candidate `n`, and the last row leaves out none."""
    counts = np.tile(np.eye(1, len(chances) + 1), (len(chances) + 1, 1))
    for each in (chances * (1 - np.eye(len(chances) + 1, len(chances)))).T[..., None]:
        moved = counts * each
        counts -= moved
        counts[:, 1:] += moved[:, :-1]
    return counts


def settle(odds: Array, sides: Array, prior: Callable[[Array, Array], Array]) -> tuple[Array, Array]:
    """The likeliest set of candidates, and the chance of each, given a prior weight for each pair of counts."""
    chances, listed = expit(odds), odds >= SETTLED_ODDS
    doubtful, counts, spreads = [], [], []
    for side in (0, 1):
        rows = np.flatnonzero((sides == side) & (np.abs(odds) < SETTLED_ODDS))
        rows = rows[np.argsort(np.abs(odds[rows]), kind="stable")]
        listed[rows[MOST_DOUBTFUL:]] = odds[rows[MOST_DOUBTFUL:]] > 0
        doubtful.append(rows := np.array(sorted(rows[:MOST_DOUBTFUL], key=lambda row: -odds[row]), int))
        counts.append((listed & (sides == side)).sum() + np.arange(len(rows) + 1))
        spreads.append(_distributions(chances[rows]))
    weights = prior(counts[0][:, None], counts[1][None])
    joint = weights * np.outer(spreads[0][-1], spreads[1][-1])
    best_sets = weights * np.outer(*(np.exp(np.cumsum([0, *odds[rows]])) for rows in doubtful))
    likeliest, posterior = np.unravel_index(best_sets.argmax(), joint.shape), chances.copy()
    for side, support in enumerate((weights @ spreads[1][-1], spreads[0][-1] @ weights)):
        rows = doubtful[side]
        listed[rows[: likeliest[side]]] = True
        posterior[rows] *= spreads[side][:-1, :-1] @ support[1:] / joint.sum()
    return listed, np.minimum(posterior, 1)
