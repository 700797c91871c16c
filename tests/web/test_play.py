"""The routes behind play on screen, and the coach of a kept game."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import shapely

from referee.game.board import Fold
from referee.game.rules import RULE_SETS
from referee.storage.log import KeptGame, Step
from referee.storage.records import KeptPhoto, Observation, Pointers, Settings
from referee.web.bodies import MOST_JSON_BYTES
from referee.web.play.coaching import known_order
from referee.web.play.record import MOST_DOTS
from tests.report.readings import reading
from tests.web import sheets
from tests.web.calls import add, ok, refusal, start
from tests.web.playing import dot_for

KEPT = json.loads((Path(__file__).parent / "play-version-1.json").read_text())


def begin(api, **choices):
    return ok(api.post("/api/page/play", json={"seed": "test", "count": 2, **choices}))


def send(api, view, kind=None, **more):
    return api.post("/api/page/play/move", json={"record": view["record"], "move": kind and {"kind": kind, **more}})


@pytest.mark.parametrize("rules", RULE_SETS)
def test_two_people_who_never_miss_draw_unless_the_first_out_loses(api, rules):
    view, headlines = begin(api, robot=None, rules=rules), []
    while view["turn"]:
        assert view["coach"] is None
        view = ok(send(api, view, "fire", dot=dot_for(view)))
        headlines.append(view["headline"])
    assert headlines[2:] == (["Blue wins"] if rules == "fold-to-fire" else ["Red's last shot", "It's a draw"])
    assert [player["title"] for player in view["coach"]["players"]] == ["Coach, to Red", "Coach, to Blue"]


def test_asking_again_does_not_give_the_robot_another_try(api):
    view = begin(api, first="A")
    assert (view["phase"], view["record"]["rules"]) == ("robot", "foldshot-digital")
    assert ok(send(api, view, "robot")) == ok(send(api, view, "robot"))
    assert refusal(send(api, view, "fire", dot=dot_for(view)))[:2] == (400, "usage")


def test_players_place_in_turn_see_only_their_own_and_cannot_leave_shapes_touching(api):
    view = begin(api, robot=None, own_shapes=True)
    assert [shape["id"] for shape in view["shapes"]] == ["A1", "A2"]
    touching = {"A1": [100, 90, 0], "A2": [105, 90, 0]}
    assert all(shape["misplaced"] for shape in ok(send(api, view, "place", places=touching))["shapes"])
    assert "not touch" in refusal(send(api, view, "ready", places=touching))[2]
    assert "wholly" in refusal(send(api, view, "ready", places={"A1": [100, 148, 0]}))[2]
    assert "your own" in refusal(send(api, view, "ready", places={"B1": [100, 200, 0]}))[2]
    view = ok(send(api, view, "ready", places={**touching, "A2": [160, 90, 0]}))
    assert [shape["id"] for shape in view["shapes"]] == ["B1", "B2"]
    view = ok(send(api, ok(send(api, view, "ready", places={})), "fire", dot=[160, 207]))
    assert [shape["id"] for shape in view["shapes"] if shape["taken"]] == ["A2"]


def test_placed_shapes_are_too_far_apart_for_one_mark_to_hit_both(api):
    view = begin(api, robot=None, own_shapes=True, rules="fold-to-fire")
    first, second = (shapely.Polygon(shape["rings"][0]) for shape in view["shapes"])
    x, y, _ = view["shapes"][1]["place"]
    near, far = shapely.get_coordinates(shapely.shortest_line(first, second))
    for gap_mm, refused in ((2.2, True), (2.8, False)):
        step = (near - far) * (1 - gap_mm / first.distance(second))
        moved = ok(send(api, view, "place", places={"A2": [x + step[0], y + step[1], 0]}))
        assert ("crowd" in moved["news"]) == refused


def test_a_foldshot_mark_that_is_partly_inside_is_told_why_it_missed(api):
    view = begin(api, robot=None, rules="foldshot")
    x, y = view["shapes"][0]["rings"][0][0]
    on_outline = Fold(*map(tuple, view["fold"])).mirror((x, y))
    assert ok(send(api, view, "fire", dot=on_outline))["news"] == "Blue missed: the mark is on the outline."
    assert "missed by" in ok(send(api, view, "fire", dot=[11, 150]))["news"]


def test_a_reply_that_can_earn_more_shots_is_not_called_the_last_shot(api):
    view = begin(api, robot=None, extra_shot=True)
    for _ in range(3):
        view = ok(send(api, view, "fire", dot=dot_for(view)))
    assert (view["headline"], view["news"]) == ("Red's last turn", "Red took a shape. That earns another shot.")


def test_a_game_kept_by_version_1_opens_as_it_was_left(api):
    view = ok(send(api, KEPT))
    assert view["record"] == KEPT["record"]
    assert ([shot["call"] for shot in view["shots"]], view["headline"]) == (KEPT["calls"], KEPT["headline"])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "newer"),
        ({"version": "1"}, "damaged"),
        ({"count": 13}, '"count" must be'),
        ({"robot": ["hard"]}, "$.robot"),
        ({"dots": [[1, "2"]]}, "$.dots[0][1]"),
        ({"dots": [[-5, -5]]}, "your own half"),
        ({"dots": [[100, 200]] * (MOST_DOTS + 1)}, "The sheet is full"),
        ({"places": []}, "$.places"),
    ],
)
def test_a_damaged_record_is_refused_with_its_cause(api, change, words):
    assert words in refusal(send(api, {"record": KEPT["record"] | change}))[2]


def test_the_longest_game_fits_in_a_request():
    places = {f"{player}{n}": [100.1, 200.1, 330] for player in "AB" for n in range(1, 13)}
    record = KEPT["record"] | {"dots": [[100.1, 200.1]] * MOST_DOTS, "places": places}
    assert len(json.dumps({"record": record, "move": {"kind": "fire", "dot": [1 / 3, 1 / 3]}})) < MOST_JSON_BYTES


def test_a_followed_game_is_coached_only_once_it_is_over(api):
    game = start(api, sheets.photo(sheets.SHOTS - 1).jpeg)
    path = f"/api/page/games/{game['id']}/coach"
    assert ok(api.get(path)) == {"withheld": "The coach waits until the game is over.", "players": []}
    add(api, game, sheets.photo().jpeg)
    assert [bool(player["findings"] and player["plot"]) for player in ok(api.get(path))["players"]] == [True, True]
    assert refusal(api.get("/api/page/games/none/coach"))[0] == 404


def test_the_order_is_known_of_a_live_game_and_between_photos_but_never_of_an_added_shot():
    def game(seen, number=1):
        observation = Observation(KeptPhoto("photo", (650, 930)), Pointers(), seen, number)
        return KeptGame("id", "host", None, "", Settings(), (Step("", observation),), depth=number - 1)

    class Earlier:
        def load(self, name, owner, onward):
            return [followed, game(replace(whole, shots=whole.shots[::2]))][-onward]

    whole = reading(added_ids=("a2",))
    followed = game(whole, number=2)
    assert known_order(game(whole), Earlier()) == ()
    assert known_order(game(replace(whole, ordered=True)), Earlier()) == ["a1", "b1", "b2"]
    assert known_order(followed, Earlier()) == [{"a1", "b1"}, {"b2"}]
