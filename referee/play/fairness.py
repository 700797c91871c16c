"""How hard a half is: the shots that a simulated player needs to hit all its shapes.

Dealing rests on these ratings, so they use only arithmetic that is exact to the last digit on every machine.
"""

import numpy as np

from referee.common.arrays import Array
from referee.game.rules import RuleSet
from referee.play.aim import spread_mm
from referee.play.lots import Lots

GAMES = 500  # for each half; the difference between two halves' ratings is then good to about 1%
MARK_RADIUS_MM = 1.0  # of an ordinary dot's mark
HALF_LINE_MM = 0.25  # from the middle of an outline to the bare paper
GAIN_MM = {"deepest": MARK_RADIUS_MM - HALF_LINE_MM, "outermost": -MARK_RADIUS_MM - HALF_LINE_MM, "centre": 0.0}


def rate_halves(lots: Lots, rules: RuleSet, widths_mm: Array, centres_mm: Array, edges_mm: Array) -> list[float]:
    """The mean number of shots that clear each of several halves, which hold the same shapes in different places.

    `widths_mm` is (shapes,), `centres_mm` (halves, shapes, 2), and `edges_mm`, the distance of each centre from the
    nearest edge, (halves, shapes). A shape counts as a disc of its area. The player takes the easiest shape that
    stands and stays on it, and every mark helps the next shots. All halves meet the same luck.
    """
    halves, count = edges_mm.shape
    radii = widths_mm / 2 + GAIN_MM[rules.deciding_point]
    half, game = np.divmod(np.arange(halves * GAMES), GAMES)
    standing, to_mark = np.ones((len(half), count), bool), np.full((len(half), count), np.inf)
    target, shots = np.full(len(half), -1), np.zeros(halves, np.int64)
    while len(half):
        rows, xs, ys = np.arange(len(half)), centres_mm[half, :, 0], centres_mm[half, :, 1]
        spreads = spread_mm(edges_mm[half], to_mark)
        easiest = np.where(standing, radii / spreads, 0).argmax(axis=1)
        target = np.where((target >= 0) & standing[rows, target], target, easiest)
        errors = lots.errors(2, GAMES)[:, game] * spreads[rows, target]
        across, down = xs - (xs[rows, target] + errors[0])[:, None], ys - (ys[rows, target] + errors[1])[:, None]
        distances = np.sqrt(across * across + down * down)
        standing, to_mark = standing & (distances > radii), np.minimum(to_mark, distances)
        shots += np.bincount(half, minlength=halves)
        left = standing.any(axis=1)
        half, game, target, standing, to_mark = half[left], game[left], target[left], standing[left], to_mark[left]
    return [total / GAMES for total in shots.tolist()]
