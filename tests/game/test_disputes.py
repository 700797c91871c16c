"""Sheets that cannot say who won, and the one question that can."""

from dataclasses import replace

import pytest

from referee.common.errors import UsageError
from referee.game.corrections import Corrections, Unfolded
from referee.game.judgement import rule_board
from referee.game.rules import FOLDSHOT, Agreement
from tests.game.builders import board, maybe, miss, shot

ASKING = Agreement(unseen="ask", rules_from="sheet")


def answered(position, index, agreement=ASKING):
    asked = rule_board(position, agreement).question
    return rule_board(position, agreement, Corrections.of([asked.answers[index].command]))


def with_last_dot(at, **more):
    return board("A1 B1", miss("a1"), miss("b1"), shot("a2", at, seen=False, spread=0.3), **more)


CLOSE = board("A1 B1", miss("b1"), shot("a1", "B1", 10.4, spread=0.2))
GRAZE = board("A1 B1", miss("b1"), shot("a1", "B1", 9.5), pens=1)
BOTH_OUT = board("A1 B1", shot("a1", "B1"), shot("b1", "A1"))
FAINT = board("A1 B1", miss("b1"), maybe_shots=(maybe(2, shot("a1", "B1", 10.3, spread=0.3), 0.4),))


@pytest.mark.parametrize(
    ("position", "code", "winners"),
    [
        (CLOSE, "is-in", ("A", None)),
        (FAINT, "is-in", (None,)),
        (with_last_dot("B1"), "was-folded", ("A", None, None)),
        (with_last_dot((100, 200)), "was-folded", (None, None, None)),
        (GRAZE, "which-rules", ("A", None)),
        (BOTH_OUT, "who-finished", ("A", "B")),
    ],
)
def test_each_answer_settles_the_game(position, code, winners):
    assert rule_board(position, ASKING).question.code == code
    for index, winner in enumerate(winners, position is FAINT):  # keeping a maybe needs its reading
        after = answered(position, index)
        assert (after.outcome.winner, after.certain, after.question) == (winner, True, None)


@pytest.mark.parametrize("said", [Corrections(), Corrections(unfolded=("a2",))])
def test_nothing_that_is_said_of_a_pending_dot_tells_where_it_lands(said):
    on_target, wide = (rule_board(with_last_dot(at), ASKING, said) for at in ("B1", (100, 200)))
    assert [dot.id for dot in on_target.pending] == ["a2"]
    for judgement in (on_target, wide):
        assert [shot.id for shot in judgement.board.shots] == ["a1", "b1"]
    for name in ("outcome", "p_right", "certain", "score_certain", "warnings", "rulings"):
        assert getattr(on_target, name) == getattr(wide, name)


def test_a_doubtful_dot_with_no_mark_tells_no_landing_either():
    on_target, wide = (
        rule_board(board("A1 B1", miss("b1"), maybe_shots=(maybe(2, shot("a1", at, seen=False), 0.4),)), ASKING)
        for at in ("B1", (100, 200))
    )
    assert (on_target.p_right, on_target.question.code) == (wide.p_right, wide.question.code)


@pytest.mark.parametrize(
    ("position", "agreement", "waits"),
    [
        (with_last_dot("B1"), replace(ASKING, unseen="mirror"), False),
        (board("A1 B1", shot("b1", "A1"), miss("a1", seen=False)), ASKING, False),  # the game is over without it
        (board("A1 B1", shot("b1", "A1", 10.4, spread=0.2), miss("a1", seen=False)), ASKING, True),  # or may not be
        (board("A1 B1", miss("a1"), miss("a2", seen=False)), ASKING, True),  # a shot of the other's may be lost
        (board("A1 B1", miss("b1"), miss("b2"), miss("a1", seen=False)), ASKING, False),  # the other fired last
        (with_last_dot("B1", added_ids=("a2",)), ASKING, False),  # people added it as a shot
        (board("A1 B1", miss("a1", seen=False), miss("b1"), miss("a2", seen=False)), ASKING, False),  # a dry pen
    ],
)
def test_a_dot_waits_only_if_it_could_be_the_last(position, agreement, waits):
    assert bool(rule_board(position, agreement).pending) == waits


def test_of_two_unmarked_dots_neither_tells_of_the_others_landing():
    earlier = [miss(f"{by}{number}") for number in range(1, 5) for by in "ab"]
    on_target, wide = (
        rule_board(board("A1 B1", *earlier, miss("b5", seen=False), shot("a5", at, seen=False)), ASKING)
        for at in ("B1", (100, 200))
    )
    assert [dot.id for dot in on_target.pending] == [dot.id for dot in wide.pending] == ["b5", "a5"]


def test_one_word_leaves_every_close_call_to_the_referee():
    close = shot("a1", "B1", 10.4, spread=0.2), shot("a2", "B2", 10.4, spread=0.2)
    after = answered(board("A1 A2 B1 B2", *close, miss("b1"), miss("b2")), 2)
    assert (after.final, after.question) == (True, None)


def test_a_call_by_one_rule_set_is_no_evidence_against_the_other():
    grazed = rule_board(GRAZE, ASKING, Corrections(calls={"a1": "hit"}))
    assert (grazed.certain, grazed.question.code) == (False, "which-rules")


def test_no_number_of_shapes_that_was_not_found_leaves_a_game_certain():
    assert not any(rule_board(replace(CLOSE, shots=(), shapes_each=count)).certain for count in (2, 10))


def test_to_say_that_a_blot_is_a_dot_is_not_to_say_that_it_was_fired():
    assert rule_board(with_last_dot("B1", added_ids=("a2",)), ASKING, Corrections(kept=("a2",))).pending


def test_a_dot_cannot_be_both_folded_and_not():
    with pytest.raises(UsageError, match="both folded and not"):
        Unfolded("a2").after(Corrections(folded=("a2",)))


def test_the_referees_decision_is_final_and_its_chance_stays():
    before, after = rule_board(CLOSE, ASKING), answered(CLOSE, 2)
    assert (after.final, after.certain, after.question) == (True, False, None)
    assert (after.p_right, after.rulings[1].p_hit, after.outcome) == (
        before.p_right,
        before.rulings[1].p_hit,
        before.outcome,
    )


def test_rules_are_not_asked_about_if_they_agree_or_were_chosen():
    plain_hit = board("A1 B1", miss("b1"), shot("a1", "B1"), pens=1)
    for position, agreement in ((plain_hit, ASKING), (GRAZE, Agreement(FOLDSHOT)), (replace(GRAZE, pens=2), ASKING)):
        judgement = rule_board(position, agreement)
        assert (judgement.certain, judgement.question) == (True, None)


def test_who_finished_counts_only_when_both_are_out_of_fold_to_fire():
    said = Corrections(finished="B")
    assert rule_board(BOTH_OUT, Agreement(FOLDSHOT), said).outcome.state == "draw"
    assert rule_board(board("A1 B1", shot("a1", "B1")), ASKING, said).outcome.winner == "A"


def test_a_blot_on_another_shots_mark_is_never_asked_to_be_a_shot():
    position = board("A1 B1", miss("b1"))
    twin = replace(shot("a1", "B1"), dot=position.shots[0].mark)
    assert rule_board(replace(position, maybe_shots=(maybe(2, twin, 0.4),))).question.code == "is-in"
