"""The coach on simulated players: how often it finds a known bias, and how often it claims one that is not there."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from calibration.benchmark.tables import share, table
from referee.game.board import PLAYERS, Player, Point, opponent
from referee.game.judgement import rule_board
from referee.game.paper import A4_MM
from referee.game.rules import RULE_SETS, Agreement
from referee.play.aim import Aim, aim_dot, edge_distances_mm
from referee.play.coach import Review, review_game
from referee.play.dealing import deal
from referee.play.hiding import centres_mm
from referee.play.match import Match, fire, start
from referee.play.robot import LEVELS, Robot, choose_dot, on_half

Style: TypeAlias = Callable[[Aim, Match, Player, Generator], Point]

LEANS = {"short": (-1, 0), "long": (1, 0), "left": (0, -1), "right": (0, 1)}
BIASES_MM = (10, 15)
COUNTS = (5, 10)
MOST_SHOTS = 400  # a biased player who never corrects may never finish


def correcting(aim: Aim, match: Match, player: Player, rng: Generator) -> Point:
    """Follows the advice, so that only first shots at a target carry much of the bias."""
    return choose_dot(Robot(LEVELS["medium"], aim), match, player, rng)


def steady(aim: Aim, match: Match, player: Player, rng: Generator) -> Point:
    """Picks a target at random each turn, and takes no notice of earlier dots."""
    middles = centres_mm(match.standing(opponent(player)))
    x, y = middle = middles[rng.integers(len(middles))]
    edge_mm = float(edge_distances_mm(match.halves[opponent(player)], middle))
    return on_half(aim_dot(rng, aim, match.board.fold, (x, y), edge_mm), match.halves[player])


def reviewed_game(seed: int, count: int, style: Style, aim: Aim) -> tuple[Review, ...]:
    """The coach's reviews of a game in which A has this aim and B has no bias. The rule sets take turns."""
    rng, agreement = np.random.default_rng(seed), Agreement(list(RULE_SETS.values())[seed % len(RULE_SETS)])
    match = start(deal(str(seed), agreement.rules, count, A4_MM).board, agreement, PLAYERS[seed % 2])
    while (player := match.turn) and len(match.rulings) < MOST_SHOTS:
        match = fire(match, style(aim if player == "A" else Aim(), match, player, rng))
    return review_game(rule_board(match.board, agreement), match.order)


def measure_coach(seeds: range) -> None:
    """One game a seed for each kind of player, number of shapes and size of bias."""
    rows = []
    for style in (steady, correcting):
        for count in COUNTS:
            fair = [reviews for seed in seeds if (reviews := reviewed_game(seed, count, style, Aim()))]
            shots = math.floor(np.median([reviews[0].grouping.fired for reviews in fair]))
            claims = share(any(review.grouping.leans for review in reviews) for reviews in fair)
            found = [[_found(seed, count, style, bias_mm) for seed in seeds] for bias_mm in BIASES_MM]
            right = [share(result == 1 for result in results) for results in found]
            contrary = share(result == -1 for results in found for result in results)
            rows.append([style.__name__, count, shots, claims, *right, contrary])
    finds = [f"Finds {bias_mm} mm" for bias_mm in BIASES_MM]
    table(["Players", "Shapes", "Shots each", "A claim with no bias", *finds, "Says the opposite"], rows)


def _found(seed: int, count: int, style: Style, bias_mm: float) -> int:
    """1 if the coach names A's bias, -1 if it names the opposite one, and 0 if neither."""
    lean, (ahead, right) = list(LEANS.items())[seed // 2 % len(LEANS)]
    reviews = reviewed_game(seed, count, style, Aim(long_mm=bias_mm * ahead, right_mm=bias_mm * right))
    leans = reviews[0].grouping.leans if reviews else ()
    return 1 if lean in leans else -any(LEANS[other] == (-ahead, -right) for other in leans)
