"""Turns and endings of a game with no paper."""

from functools import reduce

import pytest

from referee.common.errors import UsageError
from referee.game.judgement import rule_board
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, FOLDSHOT_DIGITAL, Agreement
from referee.play.match import fire, replay, start
from tests.game.builders import LEVEL, TILTED, board, middle

MISSES = {"a": (200.0, 20.0), "b": (200.0, 280.0)}


def played(rules, moves, extra_shot=False):
    """B goes first. A move is the shape to hit, or the letter of the player who misses."""
    dots = [MISSES.get(move) or LEVEL.mirror(middle(move)) for move in moves.split()]
    return reduce(fire, dots, start(board("A1 A2 B1 B2"), Agreement(rules, extra_shot=extra_shot), "B"))


@pytest.mark.parametrize(
    ("rules", "moves", "extra_shot", "state", "winner", "turn"),
    [
        (FOLD_TO_FIRE, "A1", False, "in-progress", None, "A"),
        (FOLD_TO_FIRE, "A1 B1 A1", False, "in-progress", None, "A"),
        (FOLD_TO_FIRE, "A1 B1 A2", False, "won", "B", None),
        (FOLDSHOT_DIGITAL, "A1 B1 A2", False, "in-progress", None, "A"),
        (FOLDSHOT_DIGITAL, "A1 B1 A2 B2", False, "draw", None, None),
        (FOLDSHOT_DIGITAL, "A1 B1 A2 a", False, "won", "B", None),
        (FOLDSHOT, "A1 a A2", False, "won", "B", None),
        (FOLDSHOT, "A1 B1 b B2", False, "won", "A", None),
        (FOLD_TO_FIRE, "A1", True, "in-progress", None, "B"),
        (FOLD_TO_FIRE, "A1 A1", True, "in-progress", None, "A"),  # a second mark takes nothing, and earns nothing
        (FOLDSHOT, "A1 A2 B1 B1", True, "won", "B", None),
        (FOLDSHOT, "A1 A2 B1", True, "in-progress", None, "A"),
        (FOLDSHOT, "A1 A2 B1 B2", True, "draw", None, None),
        (FOLDSHOT, "A1 A2 B1 a", True, "won", "B", None),
    ],
)
def test_turns_and_endings_are_those_of_a_photo_of_the_game(rules, moves, extra_shot, state, winner, turn):
    match = played(rules, moves, extra_shot)
    assert (match.state.outcome.state, match.state.outcome.winner, match.turn) == (state, winner, turn)
    assert rule_board(match.board, match.agreement).outcome == match.state.outcome


@pytest.mark.parametrize(
    ("off_centre_mm", "calls"),
    [(7, "hit hit hit"), (9, "hit miss hit"), (10.5, "hit miss miss"), (12, "miss miss miss")],
)
def test_each_rule_set_decides_by_its_own_point_of_the_mark(off_centre_mm, calls):
    x, y = LEVEL.mirror(middle("A1"))
    matches = [fire(played(rules, ""), (x + off_centre_mm, y)) for rules in (FOLD_TO_FIRE, FOLDSHOT, FOLDSHOT_DIGITAL)]
    assert [match.rulings[0].call for match in matches] == calls.split()


@pytest.mark.parametrize("dot", [(150, 50), (20, 290), (100, 400)])
def test_a_dot_on_the_other_half_in_a_no_play_zone_or_off_the_sheet_is_refused(dot):
    with pytest.raises(UsageError, match="your own half"):
        fire(start(board("A4 B1", fold=TILTED), Agreement(), "B"), dot)


def test_nobody_fires_after_the_end():
    with pytest.raises(UsageError, match="over"):
        fire(played(FOLD_TO_FIRE, "A1 B1 A2"), MISSES["a"])


def test_a_stored_game_keeps_the_extra_shot_that_a_second_mark_was_given():
    match = replay(played(FOLD_TO_FIRE, "A1 A1", extra_shot=True), LEVEL.mirror(middle("A2")))
    assert (match.order, match.state.outcome.winner) == (["b1", "b2", "b3"], "B")
