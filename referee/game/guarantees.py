"""How often sheets break what the game guarantees. The reader and the likely games are weighed by the same shares."""

import numpy as np

from referee.common.arrays import Array

UNEQUAL_SETS = 0.02  # the share of sheets on which one side drew a shape more than the other
MISCOUNTED = 1e-7  # the weight left to each shape more or fewer than people said that they drew
UNEVEN_TURNS = 0.08  # the share of sheets whose counts of shots cannot come from taking turns, as with extra shots
PLAYED_ON = 0.05  # and of those on which play went on after a win, until both sides were out
UNFINISHED = 0.1  # how often a turn is photographed that plainly did not end the game, beside one that did
LEFT_UNFINISHED = "left-unfinished"  # the doubt of a game that was followed until play stopped, with no winner


def set_prior(by_a: Array, by_b: Array, shapes_each: int | None = None) -> Array:
    """The prior weight of each pair of numbers of shapes drawn."""
    if shapes_each is None:
        return np.asarray(UNEQUAL_SETS ** np.sqrt(np.abs(by_a - by_b)))
    return np.asarray(MISCOUNTED ** (np.sqrt(np.abs(by_a - shapes_each)) + np.sqrt(np.abs(by_b - shapes_each))))
