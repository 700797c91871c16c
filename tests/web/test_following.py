"""One sheet, photographed turn after turn."""

import io
import json
import math
import re
import zipfile

import numpy as np
import pytest

from calibration.render.scene import centre
from tests.web import sheets
from tests.web.calls import add, at, correct, ok, refusal, start, undo
from tests.web.sheets import SHOTS, dot_px, photo, shot_at

pytestmark = pytest.mark.slow


def points_in(data):
    if isinstance(data, list) and len(data) == 2 and all(isinstance(part, int | float) for part in data):
        yield data
    elif isinstance(data, list | dict):
        for part in data.values() if isinstance(data, dict) else data:
            yield from points_in(part)


def test_ids_names_and_corrections_survive_a_sheet_turned_round(api, server):
    early, late = photo(4), photo(quarters=2)
    game = start(api, early.jpeg, **{"name.blue": "Ana"})
    ids = [shot_at(game, dot_px(early, turn))["id"] for turn in range(4)]
    correct(api, game, "call", id=ids[0], call="void")
    correct(api, game, "drop", id=ids[1])
    before = correct(api, game, "add-shot", points_px=[sheets.bare_px(early)])
    added = shot_at(before, sheets.bare_px(early))["id"]

    after = add(api, game, late.jpeg)
    assert [shot_at(after, dot_px(late, turn))["id"] for turn in (0, 2, 3)] == [ids[0], ids[2], ids[3]]
    assert shot_at(after, sheets.bare_px(late))["id"] == added
    assert after["verdict"]["changes"] == before["verdict"]["changes"]
    assert set(after["new"]) == {shot_at(after, dot_px(late, turn))["id"] for turn in range(4, SHOTS)}
    assert (after["pending"], after["photo"]["number"]) == ([], 2)
    for was, now in zip(before["page"]["players"], after["page"]["players"], strict=True):
        assert (was["title"], was["pen"]) == (now["title"], now["pen"])
        assert {was["place"], now["place"]} == {"top", "bottom"}
    assert api.get(f"{at(game)}/pictures/verdict.png").status_code == 200

    assert undo(api, game) == before


@pytest.fixture
def waiting(api):
    """A game whose winning dot is inked, and not yet folded."""
    return add(api, start(api, photo(4).jpeg), photo(SHOTS - 1, dot=True, quarters=1).jpeg)


def test_a_pending_dot_shows_its_landing_nowhere(api, waiting):
    rendered, landing_mm = photo(SHOTS - 1, dot=True, quarters=1), centre(sheets.scene().shots[-1].mark)
    (dot,) = waiting["pending"]
    assert dot.keys() == {"id", "by", "dot_px"}
    assert math.dist(dot["dot_px"], dot_px(rendered, -1)) < 6
    assert waiting["verdict"]["outcome"]["state"] == "in-progress"
    assert len(waiting["verdict"]["shots"]) == SHOTS - 1
    analysis = json.loads(zipfile.ZipFile(io.BytesIO(api.get(f"{at(waiting)}/case").content)).read("case.json"))
    assert min(math.dist(p, rendered.view.to_px(landing_mm)) for p in points_in([waiting["verdict"], analysis])) > 8
    assert api.get(f"{at(waiting)}/pictures/{dot['id']}-mark.jpg").status_code == 404
    assert api.post(f"{at(waiting)}/corrections", json={"kind": "call", "id": dot["id"], "call": "hit"}).is_error
    for settings in ({"unseen": "miss"}, {"rules": "foldshot-digital"}):
        verdict = ok(api.patch(at(waiting), json=settings))["verdict"]
        assert not re.search(rf"\b{dot['id']}\b", json.dumps(verdict | {"pending": []}))
    reread = correct(api, waiting, "fold", points_px=rendered.truth["fold_px"])
    assert [each["id"] for each in reread["pending"]] == [dot["id"]]

    ok(api.patch(at(waiting), json={"unseen": "ask", "rules": None}))
    undo(api, waiting)
    folded = correct(api, waiting, "folded")
    assert (folded["pending"], folded["page"]["headline"]) == ([], f"{sheets.winner()} wins")
    shown = next(shot for shot in folded["page"]["shots"] if shot["id"] == dot["id"])
    assert np.linalg.norm(np.subtract(list(points_in(waiting["page"])), shown["mark"]), axis=1).min() > 1.5
    assert undo(api, waiting) == waiting


def test_a_pending_dot_cannot_be_added_again(api, waiting):
    (dot,) = waiting["pending"]
    again = api.post(f"{at(waiting)}/corrections", json={"kind": "add-shot", "points_px": [dot["dot_px"]]})
    assert refusal(again)[:2] == (400, "usage")
    assert f"the dot of {dot['id']}" in refusal(again)[2]
    assert ok(api.get(at(waiting))) == waiting


def test_what_is_not_seen_again_is_placed_and_can_be_dropped_as_false(api):
    first = start(api, photo(5).jpeg)
    gone = shot_at(first, dot_px(photo(5), 4))["id"]
    game = add(api, first, photo(4).jpeg)
    assert [w["ids"] for w in game["verdict"]["warnings"] if w["code"] == "not-seen-again"] == [[gone]]
    ((place,),) = [warning["places"] for warning in game["page"]["warnings"] if warning["lost"] == [gone]]
    (dot_mm,) = [shot["dot"] for shot in first["page"]["shots"] if shot["id"] == gone]
    assert (place["label"], np.mean(place["ring"], axis=0)) == (gone, pytest.approx(dot_mm, abs=2))
    dropped = correct(api, game, "drop", id=gone)
    assert "not-seen-again" not in [warning["code"] for warning in dropped["verdict"]["warnings"]]
    assert undo(api, game) == game


def test_a_pending_dot_is_ruled_when_its_mark_shows(api, waiting):
    again = add(api, waiting, photo(SHOTS - 1, dot=True, quarters=1).jpeg)
    assert (again["pending"], again["new"]) == (waiting["pending"], [])
    after = add(api, waiting, photo().jpeg)
    shot = shot_at(after, dot_px(photo(), -1))
    assert (shot["id"], shot["ruling"], shot["mark_seen"]) == (waiting["pending"][0]["id"], "hit", True)
    assert (after["pending"], after["new"]) == ([], [shot["id"]])


def test_another_sheet_is_refused_and_an_older_photo_is_doubted(api):
    game = start(api, photo().jpeg)
    other = api.post(f"{at(game)}/photos?use=turn", content=sheets.other_sheet().jpeg)
    assert refusal(other)[:2] == (422, "other-sheet")
    assert ok(api.get(at(game))) == game

    older = add(api, game, photo(4).jpeg)["verdict"]
    assert "not-seen-again" in [warning["code"] for warning in older["warnings"]]
    assert not older["outcome"]["certain"]
    lost = add(api, game, sheets.close_up().jpeg)["page"]
    assert (lost["kind"], lost["has_earlier_game"]) == ("no-game", True)
    back = add(api, game, photo().jpeg)
    assert (back["verdict"]["shots"], back["verdict"]["shapes"]) == (
        game["verdict"]["shots"],
        game["verdict"]["shapes"],
    )
