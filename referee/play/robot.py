"""The robot, which places its shapes and aims by the published advice, with a person's error and bias."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator

from referee.common.arrays import Points
from referee.game.board import Player, Point, Shape, Shot, opponent
from referee.play.aim import Aid, Aim, aim_dot, edge_distances_mm, spread_mm
from referee.play.hiding import centres_mm, hidden
from referee.play.match import DOT_RADIUS_MM, Match


@dataclass(frozen=True)
class Level:
    """How well the robot plays. The levels differ in skill, and follow the same advice."""

    scatter: float  # times an ordinary player's spread
    bias_mm: float  # its direction is drawn for each game
    watches: bool  # whether it aims from the other player's dots too, and not only its own
    rounds: int  # how many times it looks for a safer place for each of its shapes


LEVELS = {
    "easy": Level(scatter=2.0, bias_mm=14.0, watches=False, rounds=1),
    "medium": Level(scatter=1.3, bias_mm=8.0, watches=True, rounds=2),
    "hard": Level(scatter=0.7, bias_mm=3.0, watches=True, rounds=3),
}


@dataclass(frozen=True)
class Robot:
    """One robot for one game."""

    level: Level
    aim: Aim


def make_robot(level: Level, rng: Generator) -> Robot:
    """A robot of this level, with a bias of its own."""
    turn = rng.uniform(0, math.tau)
    return Robot(level, Aim(level.scatter, level.bias_mm * math.cos(turn), level.bias_mm * math.sin(turn)))


def place_shapes(robot: Robot, shapes: Sequence[Shape], half: shapely.Polygon, rng: Generator) -> list[Shape]:
    """Its shapes, which start at lawful places, moved apart and away from the edges."""
    own = list(shapes)
    for _ in range(robot.level.rounds):
        for index in rng.permutation(len(own)).tolist():
            own[index] = hidden(own[index], own, half, rng)
    return own


def choose_dot(robot: Robot, match: Match, player: Player, rng: Generator) -> Point:
    """Its next dot. It goes by what is on the sheet, and never asks the fold where a dot would land."""
    x, y = centres_mm([choose_target(robot, match, player)])[0]
    edge_mm = float(edge_distances_mm(match.halves[opponent(player)], np.array([x, y])))
    aids = _aids(robot, match.board.shots, player)
    return on_half(aim_dot(rng, robot.aim, match.board.fold, (x, y), edge_mm, aids), match.halves[player])


def choose_target(robot: Robot, match: Match, player: Player) -> Shape:
    """The shape that it stays on until it is taken. Each is the easiest that was left when the one before fell."""
    shapes = [shape for shape in match.board.shapes if shape.owner != player]
    middles = centres_mm(shapes)
    edges_mm = edge_distances_mm(match.halves[opponent(player)], middles)
    left = list(range(len(shapes)))

    def easiest(fired: int) -> int:
        blots = [far for _, far in _aids(robot, match.board.shots[:fired], player)]
        return left[int(np.argmin(spread_mm(edges_mm[left], _nearest_guides_mm(middles[left], blots))))]

    target = easiest(0)
    for fired, ruling in enumerate(match.rulings, 1):
        left = [index for index in left if shapes[index].id != ruling.target]
        if target not in left:
            target = easiest(fired)
    return shapes[target]


def on_half(dot_mm: Point, half: shapely.Polygon) -> Point:
    """A dot as a pen would make it: a hand that strays off its half stops at the edge."""
    line = shapely.shortest_line(half.buffer(-DOT_RADIUS_MM), shapely.Point(dot_mm))
    x, y = shapely.get_coordinates(line)[0].round(1).tolist()
    return x, y


def _aids(robot: Robot, shots: Sequence[Shot], player: Player) -> list[Aid]:
    own = [(shot.dot.centre_mm, shot.mark.centre_mm) for shot in shots if shot.by == player]
    theirs = [(shot.mark.centre_mm, shot.dot.centre_mm) for shot in shots if shot.by != player]
    return own + theirs if robot.level.watches else own


def _nearest_guides_mm(middles: Points, blots: Sequence[Point]) -> Points:
    """From each shape to the nearest blot or other shape: a shot at a neighbour would leave a mark to go by."""
    apart = np.linalg.norm(middles[:, None] - np.vstack([middles, np.reshape(blots, (-1, 2))]), axis=2)
    np.fill_diagonal(apart, np.inf)
    return np.asarray(apart.min(axis=1))
