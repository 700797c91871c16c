"""The robot's aim, its choice of targets, and its placing."""

import numpy as np
import pytest

from calibration.benchmark.robot import play_out
from referee.game.board import Fold
from referee.game.rules import FOLDSHOT_DIGITAL, Agreement
from referee.play.aim import Aim
from referee.play.hiding import exposure, misplaced
from referee.play.match import fire, start
from referee.play.robot import LEVELS, Robot, choose_dot, choose_target, make_robot, place_shapes
from tests.game.builders import LEVEL, board, square

LONE = square("B1", (105, 222))
B_MISSES = (205, 290)


def game(*targets):
    return start(board([square("A1"), *targets]), Agreement(FOLDSHOT_DIGITAL), "A")


def errors_mm(robot, match, tries=150):
    rng = np.random.default_rng(0)
    return np.array([LEVEL.mirror(choose_dot(robot, match, "A", rng)) for _ in range(tries)]) - (105, 222)


def test_it_errs_with_a_spread_and_a_bias():
    errors = errors_mm(Robot(LEVELS["hard"], Aim(0.7, long_mm=8, right_mm=5)), game(LONE))
    assert errors.mean(axis=0) == pytest.approx((-5, 8), abs=2.5)  # A faces down the page
    assert errors.std(axis=0) == pytest.approx((11, 11), abs=2)


def test_it_corrects_from_a_miss():
    robot = Robot(LEVELS["easy"], Aim(1, long_mm=14))
    after_miss = fire(fire(game(LONE), LEVEL.mirror((105, 236))), B_MISSES)
    first, second = (np.linalg.norm(errors_mm(robot, match), axis=1).mean() for match in (game(LONE), after_miss))
    assert second < first / 2


def test_it_never_asks_the_fold_where_a_dot_lands(monkeypatch):
    match = fire(fire(game(LONE), (90, 80)), B_MISSES)
    monkeypatch.setattr(Fold, "mirror", lambda *_: pytest.fail("the robot used the mirror"))
    assert LEVEL.half(choose_dot(Robot(LEVELS["hard"], Aim()), match, "A", np.random.default_rng(0))) == "A"


@pytest.mark.parametrize("easier", [[square("B2", (15, 222))], [square("B2", (40, 190)), square("B3", (40, 213))]])
def test_it_starts_with_edge_and_grouped_shapes(easier):
    assert choose_target(Robot(LEVELS["easy"], Aim()), game(LONE, *easier), "A") in easier


def test_it_stays_on_its_target_though_a_wild_miss_makes_another_easier():
    robot, edge = Robot(LEVELS["hard"], Aim()), square("B2", (15, 222))
    match = fire(fire(game(LONE, edge), LEVEL.mirror((105, 235))), B_MISSES)
    assert choose_target(robot, match, "A") == edge
    assert choose_target(robot, fire(fire(match, LEVEL.mirror((15, 222))), B_MISSES), "A") == LONE


@pytest.mark.parametrize("level", LEVELS)
def test_it_places_its_shapes_apart_and_away_from_the_edges(level):
    rng, own = np.random.default_rng(1), [square(f"B{n}", (25 * n - 10, 163)) for n in range(1, 6)]
    half = game(*own).halves["B"]
    placed = place_shapes(make_robot(LEVELS[level], rng), own, half, rng)
    assert misplaced(placed, half) == ([], None)
    assert min(exposure(shape, placed, half.exterior).cover for shape in placed) >= 1


@pytest.mark.parametrize(("better", "worse"), [("hard", "medium"), ("medium", "easy")])
def test_a_higher_level_mostly_wins(better, worse):
    shapes = [square(f"{player}{number}", side=14) for player in "AB" for number in range(1, 6)]
    match, wins, games = start(board(shapes), Agreement(), "B"), 0, 16
    for rng in map(np.random.default_rng, range(games)):
        robots = {"A": make_robot(LEVELS[better], rng), "B": make_robot(LEVELS[worse], rng)}
        wins += play_out(match, robots, rng).state.outcome.winner == "A"
    assert wins >= 0.7 * games
