"""Simulated games between robots: how the levels rank, whether dealt halves are even, and what going first is worth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle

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
    """As many games as seeds for each pairing of levels, and twice as many between equals for each rule set."""
    _measure_levels(seeds)
    _measure_equals(seeds)


def _measure_levels(seeds: range) -> None:
    """The rule sets take turns."""
    results: dict[tuple[str, str], dict[str, list[int]]] = {pair: {name: [] for name in RULE_SETS} for pair in PAIRINGS}
    for seed, rules in zip(seeds, cycle(RULE_SETS.values())):
        board = deal(str(seed), rules, SHAPES, A4_MM).board
        for levels in PAIRINGS:
            results[levels][rules.name].append(_unequal_game(seed, board, rules, levels))
    rows = []
    for levels, by_rules in results.items():
        every = list(chain(*by_rules.values()))
        wins = (share(result == 1 for result in games) for games in (every, *by_rules.values()))
        rows.append([" v ".join(levels), *wins, share(result == 0 for result in every)])
    table(["Levels", "The better wins", *(f"Under {name}" for name in RULE_SETS), "Draws"], rows)


def _measure_equals(seeds: range) -> None:
    """Each board is played twice, with each half going first once."""
    pairs: dict[str, list[list[Player | None]]] = {}
    for name, rules in RULE_SETS.items():
        boards = ((seed, deal(str(seed), rules, SHAPES, A4_MM).board) for seed in seeds)
        pairs[name] = [[_equal_game(seed, board, rules, first) for first in PLAYERS] for seed, board in boards]
    rows = [
        [name, _won(games, ("A", "A")), _won(games, PLAYERS), share(winner is None for winner in chain(*games))]
        for name, games in pairs.items()
    ]
    table(["Rules", "Half A wins, of games decided", "The first to fire wins, of games decided", "Draws"], rows)


def _unequal_game(seed: int, board: Board, rules: RuleSet, levels: tuple[str, str]) -> int:
    """1 if the first level wins, -1 if it loses. Halves and first turns alternate; in half of games robots place."""
    rng = np.random.default_rng(seed)
    better, first, placing = PLAYERS[seed % 2], PLAYERS[seed // 2 % 2], seed // 4 % 2
    robots = {p: make_robot(LEVELS[name], rng) for p, name in zip((better, opponent(better)), levels, strict=True)}
    match = start(board, Agreement(rules), first)
    if placing:
        shapes = [s for p in PLAYERS for s in place_shapes(robots[p], match.state.standing(p), match.halves[p], rng)]
        match = replace(match, board=replace(board, shapes=tuple(shapes)))
    winner = play_out(match, robots, rng).state.outcome.winner
    return 0 if winner is None else 1 if winner == better else -1


def _equal_game(seed: int, board: Board, rules: RuleSet, first: Player) -> Player | None:
    rng = np.random.default_rng([seed, PLAYERS.index(first), list(RULE_SETS).index(rules.name)])
    robots = {player: make_robot(LEVELS["medium"], rng) for player in PLAYERS}
    return play_out(start(board, Agreement(rules), first), robots, rng).state.outcome.winner


def _won(pairs: Sequence[Sequence[Player | None]], backed: Sequence[Player]) -> str:
    """The share of decided games that the backed players won, with a 95% interval that counts each board once."""
    wins = np.array([sum(winner == player for winner, player in zip(pair, backed, strict=True)) for pair in pairs])
    decided = np.array([sum(winner is not None for winner in pair) for pair in pairs])
    rate = wins.sum() / decided.sum()
    error = math.sqrt(np.square(wins - rate * decided).sum()) / decided.sum()
    return f"{100 * rate:.1f}% ± {100 * NORMAL_95 * error:.1f} ({wins.sum()} of {decided.sum()})"
