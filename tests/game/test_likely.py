import math
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from referee.game.board import PLAYERS, Doubt
from referee.game.figures import joined
from referee.game.guarantees import PLAYED_ON, UNEVEN_TURNS, set_prior
from referee.game.judgement import MOST_LEAD, UNCLEAR, rule_board
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, Agreement
from referee.game.ruling import Effect
from referee.game.state import GameState
from tests.game.builders import board, maybe, middle, miss, shot, square


def by_enumeration(judgement):
    masses, shapes = Counter(), judgement.board.shapes
    for ways in product(*([way for way in ruling.chances.items() if way[1] > 1e-9] for ruling in judgement.rulings)):
        for real in product((True, False), repeat=len(shapes)):
            present = [shape for shape, is_real in zip(shapes, real, strict=True) if is_real]
            wholes = {shape.id: shape.part_of for shape in shapes if shape not in present}
            effects = [Effect(way.by, wholes.get(way.target, way.target)) for way, _ in ways]
            state = GameState(present, effects, judgement.agreement)
            drawn = [sum(shape.owner == player for shape in present) for player in PLAYERS]
            mass = math.prod(shape.p_real if shape in present else 1 - shape.p_real for shape in shapes)
            mass *= math.prod(chance for _, chance in ways) * set_prior(*drawn) * all(drawn)
            mass *= UNEVEN_TURNS if abs(state.lead) > 1 else 1
            masses[state.outcome.result] += mass * (PLAYED_ON if state.outcome.state == "undetermined" else 1)
    trust = UNCLEAR if abs(judgement.state.lead) > MOST_LEAD else 1
    return trust * masses[judgement.outcome.result] / masses.total()


@pytest.mark.parametrize("seed", range(24))
def test_the_chance_is_that_of_every_game_counted_out(seed):
    rng, names = random.Random(seed), ["A1", "A2", "B1", "B2"]
    shapes = [square(name, p_real=rng.choice([1, 0.7])) for name in names]
    shapes[1] = replace(shapes[1], part_of=rng.choice([None, "A1"]))
    targets = [rng.choice(names) for _ in range(5)]
    shots = [
        shot(f"{'ab'[target[0] == 'A']}{number}", target, rng.choice([0, 8.4, 10.4]), spread=rng.choice([0, 0.3]))
        for number, target in enumerate(targets)
    ]
    judgement = rule_board(board(shapes, *shots), Agreement((FOLD_TO_FIRE, FOLDSHOT)[seed % 2]))
    assert judgement.p_right == pytest.approx(by_enumeration(judgement), abs=2e-4)


WON = board("A1 B1", shot("a1", "B1"), miss("b1"))
TWO_PARTS = replace(joined([square("B1"), square("B2")]), id="B1")
PAIR = maybe(1, square("A2"), 0.5), maybe(3, square("B2"), 0.5)


@pytest.mark.parametrize(
    ("position", "chance"),
    [
        (WON, 1),
        (replace(WON, maybe_shapes=PAIR), 0.5),
        (replace(WON, maybe_shapes=PAIR[1:]), 1 / 1.02),  # both sides drew the same set
        (replace(WON, maybe_shapes=(PAIR[0], maybe(3, square("B2", side=6, centre=middle("B1")), 0.5))), 1),  # hit too
        (replace(WON, shapes=(square("A1"), TWO_PARTS), maybe_shapes=(PAIR[0], replace(PAIR[1], part_of="B1"))), 0.5),
        (replace(WON, maybe_shots=(maybe(2, shot("b2", "A1"), 0.5),)), 1 / 1.05),  # play stops at a win
        (board("A1 B1", shot("a1", "B1", p_real=0.8), shot("b1", "A1"), ordered=True), 0.8),
    ],
)
def test_maybes_and_parts_weigh_as_much_as_the_game_allows(position, chance):
    assert rule_board(position).p_right == pytest.approx(chance, abs=1e-3)


@pytest.mark.parametrize(("doubt", "odds"), [({"p_real": 0.9}, 10), ({"dx": 10.4, "spread": 0.2}, 1)])
def test_that_games_are_mostly_over_outweighs_doubtful_ink_but_never_a_lone_close_call(doubt, odds, monkeypatch):
    position = board("A1 B1", miss("b1"), shot("a1", "B1", **doubt))
    even = rule_board(position).p_right
    monkeypatch.setattr("referee.game.beliefs.UNFINISHED", 0.1)
    weighed = rule_board(position).p_right
    assert weighed / (1 - weighed) == pytest.approx(odds * even / (1 - even), rel=0.01)


def test_many_small_doubts_together_are_not_certain():
    def with_blots(count):
        blots = tuple(maybe(number, shot("b2", "A1", number - 3), 0.01) for number in range(count))
        return rule_board(board("A1 B1", miss("a1"), maybe_shots=blots))

    assert [with_blots(count).certain for count in (1, 6)] == [True, False]


def test_a_doubt_that_cannot_change_the_winner_unsettles_only_the_score():
    shots = shot("a1", "B1"), shot("b1", "A1", 10.4, spread=0.2), shot("a2", "B2")
    judgement = rule_board(board("A1 A2 B1 B2", *shots))
    assert (judgement.certain, judgement.score_certain, judgement.question) == (True, False, None)
    assert judgement.score_question.ids == ("b1",)


def test_a_misdrawn_outline_widens_the_doubt_of_a_mark_beside_it():
    def ruled(p_misdrawn):
        shapes = [square("A1"), square("B1", p_misdrawn=p_misdrawn)]
        return rule_board(board(shapes, shot("a1", "B1", 12.5, spread=0.1)))

    assert (ruled(0).certain, ruled(0.4).certain, ruled(0.4).question.code) == (True, False, "is-in")


@pytest.mark.parametrize(
    ("position", "certain"),
    [
        (board([square("A1", crossed_out=True), square("B1")], miss("b1"), miss("a1")), False),
        (board([square("A1", crossed_out=True), *board("A2 B1 B2").shapes], miss("b1"), miss("a1")), True),
        (board("A1 B1", *(shot(f"a{number}", "B1", 3 * number - 6, p_real=0.9) for number in (1, 2, 3))), False),
        (board("A1 B1", doubts=(Doubt("glare", "Glare hides the top."),)), False),
        (board("A1 B1", doubts=(Doubt("second-sheet", "There is another.", unsettles=False),)), True),
    ],
)
def test_a_sign_that_something_was_missed_counts_where_it_could_change_the_result(position, certain):
    assert rule_board(position).certain == certain
