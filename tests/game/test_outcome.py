from dataclasses import replace

import pytest

from referee.game.judgement import rule_board
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, Agreement
from referee.game.ruling import Effect
from referee.game.state import GameState
from tests.game.builders import board, miss, shot

TWO = "A1 A2 B1 B2"


def played(moves: str, **more):
    """Each move is a shape that is hit, or the letter of a player who misses."""
    shots = []
    for number, move in enumerate(moves.split(), 1):
        shots.append(miss(f"{move}{number}") if move in "ab" else shot(f"{'ab'[move[0] == 'A']}{number}", move))
    return board(TWO, *shots, **more)


def close(name, target, *, inside=True):
    return shot(name, target, 10.4 if inside else 10.6, spread=0.2)


@pytest.mark.parametrize(
    ("moves", "agreement", "state", "winner"),
    [
        ("", Agreement(), "in-progress", None),
        ("B1 b B1", Agreement(), "in-progress", None),
        ("B1 A1 B2", Agreement(), "won", "A"),
        ("a A1 a A2", Agreement(), "won", "B"),
        ("B1 A1 B2 A2", Agreement(), "undetermined", None),
        ("B1 A1 B2 A2", Agreement(FOLDSHOT), "draw", None),
        ("B1 A1 B2", Agreement(FOLDSHOT), "in-progress", None),
        ("A1 B1 A2", Agreement(FOLDSHOT), "in-progress", None),
        ("B1 A1 B2 b", Agreement(FOLDSHOT), "won", "A"),
        ("B1 b B2", Agreement(FOLDSHOT), "won", "A"),
        ("B1 B2", Agreement(FOLDSHOT, extra_shot=True), "in-progress", None),
        ("B1 B2 A1 b", Agreement(FOLDSHOT, extra_shot=True), "won", "A"),
        ("B1 B2", Agreement(FOLD_TO_FIRE, extra_shot=True), "won", "A"),
    ],
)
def test_outcome(moves, agreement, state, winner):
    judgement = rule_board(played(moves), agreement)
    assert (judgement.outcome.result, judgement.certain) == ((state, winner), state != "undetermined")


def test_a_side_that_drew_nothing_has_not_lost():
    judgement = rule_board(board("A1", miss("a1")))
    assert (judgement.outcome.state, judgement.certain, judgement.rulings[0].margin_mm) == ("undetermined", False, None)


@pytest.mark.parametrize(
    ("shots", "decisive"),
    [
        ([shot("a1", "B1"), miss("b1"), close("a2", "B2")], ["a2"]),
        ([shot("a1", "B1"), close("b1", "A1"), shot("a2", "B2")], []),  # A2 stands in any case
        ([shot("a1", "B1"), miss("b1"), close("a2", "B2"), miss("b2"), shot("a3", "B2")], []),  # B2 is taken anyway
        ([close("a1", "B1", inside=False), miss("b1"), miss("a2")], []),
        ([close("a1", "B1", inside=False), miss("b1"), close("a2", "B2", inside=False)], ["a1", "a2"]),  # together
        ([shot("a1", "B1"), miss("b1"), close("a2", "B2"), miss("b2"), close("a3", "B2")], ["a2", "a3"]),
    ],
)
def test_the_outcome_is_certain_unless_it_hangs_on_contested_shots(shots, decisive):
    judgement = rule_board(board(TWO, *shots))
    assert [ruling.shot.id for ruling in judgement.rulings if ruling.could_change_outcome] == decisive
    assert judgement.certain == (not decisive)


def test_a_doubtful_miss_is_contested_when_it_decides_whether_a_reply_is_owed():
    position = board("A1 B1", shot("a1", "B1"), miss("b1", p_real=0.9))
    assert not rule_board(position).rulings[1].contested
    judgement = rule_board(position, Agreement(FOLDSHOT))
    assert (judgement.rulings[1].questions, judgement.certain) == (("whether",), False)


@pytest.mark.parametrize(("target", "certain"), [("B2", False), ("B1", True), ("A1", True)])
def test_a_blot_that_may_be_a_shot_unsettles_only_what_it_could_change(target, certain):
    maybe = shot("a9" if target[0] == "B" else "b9", target, p_real=0.2)
    assert rule_board(played("B1 b", maybe_shots=(replace(maybe, id="maybe2"),))).certain == certain


@pytest.mark.parametrize(
    ("played", "rules", "extra_shot", "result"),
    [
        ("a:B1 b:A1", FOLD_TO_FIRE, False, ("won", "A")),
        ("b:A1 a:B1", FOLD_TO_FIRE, False, ("won", "B")),
        ("a b b a:B1", FOLDSHOT, False, ("in-progress", None)),  # a foul that stood does not cost the reply
        ("a b b a:B1 b:A1", FOLDSHOT, False, ("draw", None)),
        ("a a b:A1", FOLDSHOT, False, ("won", "B")),
        ("b b a:B1", FOLDSHOT, False, ("won", "A")),
        ("a:B1", FOLDSHOT, True, ("in-progress", None)),
        ("a:B1 a b", FOLDSHOT, True, ("won", "A")),
        ("a b:A1", FOLDSHOT, True, ("won", "B")),
    ],
)
def test_a_known_order_decides_who_was_first_and_whose_reply_is_owed(played, rules, extra_shot, result):
    effects = [Effect(word[0].upper(), word[2:] or None) for word in played.split()]
    agreement = Agreement(rules, extra_shot=extra_shot)
    assert GameState(board("A1 B1").shapes, effects, agreement, ordered=True).outcome.result == result
