import pytest

from referee.common.errors import UsageError
from referee.game.chance import chance_positive
from referee.game.corrections import Corrections
from referee.game.judgement import rule_board
from referee.game.rules import Agreement
from tests.game.builders import board, miss, shot, square


def ruled(fired, shapes="A1 A2 B1 B2", **agreed):
    return rule_board(board(shapes, fired), Agreement(**agreed)).rulings[0]


def test_a_clear_hit_and_a_clear_miss():
    hit, missed = ruled(shot("a1", "B2", 5, spread=0.1)), ruled(shot("a1", "B2", 15, spread=0.1))
    assert (hit.call, hit.target, hit.margin_mm, hit.contested) == ("hit", "B2", pytest.approx(5.5), False)
    assert (missed.call, missed.target, missed.nearest, missed.contested) == ("miss", None, "B2", False)
    assert (hit.p_hit, missed.p_hit, missed.margin_mm) == pytest.approx((1, 0, -4.5), abs=1e-4)


def test_a_close_call_is_contested_and_still_ruled():
    ruling = ruled(shot("a1", "B1", 10.3, spread=0.2))
    assert (ruling.call, ruling.questions) == ("hit", ("where",))
    assert ruling.p_hit == pytest.approx(chance_positive(0.2, 0.2))


def test_doubt_over_who_fired_mixes_in_the_shot_turned_round():
    ruling = ruled(shot("a1", (25, 237), p_by=0.7))  # its dot lies in A1
    assert (ruling.call, ruling.p_hit, ruling.questions) == ("miss", pytest.approx(0.3), ("who",))


def test_doubt_over_whether_it_is_a_shot_lowers_the_chance_of_a_hit():
    ruling = ruled(shot("a1", "B1", p_real=0.8))
    assert (ruling.call, ruling.p_hit, ruling.questions) == ("hit", pytest.approx(0.8), ("whether",))


@pytest.mark.parametrize(("p_by", "contested"), [(0.95, False), (0.6, True)])
def test_slight_doubt_over_who_fired_a_plain_miss_is_let_pass(p_by, contested):
    assert ruled(miss("a1", p_by=p_by)).contested == contested


def test_a_mark_in_two_shapes_takes_the_one_it_is_deeper_in_and_is_contested():
    shapes = [square("A1"), square("B1", (30, 220), line_mm=0.2), square("B2", (50.6, 220), line_mm=0.2)]
    ruling = ruled(shot("a1", (40.4, 220)), shapes)
    assert (ruling.target, ruling.p_hit, ruling.contested) == ("B2", 1, True)


def test_an_unseen_mark_is_ruled_by_the_fold_or_by_the_letter():
    unseen = shot("a1", "B1", seen=False, spread=0.5)
    assert ruled(unseen).call == "hit"
    by_the_letter = ruled(unseen, unseen="miss")
    assert (by_the_letter.call, by_the_letter.p_hit, by_the_letter.contested) == ("miss", 0, False)


def test_a_call_overrules_a_shot_and_settles_the_outcome():
    position = board("A1 B1", shot("a1", "B1", 10.6, spread=0.2))
    judgement = rule_board(position, corrections=Corrections({"a1": "hit"}))
    ruling = judgement.rulings[0]
    assert (ruling.call, ruling.target, ruling.overruled, ruling.p_hit, ruling.contested) == (
        "hit",
        "B1",
        "miss",
        1,
        False,
    )
    assert (judgement.outcome.winner, judgement.certain) == ("A", True)


def test_dropping_a_shape_or_a_shot_rules_the_game_without_it():
    position = board("A1 B1 B2", shot("a1", "B1"), shot("b1", "A1"))
    assert rule_board(position).outcome.winner == "B"
    assert rule_board(position, corrections=Corrections(dropped=("B2", "b1"))).outcome.winner == "A"


@pytest.mark.parametrize("corrections", [Corrections({"a9": "hit"}), Corrections(dropped=("a9",))])
def test_a_correction_of_an_unknown_id_names_the_ids_there_are(corrections):
    with pytest.raises(UsageError, match=r"'a9'.*a1 and b1"):
        rule_board(board("A1 B1", miss("a1"), miss("b1")), corrections=corrections)
