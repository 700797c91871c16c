"""Naming the players' pens from the best evidence so far."""

from dataclasses import replace

import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.game.board import PLAYERS, Player, opponent
from referee.live.detection.colours import Colours
from referee.photo.reading import Reading
from referee.vision.ink.density import hue_gap
from referee.vision.ink.pens import TWO_PENS, name_ink, name_pens

GREYS = ("pencil", "black")


def with_pens(reading: Reading, colours: Colours, used: set[str]) -> Reading:
    """The reading with its pens seen once more. A name that people have `used` holds, and two pens stay two."""
    dots = {p: np.reshape([s.dot.centre_mm for s in reading.shots if s.by == p], (-1, 2)) for p in PLAYERS}
    lines = {p: _lines(reading, p) for p in PLAYERS}
    marks = np.reshape([shot.mark.centre_mm for shot in reading.shots], (-1, 2))
    inks: dict[Player, Array] = {}
    for player in PLAYERS:
        dot = colours.ink(dots[player], np.vstack([marks, *lines.values()]))
        line = colours.ink(lines[player], np.vstack([marks, dots[opponent(player)]]))
        if (ink := _best(dot, line)) is None:
            return reading
        inks[player] = ink
    if (fired := min(map(len, dots.values()))) > 1 and len(reading.pens) == 2:  # one frame's light must not sway them
        before = {p: -np.log(np.maximum(reading.pens[p].rgb[::-1], 1) / 255) for p in PLAYERS}
        inks = {p: before[p] + (inks[p] - before[p]) / min(fired, 3) for p in PLAYERS}
    pens = name_pens({p: [inks[p]] * bool(fired) for p in PLAYERS}, np.array([inks[p] for p in PLAYERS]))
    was, now = ({pen.name for pen in each.values()} for each in (reading.pens, pens))
    if not was or (was & used) - now or (reading.shots and (not fired or len(now) < len(was))):
        return reading
    return replace(reading, pens=pens)


def _lines(reading: Reading, player: Player) -> Points:
    rings = [shapely.LinearRing(shape.outline_mm) for shape in reading.shapes if shape.owner == player]
    points = [shapely.get_coordinates(ring.interpolate(np.arange(0, ring.length, 2.0))) for ring in rings]
    return np.vstack([np.zeros((0, 2)), *points])


def _best(dot: Array | None, line: Array | None) -> Array | None:
    """A long line holds more colour than a dot, but may be printed, or in another pen."""
    if dot is None or line is None:
        return line if dot is None else dot
    if name_ink(line).name in GREYS or hue_gap(dot, line) > TWO_PENS:
        return dot
    return np.asarray((dot + line) / 2)
