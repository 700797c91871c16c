"""Fouls, and the players' last word."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from referee import vision
from referee.common.errors import UsageError
from referee.game.corrections import Drop, Overrule, Restore
from referee.service.live import decisions
from referee.web.live.decisions import take_decision
from referee.web.live.tables import TableSlot
from referee.web.live.views import screen_view
from tests.live.desk import PENS, mirrored, ready

pytestmark = pytest.mark.slow

BLANK = (220, 115)  # on B's half


def after_one_shot():
    desk = ready().shoot("A", BLANK)
    desk.told()
    return desk


def say(desk, decision, **arguments):
    desk.table.decide(partial(decision, **arguments))
    return desk.told()


def test_a_dot_out_of_turn_is_warned_of_before_the_fold_and_may_stand():
    desk = after_one_shot().dot("A", "B1").wave()
    assert desk.told() == ["dot A", "foul out-of-turn A"]
    assert say(desk, decisions.decide, number=1, stands=True) == ["decided out-of-turn"]
    assert desk.fold().told() == ["shot a2 hit"]


def test_a_second_dot_that_is_taken_back_fires_nothing():
    desk = after_one_shot().dot("B", "A1").wave().dot("B", "A2").wave()
    assert desk.told() == ["dot B", "dot B", "foul two-dots B"]
    say(desk, decisions.decide, number=1, stands=False)
    assert desk.fold().wave().told() == ["shot b1 hit"]
    assert (desk.game.turn, desk.game.analysis.judgement.state.taken) == ("A", {"A1"})


def test_a_dot_on_the_wrong_half_is_void():
    desk = after_one_shot().shoot("B", mirrored((30, 120)))
    assert desk.told() == ["dot B", "foul wrong-half B", "shot b1 void"]
    assert "opponent's half" in desk.last[-1]["message"]


def test_an_added_shape_counts_only_once_it_is_accepted():
    desk = after_one_shot().ring("B", (265, 150), 12).wave().wave()
    assert desk.told() == ["foul shape-added B"]
    assert (len(desk.game.reading.shapes), desk.game.analysis.judgement.certain) == (4, False)
    say(desk, decisions.decide, number=1, stands=True)
    assert desk.last[0]["shapes_left"] == {"A": 2, "B": 3}
    assert desk.game.analysis.judgement.certain


def test_a_changed_shape_is_a_foul_and_a_cross_through_a_taken_one_is_none():
    desk = ready().shoot("A", "B1")
    desk.told()
    desk.line((228, 58), (252, 82), PENS["A"], 0.7)
    desk.line((228, 82), (252, 58), PENS["A"], 0.7)
    assert desk.wave().told() == []
    for start, end in (((47, 44), (30, 40)), ((30, 40), (30, 60)), ((30, 60), (47, 56))):
        desk.line(start, end, PENS["A"], 0.7)
    assert desk.wave().told() == ["foul shape-changed A"]


def test_the_knot_at_the_end_of_a_cross_is_no_dot():
    desk = ready().shoot("A", "B1")
    desk.told()
    desk.line((228, 58), (254, 84), PENS["A"], 0.7)
    desk.ring("A", (254, 84), 1.1, 0)
    assert desk.wave().wave().shoot("B", "A1").told() == ["dot B", "shot b1 hit"]


def test_the_coin_says_whose_dot_is_out_of_turn():
    desk = ready()
    assert say(desk, decisions.toss) == ["toss"]
    second, aim = ("B", "A1") if desk.last[0]["turn"] == "A" else ("A", "B1")
    assert desk.shoot(second, aim).told()[:2] == [f"dot {second}", f"foul out-of-turn {second}"]
    with pytest.raises(UsageError, match="has begun"):
        say(desk, decisions.toss)


def test_any_shot_can_be_overruled_undone_and_restored_even_after_the_end():
    desk = ready().shoot("A", "B1").shoot("B", "A1", 25).shoot("A", "B2")
    assert desk.told()[-1] == "end"
    assert say(desk, decisions.correct, command=Overrule("a1", "miss")) == ["call", "outcome"]
    assert not desk.game.ended
    assert say(desk, decisions.correct, command=Drop("a2")) == ["undo"]
    assert (desk.last[0]["id"], desk.last[0]["turn"], desk.last[0]["shapes_left"]["B"]) == ("a2", "A", 2)
    assert desk.wave().told() == []
    say(desk, decisions.correct, command=Restore("a2"))
    assert say(desk, decisions.correct, command=Overrule("a1", "hit")) == ["call", "end"]
    for command in (Drop("a9"), Overrule("a9", "hit"), Restore("a1")):
        with pytest.raises(UsageError):
            say(desk, decisions.correct, command=command)


def test_a_pause_sees_nothing_and_then_catches_up():
    desk = after_one_shot()
    desk.table.pause(paused=True)
    assert desk.shoot("B", "A1").told() == ["paused"]
    desk.table.pause(paused=False)
    assert desk.show().told() == ["unpaused", "shot b1 hit"]


def test_a_foul_that_may_be_a_lost_shot_keeps_the_result_open_until_it_is_decided():
    desk = ready().shoot("B", "A1").shoot("A", "B1").shoot("A", "B2")
    assert desk.told()[-3:] == ["foul out-of-turn A", "shot a2 hit", "outcome"]
    view = screen_view(TableSlot(desk.table))
    assert view["open_fouls"][0]["in_view"] and "foul" in view["board"]["caveat"]
    assert say(desk, decisions.decide, number=1, stands=True) == ["decided out-of-turn", "end"]


def test_a_dropped_shape_stays_dropped_when_the_set_up_is_read_again():
    desk = ready()
    say(desk, decisions.correct, command=Drop("A2"))
    dropped = next(shape for shape in desk.game.reading.shapes if shape.id == "A2")
    desk.ring("A", (110, 25), 11).ring("B", (265, 130), 11).wave()
    (name,) = desk.game.options.corrections.dropped
    now = next(shape for shape in desk.game.reading.shapes if shape.id == name)
    assert (len(desk.game.reading.shapes), name) == (6, "A3")
    assert np.mean(now.outline_mm, 0) == pytest.approx(np.mean(dropped.outline_mm, 0), abs=3)


def test_starting_afresh_ends_a_pause():
    desk = after_one_shot()
    desk.table.pause(paused=True)
    desk.table.start_afresh()
    assert desk.show().told() == ["paused", "end", "ready"]


def test_a_close_call_is_asked_aloud_as_it_lands_and_one_answer_ends_the_game():
    place = TableSlot((desk := ready()).table)
    desk.shoot("A", "B1").shoot("B", "A1", 25).shoot("A", "B2", 18.85).show()
    view = screen_view(place)
    question = view["game"]["page"]["question"]
    assert question["shot"] == "a2"
    assert any(question["text"] in (news["say"] or "") for news in view["news"])
    take_decision(place, question["answers"][0]["correction"])
    assert desk.told()[-1] == "end"
    assert desk.last[-1]["verdict"]["outcome"]["certain"]


def test_no_figure_is_crossed_out_before_the_first_shot(monkeypatch):
    def mistaken(*given, read=vision.read):
        reading = read(*given)
        return replace(reading, shapes=tuple(replace(s, crossed_out=True, p_crossed=0.9) for s in reading.shapes))

    monkeypatch.setattr(vision, "read", mistaken)
    assert ready().game.analysis.warnings == ()
