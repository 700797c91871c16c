"""Following a game: one ruling for each shot, at the right time, whatever happens to the sheet."""

import json

import cv2
import numpy as np
import pytest

from referee.game.corrections import Finished
from referee.service.live import decisions
from tests.live.desk import OTHER_SHAPES, PAPER, SHAPES, SKIN, WOOD, Desk, ready

pytestmark = pytest.mark.slow

BLANK = (220, 115)  # on B's half


def test_a_game_is_called_shot_by_shot_to_its_end():
    desk = ready(names={"blue": "Ana"})
    desk.shoot("A", "B1").shoot("B", "A1", 19)
    assert desk.told() == ["dot A", "shot a1 hit", "dot B", "shot b1 miss"]
    assert desk.last[-1]["shot"]["margin_mm"] == pytest.approx(-4.15, abs=0.3)
    assert (desk.last[-1]["turn"], desk.last[-1]["shapes_left"]) == ("A", {"A": 2, "B": 1})
    desk.shoot("A", "B2")
    assert desk.told() == ["dot A", "shot a2 hit", "end"]
    assert desk.last[-1]["message"].startswith("Ana wins.")
    assert desk.last[-1]["verdict"]["outcome"]["certain"]
    assert desk.shoot("B", "A1").told() == []


def test_nothing_tells_a_landing_before_the_fold():
    def said(aim):
        desk = ready().dot("A", aim).wave(4).wave()
        desk.table.close()
        assert desk.told() == ["dot A", "end"]
        return json.dumps(
            [{**event, "dot_px": None, "verdict": event.get("verdict", {}).get("shots")} for event in desk.last]
        )

    assert said("B1") == said(BLANK)


def test_a_mark_that_did_not_transfer_is_ruled_by_the_mirror_and_says_so():
    desk = ready().shoot("A", "B1", transfers=False)
    assert desk.told() == ["dot A", "shot a1 hit"]
    assert not desk.last[-1]["shot"]["mark_seen"]
    assert "No mark shows" in desk.last[-1]["message"]


def test_people_can_confirm_a_fold_that_left_no_sign():
    desk = ready().dot("A", "B1").wave().press(transfers=False)
    desk.table.confirm_fold()
    assert desk.show().told() == ["dot A", "shot a1 hit"]


def test_the_next_dot_is_not_fired_by_the_fold_before_it():
    desk = ready().dot("A", BLANK).wave()
    desk.show_folded().press().dot("B", "A1").show()
    assert desk.told() == ["dot A", "shot a1 miss", "dot B"]


def test_turns_that_went_unseen_are_caught_up_in_their_order():
    desk = ready().shoot("A", BLANK)
    desk.told()
    desk.dot("A", "B1").press().dot("B", "A2").press(transfers=False).wave()
    assert desk.told() == ["shot b1 hit", "shot a2 hit"]


@pytest.mark.parametrize(("degrees", "flipped"), [(180, False), (9, True)])
def test_players_keep_their_ids_when_the_sheet_is_turned_or_the_feed_mirrored(degrees, flipped):
    desk = ready().shoot("A", BLANK)
    desk.told()
    desk.turn_degrees, desk.flipped = degrees, flipped
    assert desk.show().shoot("B", "A1").told() == ["dot B", "shot b1 hit"]


def test_a_game_under_way_is_joined():
    desk = Desk().dot("A", "B1").dot("B", "A1", 25).dot("A", BLANK).press().show()
    assert desk.told() == ["ready"]
    assert len(desk.last[0]["verdict"]["shots"]) == 3
    assert (desk.game.turn, desk.game.analysis.ordered) == ("B", False)
    assert desk.shoot("B", "A2").told() == ["dot B", "shot b2 hit"]


def test_the_set_up_is_followed_and_its_faults_are_told_before_the_first_shot():
    desk = ready().ring("A", (40, 110), 12).wave()
    assert desk.told() == ["ready"]
    assert [warning["code"] for warning in desk.last[0]["verdict"]["warnings"]] == ["sets-differ"]
    desk.ring("B", (265, 130), 12).wave()
    assert desk.told() == ["ready"]
    assert desk.last[0]["verdict"]["warnings"] == []


@pytest.mark.parametrize("shapes", [SHAPES, OTHER_SHAPES], ids=["the same board", "another"])
def test_a_fresh_sheet_ends_the_game_and_starts_a_new_one(shapes):
    desk = ready().shoot("A", "B1")
    desk.told()
    assert desk.fresh_sheet(shapes).wave(1).told() == ["end", "ready"]
    assert desk.last[0]["verdict"]["outcome"]["state"] == "in-progress"
    assert desk.shoot("B", "A1").told() == ["dot B", "shot b1 hit"]


def test_a_pen_that_rests_on_its_dot_does_not_hide_it():
    desk = ready().shoot("A", BLANK).dot("B", "A1")
    desk.told()
    bare = desk.sheet.copy()
    desk.line((237, 50), (280, 30), (30, 30, 30), 4)
    desk.show(2)
    desk.sheet = bare
    assert desk.show().fold().told() == ["dot B", "shot b1 hit"]


def test_a_landing_under_a_hand_is_ruled_when_the_hand_leaves():
    desk = ready().dot("A", BLANK).wave()
    desk.told()
    bare = desk.press().sheet.copy()
    desk.line(BLANK, (297, 115), SKIN, 24)
    assert desk.fold().show(1).told() == []
    desk.sheet = bare
    assert desk.show().told() == ["shot a1 miss"]
    assert desk.last[0]["shot"]["mark_seen"]


def test_a_dot_at_the_very_edge_is_the_dot():
    assert ready().shoot("B", (4.5, 100)).told() == ["dot B", "shot b1 miss"]


def test_foldshot_gives_the_last_reply():
    desk = ready("foldshot").shoot("A", "B1").shoot("B", "A1").shoot("A", "B2")
    assert desk.told()[-2:] == ["shot a2 hit", "outcome"]
    assert "owed one last turn" in desk.last[-1]["message"]
    assert desk.shoot("B", "A2").told() == ["dot B", "shot b2 hit", "end"]
    assert desk.last[-1]["verdict"]["outcome"]["state"] == "draw"


def test_a_hit_earns_another_shot_under_the_house_rule():
    desk = ready(extra_shot=True).shoot("A", "B1").shoot("A", BLANK).dot("A", "B2").wave()
    assert desk.told() == ["dot A", "shot a1 hit", "dot A", "shot a2 miss", "dot A", "foul out-of-turn A"]


def test_the_guide_names_the_one_thing_to_mend():
    desk = Desk()
    desk.show(0.6, np.zeros_like(desk.sheet) + np.uint8([40, 70, 110]))
    assert (desk.table.guide.whole, desk.told()) == (False, [])
    desk.show(0.6, desk.sheet // 5)
    assert "too dark" in desk.table.guide.advice
    guide = Desk().show().table.guide
    assert (guide.whole, guide.near, guide.sharp, guide.lit, guide.advice) == (True, True, True, True, None)


def test_a_fault_at_one_look_is_told_once_and_loses_no_shot(monkeypatch):
    desk = ready()
    with monkeypatch.context() as patch:
        patch.setattr("referee.service.live.turns.find_dots", lambda *_, **__: 1 / 0)
        assert desk.shoot("A", "B1").told() == ["warning"]
    assert desk.wave().told() == ["shot a1 hit"]


def test_a_fold_with_no_dot_does_not_fire_the_next_one():
    desk = ready()
    desk.line((20, 190), (20, 210), SKIN, 50)
    assert desk.fold().show(1).dot("A", "B1").wave(2).told() == ["dot A"]
    assert desk.show(4).told() == []


def hidden_by_hands(desk):
    sheet = cv2.rectangle(desk.sheet.copy(), (890, 0), (1800, 1300), (30, 30, 30), -1)
    for name in ("A1", "A2"):
        cv2.line(sheet, np.multiply(SHAPES[name][:2], 6).tolist(), (900, 600), SKIN, 260)
    return desk.picture(sheet)


@pytest.mark.parametrize(
    "spoilt",
    [
        lambda desk: np.full_like(desk.picture(), 200),
        lambda desk: cv2.convertScaleAbs(desk.picture(), alpha=16),
        lambda desk: cv2.blur(desk.picture(), (45, 45)),
        hidden_by_hands,
    ],
    ids=["blank", "burnt out", "out of focus", "hands"],
)
def test_a_spoilt_picture_is_no_fold(spoilt):
    desk = ready().dot("A", "B1").wave()
    assert desk.film(spoilt(desk), 1.2).show().told() == ["dot A"]


def test_no_winner_is_named_from_an_order_that_was_not_seen():
    desk = ready().shoot("A", "B1").shoot("B", "A1")
    desk.dot("A", BLANK).dot("B", "A2").dot("A", "B2").press().wave().told()
    assert (desk.last[-1]["outcome"]["state"], desk.game.ended) == ("undetermined", False)
    desk.table.decide(lambda t, game: decisions.correct(t, game, Finished("B")))
    assert desk.events[-1]["verdict"]["outcome"]["winner"] == "B"


def test_a_game_goes_on_after_a_look_at_another_sheet():
    desk = ready().shoot("A", "B1", transfers=False)
    desk.told()
    first = desk.sheet
    assert desk.fresh_sheet(OTHER_SHAPES).wave(1).told() == ["end", "ready"]
    desk.sheet, desk.shapes = first, SHAPES
    assert desk.wave(1).shoot("B", "A1").told() == ["resumed", "dot B", "shot b1 hit"]
    assert (desk.game.analysis.ordered, desk.game.analysis.judgement.state.taken) == (True, {"A1", "B1"})


def test_a_fold_is_seen_though_a_hand_lies_where_the_shapes_were():
    desk = ready().dot("A", "B1").wave()
    folded = np.full_like(desk.sheet, WOOD)
    folded[:, :890] = PAPER
    cv2.line(folded, (360, 300), (570, 900), SKIN, 300)
    cv2.line(folded, (570, 900), (1700, 1200), SKIN, 200)
    assert desk.show(0.9, folded).press(transfers=False).show().told() == ["dot A", "shot a1 hit"]


def test_a_blot_that_was_there_from_the_start_is_no_dot():
    desk = Desk().ring("A", (120, 30), 1.3, 0).show()
    assert desk.wave().wave().shoot("B", "A1").wave().told() == ["ready", "dot B", "shot b1 hit"]


def test_an_earlier_dot_that_seems_to_have_shifted_is_no_new_one():
    desk = ready().shoot("A", (280, 195))
    desk.told()
    desk.ring("A", (17, 195), 2, 0, PAPER).ring("A", (20, 196), 1.4, 0)
    assert desk.fold().told() == []


def test_knots_that_mirror_each_other_are_no_shot():
    desk = Desk().fresh_sheet({**SHAPES, "B1": (251, 64, 14)})
    desk.dot("A", (237, 64)).press().show()
    assert desk.told() == ["ready"]
    assert desk.last[0]["verdict"]["shots"] == []
