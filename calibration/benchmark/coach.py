"""The coach on simulated players: how often it finds a known bias, and how often it claims one that is not there."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from calibration.benchmark.tables import share, table
from referee.game.board import PLAYERS, Board, Player, Point, opponent
from referee.game.judgement import rule_board
from referee.game.paper import A4_MM
from referee.game.rules import RULE_SETS, Agreement, RuleSet
from referee.play.aim import Aim, aim_dot, edge_distances_mm
from referee.play.coach import review_game
from referee.play.coach.aiming import Lean
from referee.play.dealing import deal
from referee.play.hiding import centres_mm
from referee.play.match import Match, fire, start
from referee.play.robot import LEVELS, Robot, choose_dot, on_half

Style: TypeAlias = Callable[[Aim, Match, Player, Generator], Point]

LEANS: dict[Lean, tuple[int, int]] = {"short": (-1, 0), "long": (1, 0), "left": (0, -1), "right": (0, 1)}
OPPOSITES = {"short": "long", "long": "short", "left": "right", "right": "left"}
ORDERS = ("unknown", "known")  # as in a photo, and as on screen or live
BIASES_MM = (10, 15)
COUNTS = (5, 10)
MOST_SHOTS = 400  # a biased player who never corrects may never finish


def correcting(aim: Aim, match: Match, player: Player, rng: Generator) -> Point:
    """Follows the advice, so that only first shots at a target carry much of the bias."""
    return choose_dot(Robot(LEVELS["medium"], aim), match, player, rng)


def steady(aim: Aim, match: Match, player: Player, rng: Generator) -> Point:
    """Picks a target at random each turn, and takes no notice of earlier dots."""
    middles = centres_mm(match.state.standing(opponent(player)))
    x, y = middle = middles[rng.integers(len(middles))]
    edge_mm = float(edge_distances_mm(match.halves[opponent(player)], middle))
    return on_half(aim_dot(rng, aim, match.board.fold, (x, y), edge_mm), match.halves[player])


def played_game(seed: int, count: int, style: Style, aim: Aim) -> Match:
    """A game in which A has this aim and B has no bias. The rule sets take turns."""
    rng, rules = np.random.default_rng(seed), list(RULE_SETS.values())[seed % len(RULE_SETS)]
    match = start(_dealt(seed, rules, count), Agreement(rules), PLAYERS[seed % 2])
    while (player := match.turn) and len(match.rulings) < MOST_SHOTS:
        match = fire(match, style(aim if player == "A" else Aim(), match, player, rng))
    return match


def measure_coach(seeds: range) -> None:
    """For each kind of player and number of shapes: a game a seed with no bias, and a quarter as many for each bias."""
    rows, few = [], seeds[: max(1, len(seeds) // 4)]
    for style, count in product((steady, correcting), COUNTS):
        fair = [_leans(played_game(seed, count, style, Aim())) for seed in seeds]
        biased = [[_biased_game(seed, count, style, mm) for seed in few] for mm in BIASES_MM]
        shots = math.floor(np.median([game.shots for game in fair]))
        for order in ORDERS:
            claims = share(any(game.by_order[order].values()) for game in fair)
            found = [share(lean in game.by_order[order]["A"] for lean, game in games) for games in biased]
            contrary = share(OPPOSITES[lean] in game.by_order[order]["A"] for lean, game in chain(*biased))
            rows.append([style.__name__, count, shots, order, claims, *found, contrary])
    finds = [f"Finds {bias_mm} mm" for bias_mm in BIASES_MM]
    table(["Players", "Shapes", "Shots each", "Order", "A claim with no bias", *finds, "Says the opposite"], rows)


@dataclass(frozen=True)
class _Leans:
    """What the coach claimed of each player of one game, with its order and without. Nothing if it never ended."""

    shots: int  # by A
    by_order: dict[str, dict[Player, tuple[Lean, ...]]]


def _leans(match: Match) -> _Leans:
    judgement, by_order = rule_board(match.board, match.agreement), {}
    for name, order in zip(ORDERS, ((), match.order), strict=True):
        claimed = {review.player: review.grouping.leans for review in review_game(judgement, order)}
        by_order[name] = {player: claimed.get(player, ()) for player in PLAYERS}
    return _Leans(sum(shot.by == "A" for shot in match.board.shots), by_order)


def _biased_game(seed: int, count: int, style: Style, bias_mm: float) -> tuple[Lean, _Leans]:
    """A's true lean, which goes round the four, and what the coach claimed."""
    lean, (ahead, right) = list(LEANS.items())[seed // 2 % len(LEANS)]
    return lean, _leans(played_game(seed, count, style, Aim(long_mm=bias_mm * ahead, right_mm=bias_mm * right)))


@cache
def _dealt(seed: int, rules: RuleSet, count: int) -> Board:
    return deal(str(seed), rules, count, A4_MM).board
