"""Simulated games between robots: how the levels rank, whether dealt halves are even, and what going first is worth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from calibration.benchmark.tables import share, table
from referee.game.board import PLAYERS, Board, Player, opponent
from referee.game.paper import A4_MM
from referee.game.rules import RULE_SETS, Agreement, RuleSet
from referee.play.dealing import deal
from referee.play.match import Match, fire, start
from referee.play.robot import LEVELS, Robot, choose_dot, make_robot, place_shapes

SHAPES = 5  # a side, as the page starts with
PAIRINGS = (("hard", "medium"), ("medium", "easy"))
NORMAL_95 = 1.96


def play_out(match: Match, robots: Mapping[Player, Robot], rng: Generator) -> Match:
    """The game at its end."""
    while player := match.turn:
        match = fire(match, choose_dot(robots[player], match, player, rng))
    return match


def measure_robot(seeds: range) -> None:
    """For each seed and rule set: one game for each pairing of levels, and two between equals, one with each first."""
    ranks, evens = [], []
    for rules in RULE_SETS.values():
        boards = {seed: deal(str(seed), rules, SHAPES, A4_MM).board for seed in seeds}
        for levels in PAIRINGS:
            results = [_unequal_game(seed, board, rules, levels) for seed, board in boards.items()]
            ranks.append([rules.name, " v ".join(levels), *(share(r == end for r in results) for end in (1, 0))])
        pairs = [[_equal_game(seed, board, rules, first) for first in PLAYERS] for seed, board in boards.items()]
        draws = share(winner is None for pair in pairs for winner in pair)
        evens.append([rules.name, _won(pairs, ("A", "A")), _won(pairs, PLAYERS), draws])
    table(["Rules", "Levels", "The better wins", "Draws"], ranks)
    table(["Rules", "Half A wins, of games decided", "The first to fire wins, of games decided", "Draws"], evens)


def _unequal_game(seed: int, board: Board, rules: RuleSet, levels: tuple[str, str]) -> int:
    """1 if the first level wins, -1 if it loses. Halves and first turns alternate; in half of games robots place."""
    rng = np.random.default_rng(seed)
    better, first, placing = PLAYERS[seed % 2], PLAYERS[seed // 2 % 2], seed // 4 % 2
    robots = {p: make_robot(LEVELS[name], rng) for p, name in zip((better, opponent(better)), levels, strict=True)}
    match = start(board, Agreement(rules), first)
    if placing:
        shapes = [s for p in PLAYERS for s in place_shapes(robots[p], match.standing(p), match.halves[p], rng)]
        match = replace(match, board=replace(board, shapes=tuple(shapes)))
    winner = play_out(match, robots, rng).outcome.winner
    return 0 if winner is None else 1 if winner == better else -1


def _equal_game(seed: int, board: Board, rules: RuleSet, first: Player) -> Player | None:
    rng = np.random.default_rng([seed, PLAYERS.index(first)])
    robots = {player: make_robot(LEVELS["medium"], rng) for player in PLAYERS}
    return play_out(start(board, Agreement(rules), first), robots, rng).outcome.winner


def _won(pairs: Sequence[Sequence[Player | None]], backed: Sequence[Player]) -> str:
    """The share of decided games that the backed players won, with a 95% interval that counts each board once."""
    wins = np.array([sum(winner == player for winner, player in zip(pair, backed, strict=True)) for pair in pairs])
    decided = np.array([sum(winner is not None for winner in pair) for pair in pairs])
    rate = wins.sum() / decided.sum()
    error = math.sqrt(np.square(wins - rate * decided).sum()) / decided.sum()
    return f"{100 * rate:.1f}% ± {100 * NORMAL_95 * error:.1f} ({wins.sum()} of {decided.sum()})"
