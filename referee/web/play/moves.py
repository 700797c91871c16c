"""From a record to the game that it stands for, and each move as the record that it leads to."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.random import Generator

from referee.common.errors import UsageError
from referee.game.board import Board, Player, Shape
from referee.game.paper import A4_MM
from referee.game.printed import Level
from referee.game.rules import RULE_SETS, Agreement
from referee.play.dealing import deal
from referee.play.hiding import centres_mm, misplaced, placed
from referee.play.match import Match, fire, replay, start
from referee.play.robot import LEVELS, Robot, choose_dot, make_robot, place_shapes
from referee.web.play.record import MOST_DOTS, SHEET_FULL, Place, ScreenGame, places_from, point_from

ROBOT: Player = "A"  # the top half when the fold is level, so that a person has the near one


def match_of(record: ScreenGame) -> Match:
    """The game as it stands. Raises `UsageError` if the record has a dot that the rules do not allow."""
    board, agreement = _dealt(record.seed, record.rules, record.count, record.board), _agreement(record)
    shapes = tuple(_as_placed(shape, record) for shape in board.shapes)
    return reduce(replay, record.dots, start(replace(board, shapes=shapes), agreement, record.first))


def place_of(shape: Shape, record: ScreenGame) -> Place:
    """Where one of the game's shapes lies."""
    x, y = centres_mm([shape])[0].round(1).tolist()
    return record.places.get(shape.id, (x, y, 0.0))


def with_robot_placed(record: ScreenGame) -> ScreenGame:
    """A new game's record once the robot, if it has shapes to place, has placed them."""
    if not record.robot or ROBOT not in record.placing:
        return record
    match = match_of(record)
    shapes = place_shapes(_robot(record), match.state.standing(ROBOT), match.halves[ROBOT], _chance(record, "places"))
    return replace(record, places={shape.id: place_of(shape, record) for shape in shapes}, placing=record.placing[1:])


def make_move(record: ScreenGame, match: Match, move: Mapping[str, Any]) -> tuple[ScreenGame, Match]:
    """The record and the game after a move. Raises `UsageError`."""
    shot = "robot" if is_robots_turn(record, match) else "fire"
    if (kind := move.get("kind")) not in (("place", "ready") if record.placing else (shot,)):
        raise UsageError("That move cannot be made now. Reload the page to see the game as it stands.")
    if record.placing:
        record = _place(record, match, move)
        return record, match_of(record)
    if len(record.dots) >= MOST_DOTS:
        raise UsageError(SHEET_FULL)
    if kind == "robot":
        dot_mm = choose_dot(_robot(record), match, ROBOT, _chance(record, f"dot {len(record.dots)}"))
    else:
        dot_mm = point_from(move.get("dot"))
    return replace(record, dots=(*record.dots, dot_mm)), fire(match, dot_mm)


def is_robots_turn(record: ScreenGame, match: Match) -> bool:
    """Whether the next move is the robot's shot."""
    return bool(record.robot) and not record.placing and match.turn == ROBOT


def _place(record: ScreenGame, match: Match, move: Mapping[str, Any]) -> ScreenGame:
    """A shape may rest where it may not stay, on its way past others, but the player is then not ready."""
    player = record.placing[0]
    own, places = match.state.standing(player), places_from(move.get("places"))
    if not set(places) <= {shape.id for shape in own}:
        raise UsageError("You may move only your own shapes.")
    record = replace(record, places={**record.places, **places})
    if move["kind"] == "place":
        return record
    if why := misplaced(match_of(record).state.standing(player), match.halves[player])[1]:
        raise UsageError(why)
    return replace(record, placing=record.placing[1:])


@lru_cache(maxsize=64)  # two classes' games, since every move needs its board again
def _dealt(seed: str, rules: str, count: int, level: Level) -> Board:
    return deal(seed, RULE_SETS[rules], count, A4_MM, level).board


def _agreement(record: ScreenGame) -> Agreement:
    return Agreement(RULE_SETS[record.rules], extra_shot=record.extra_shot)


def _as_placed(shape: Shape, record: ScreenGame) -> Shape:
    if shape.id not in record.places:
        return shape
    x, y, turn_deg = record.places[shape.id]
    return placed(shape, (x, y), turn_deg)


def _robot(record: ScreenGame) -> Robot:
    return make_robot(LEVELS[str(record.robot)], _chance(record, "bias"))


def _chance(record: ScreenGame, purpose: str) -> Generator:
    """Fixed by the seed, so that a reload does not give the robot another try."""
    return np.random.default_rng(zlib.crc32(f"{record.seed} {purpose}".encode(errors="replace")))
