import json

from referee.game.board import Doubt
from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.report.data import reading_dict, verdict_of
from referee.service.ruling import rule
from tests.game.builders import TILTED, board, miss, shot
from tests.report.readings import reading


def test_the_json_is_in_the_photos_pixels():
    found = verdict_of(rule(reading(), source="game.jpg")).to_dict()
    assert json.loads(json.dumps(found)) == found
    assert (found["schema"], found["source"], found["rules"]) == (1, "game.jpg", "fold-to-fire")
    assert found["sheet"] == {
        "corners_px": [[10, 20], [640, 20], [640, 911], [10, 911]],
        "size_mm": [210, 297],
        "number": 1,
    }
    assert found["fold"] == {"line_px": [[10, 465.5], [640, 465.5]]}
    assert found["players"][1] == {"id": "B", "name": "red", "pen": "red", "shapes_left": 1}
    outline = [[55, 170], [115, 170], [115, 230], [55, 230]]
    assert found["shapes"][0] == {"id": "A1", "owner": "A", "kind": "square", "hit": True, "outline_px": outline}
    assert found["shots"][3] == {
        "id": "b2",
        "by": "B",
        "dot_px": [235.9, 731],
        "mark_px": [235.9, 200],
        "mark_seen": True,
        "ruling": "hit",
        "target": "A2",
        "nearest": "A2",
        "margin_mm": 0.2,
        "p_hit": 0.813,
        "contested": True,
        "could_change_outcome": True,
        "called": False,
    }
    assert [found["outcome"][key] for key in ("state", "winner", "certain")] == ["won", "B", False]


def test_a_void_shot_has_no_mark_and_no_margin():
    void = shot("a1", TILTED.mirror((100, 20)), seen=False, fold=TILTED)
    [found] = verdict_of(rule(reading(board("A2 B1", void, fold=TILTED)))).shots
    assert (found.ruling, found.mark_px, found.margin_mm, found.p_hit) == ("void", None, None, 0)


def test_the_narrowest_hit_keeps_a_positive_margin():
    assert verdict_of(rule(reading(board("A1 B1", shot("a1", "B1", 10.499))))).shots[0].margin_mm == 0.01


def test_a_reading_never_shows_where_an_unseen_mark_would_land():
    [found] = reading_dict(reading(board("A1 B1", miss("a1", seen=False))), None)["shots"]
    assert (found["mark_px"], found["mark_seen"]) == (None, False)


def test_a_warning_says_what_and_where_it_is_about_and_whether_it_matters():
    glare = Doubt("glare", "Glare hides a corner.", ((0, 0), (40, 0), (40, 40)))
    seen = reading(board("A1 B1", miss("a1", seen=False), doubts=(glare,)))
    photo, game = verdict_of(rule(seen)).to_dict()["warnings"]
    region = [[10, 20], [130, 20], [130, 140]]
    assert photo == {
        "code": "glare",
        "message": glare.message,
        "ids": [],
        "region_px": region,
        "unsettles": True,
        "remedies": [],
    }
    assert [game[key] for key in ("code", "ids", "region_px", "unsettles")] == ["unseen-marks", ["a1"], None, False]
    assert reading_dict(seen, None)["warnings"] == [photo]


def test_a_called_shot_says_so():
    verdict = verdict_of(rule(reading(), GameOptions(corrections=Corrections({"b2": "hit"}))))
    assert [fired.id for fired in verdict.shots if fired.called] == ["b2"]


def test_a_photo_with_no_colour_has_no_pens():
    players = verdict_of(rule(reading(pens={}))).players
    assert [(player.name, player.pen) for player in players] == [("top", None), ("bottom", None)]
    assert reading_dict(reading(pens={}), None)["pens"] == {}
