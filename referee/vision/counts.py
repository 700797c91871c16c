"""Weighing doubtful candidates against what the rules say of their numbers on the two halves.

Each half's count is a Poisson binomial variable. A prior over the pair of counts ties the halves together.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from referee.arrays import Array
from referee.evidence import expit

SETTLED_ODDS = 12.0  # no prior moves a candidate that is so sure, so it is only counted
MOST_DOUBTFUL = 24  # on a half; the least likely of more are left out


def _distribution(chances: Array) -> Array:
    return np.asarray(reduce(lambda so_far, p: np.convolve(so_far, (1 - p, p)), chances, np.ones(1)))


def settle(odds: Array, sides: Array, prior: Callable[[Array, Array], Array]) -> tuple[Array, Array]:
    """Which candidates to list, and the chance of each, given a prior weight for each count on A's half and on B's."""
    chances, listed = expit(odds), odds >= SETTLED_ODDS
    doubtful, counts, spreads = [], [], []
    for side in (0, 1):
        rows = np.flatnonzero((sides == side) & (np.abs(odds) < SETTLED_ODDS))
        rows = rows[np.argsort(np.abs(odds[rows]), kind="stable")]
        listed[rows[MOST_DOUBTFUL:]] = odds[rows[MOST_DOUBTFUL:]] > 0
        doubtful.append(rows := np.array(sorted(rows[:MOST_DOUBTFUL], key=lambda row: -odds[row]), int))
        counts.append((listed & (sides == side)).sum() + np.arange(len(rows) + 1))
        spreads.append(_distribution(chances[rows]))
    weights = prior(counts[0][:, None], counts[1][None])
    joint = weights * np.outer(*spreads)
    likeliest, posterior = np.unravel_index(joint.argmax(), joint.shape), chances.copy()
    for side, support in enumerate((weights @ spreads[1], spreads[0] @ weights)):
        rows = doubtful[side]
        listed[rows[: likeliest[side]]] = True
        for place, row in enumerate(rows):
            posterior[row] *= _distribution(chances[np.delete(rows, place)]) @ support[1:] / joint.sum()
    return listed, np.minimum(posterior, 1)
