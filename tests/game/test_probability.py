import math
import random
from dataclasses import replace
from itertools import product

import pytest

from referee.game.board import Doubt
from referee.game.figures import joined
from referee.game.judgement import rule_board
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, Agreement
from referee.game.state import GameState
from tests.game.builders import board, maybe, middle, miss, shot, square


def combined(position, agreement=None):
    return rule_board(position, agreement).p_as_read


def by_enumeration(judgement):
    total = 0.0
    shapes = judgement.board.shapes
    for ways in product(*([way for way in ruling.chances.items() if way[1] > 1e-9] for ruling in judgement.rulings)):
        for real in product((True, False), repeat=len(shapes)):
            present = [shape for shape, is_real in zip(shapes, real, strict=True) if is_real]
            if (
                GameState(present, [way[0] for way in ways], judgement.agreement).outcome.result
                == judgement.outcome.result
            ):
                chances = [shape.p_real if shape in present else 1 - shape.p_real for shape in shapes]
                total += math.prod(chances) * math.prod(way[1] for way in ways)
    return total


@pytest.mark.parametrize("seed", range(30))
def test_the_combined_chance_is_that_of_every_way_counted_out(seed):
    rng = random.Random(seed)
    # The halves mirror each other, so a shot that is turned round hits too.
    places = {"A1": (25, 60), "A2": (46, 60), "B1": (25, 237), "B2": (46, 237)}
    shapes = [square(name, at, p_real=rng.choice([1, 0.7])) for name, at in places.items()]
    shots = []
    for number in range(4):
        target = rng.choice(list(places))
        doubts = {"p_real": rng.choice([1, 0.8]), "p_by": rng.choice([1, 0.7]), "spread": rng.choice([0, 0.3])}
        shots.append(shot(f"{'ab'[target[0] == 'A']}{number}", places[target], rng.choice([0, 8.4, 10.4]), **doubts))
    agreement = [Agreement(FOLD_TO_FIRE), Agreement(FOLDSHOT), Agreement(FOLDSHOT, extra_shot=True)][seed % 3]
    judgement = rule_board(board(shapes, *shots), agreement)
    assert judgement.p_as_read == pytest.approx(by_enumeration(judgement), abs=2e-4)


WON = board("A1 B1", shot("a1", "B1"), miss("b1"))
TWO_PARTS = replace(joined([square("B1"), square("B2")]), id="B1")


@pytest.mark.parametrize(
    ("position", "chance"),
    [
        (WON, 1),
        (replace(WON, maybe_shots=(maybe(1, shot("b2", "A1"), 0.3),)), 0.7),
        (replace(WON, maybe_shapes=(maybe(1, square("B2"), 0.2), maybe(2, square("B3"), 0.1))), 0.72),
        (replace(WON, maybe_shapes=(maybe(1, square("B2", side=6, centre=middle("B1")), 0.4),)), 1),  # hit as well
        (replace(WON, maybe_shapes=(maybe(1, square("A2"), 0.4),)), 1),
        (replace(WON, shapes=(*WON.shapes, square("B2", p_real=0.6, part_of="B1"))), 0.6),
        (
            replace(WON, shapes=(square("A1"), TWO_PARTS), maybe_shapes=(maybe(1, square("B2"), 0.3, part_of="B1"),)),
            0.7,
        ),
        (
            replace(WON, shapes=(square("A1"), TWO_PARTS), maybe_shapes=(maybe(1, square("B1"), 0.3, part_of="B1"),)),
            0.7,
        ),
        (board("A1 B1", shot("a1", "B1", p_real=0.8), shot("b1", "A1"), ordered=True), 0.8),
    ],
)
def test_maybes_and_parts_weigh_as_much_as_they_could_change(position, chance):
    assert combined(position) == pytest.approx(chance, abs=2e-4)


def test_many_small_doubts_together_are_not_certain(nothing_missed):

    def with_blots(count):
        blots = tuple(maybe(number, shot("b2", "A1", number - 3), 0.03) for number in range(count))
        return rule_board(replace(WON, maybe_shots=blots))

    assert (with_blots(1).certain, with_blots(1).p_right > 0.9) == (True, True)
    assert (with_blots(6).unsettled_by, with_blots(6).p_right < 0.9) == (("several small doubts add up",), True)


@pytest.mark.parametrize(
    ("position", "signs"),
    [
        (board("A1 A2 B1 B2", miss("a1")), set()),
        (board("A1 A2 B1 B2", doubts=(Doubt("glare", ""),)), {"photo_doubt"}),
        (board("A1 A2 A3 B1 B2 B3", miss("a1"), miss("a2")), set()),  # uneven turns that decide nothing
        (board("A1 A2 B1 B2", replace(miss("a1"), p_real=0.7)), {"doubtful_ink_and_no_winner"}),
        (board([square("A1", crossed_out=True), *board("A2 B1 B2").shapes]), {"crossed_out"}),
        (board("A1 A2 B1 B2", miss("a1"), miss("a2")), {"miscount_decides"}),
        (board("A1 A2 B1 B2", shot("a1", "B1"), miss("b1")), set()),
        (
            board("A1 A2 B1 B2", shot("a1", "B1"), replace(miss("b1"), p_real=0.7)),
            {"doubtful_ink_and_no_winner", "doubtful_ink_and_lost_shot_decides"},
        ),
        (board("A1 A2 B1 B2", shot("a1", "B1")), set()),  # A cannot have fired twice
    ],
)
def test_the_signs_of_what_was_not_read(position, signs):
    assert {name for name, value in rule_board(position).evidence.items() if value} == {"no_winner", *signs}
