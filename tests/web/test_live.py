"""Live play through the page's routes, with frames of the rendered sample clip."""

import asyncio
import math
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from calibration.benchmark.serving import Server
from referee.common.errors import UsageError
from referee.game.options import GameOptions
from referee.service.library import Library
from referee.service.live.table import Table, TableConfig
from referee.storage.database import Database
from referee.storage.scoreboards import ScoreboardTokens
from referee.web.errors import BusyError
from referee.web.live import tables, views
from tests.web.calls import ok, refusal
from tests.web.filming import LIVE, TRUTH, after_shot_s, frame_at, show

pytestmark = pytest.mark.slow

SHARE = "--share", "--address", "127.0.0.1"
DOT_IN_VIEW_S = TRUTH["shots"][0]["t_dot"] + 0.2  # the pen has left, and the fold has not begun


def say(api, kind: str, **more) -> dict:
    return ok(api.post(LIVE, json={"kind": kind, **more}))


def calls(view: dict) -> list[str]:
    return [shot["call"] for shot in view["board"]["shots"]]


def test_a_game_with_a_foul_take_backs_a_pause_and_a_kill(tmp_path, connect):
    with Server(tmp_path, *SHARE) as first:
        api = connect(first)
        api.get(first.links[0])
        view = show(api, 0, lambda view: view["board"])
        assert [check["met"] for check in view["guide"]["checks"]] == [True] * 4
        assert (view["headline"], view["news"][0]["say"]) == ("Either may start", "Ready.")
        link = ok(api.post(f"{LIVE}/link", json={}))["link"].removeprefix(first.url)
        say(api, "settings", changes={"names": {"A": "Ana", "B": "Ben"}})
        while view["headline"] != "Ana to play":
            view = say(api, "toss")

        view = show(api, DOT_IN_VIEW_S, lambda view: view["game"]["page"]["pending"])
        assert [foul["message"] for foul in view["open_fouls"]] == ["Ben has inked a dot out of turn."]
        assert (set(view["game"]["page"]["pending"][0]), calls(view)) == ({"id", "by", "dot"}, [])
        assert refusal(api.get(f"{LIVE}/pictures/b1-mark.jpg"))[0] == 404
        assert say(api, "foul", number=1, stands=True)["open_fouls"] == []

        view = show(api, after_shot_s(1), calls)
        assert view["news"][-1]["say"] == "Ben hits. Ana has 1 shape left."
        assert calls(say(api, "call", id="b1", call="miss")) == ["miss"]
        view = say(api, "drop", id="b1")
        assert (calls(view), view["undone"]) == ([], ["b1"])
        say(api, "restore", id="b1")
        assert "another game" in refusal(api.post(LIVE, json={"kind": "drop", "id": "b1", "game": "old"}))[2]
        say(api, "settings", changes={"names": {"B": "<b>Ben"}})
        assert say(api, "pause", paused=True)["headline"] == "Paused"

    with Server(tmp_path, *SHARE, port=first.port) as second:
        projector = connect(second)
        assert ok(projector.get(f"/api/page{link}"))["board"]["players"][1]["title"] == "<b>Ben"
        api.get(second.links[0])
        view = ok(api.get(LIVE))
        assert (view["headline"], calls(view), view["news"]) == ("Paused", ["miss"], [])
        say(api, "pause", paused=False)
        say(api, "call", id="b1", call="hit")
        view = show(api, after_shot_s(3), lambda view: view["is_kept"])
        assert (view["headline"], sorted(calls(view))) == ("<b>Ben wins", ["hit", "hit", "miss"])
        (kept,) = ok(api.get("/api/games"))["games"]
        pages = [ok(api.get(f"/api/page/games/{kept['id']}/after/{count}")) for count in (0, 1, 3)]
        assert [sum(shape["taken"] for shape in page["shapes"]) for page in pages] == [0, 1, 2]
        assert [page["headline"] for page in pages] == ["No winner yet", "No winner yet", "<b>Ben wins"]

        assert projector.get(f"/api/page{link}/pictures/b1-mark.jpg").headers["content-type"] == "image/jpeg"
        assert projector.get(f"/api/page{link}/pictures/photo.jpg").status_code == 404
        assert say(api, "afresh")["board"] is None
    assert "Traceback" not in "".join(first.log + second.log)


def test_a_scoreboards_link_opens_nothing_else_and_can_be_replaced(shared, connect):
    host, viewer = connect(shared), connect(shared)
    host.get(shared.links[1])
    link = ok(host.post(f"{LIVE}/link", json={}))["link"].removeprefix(shared.url)
    from_a_chat = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert viewer.get(link, headers=from_a_chat).status_code == 200
    for path in (f"/api/page{link}", "/static/js/live/scoreboard.js", "/fonts/Inter-Regular.otf"):
        assert viewer.get(path).status_code == 200
    for path in ("/", f"/?key={link.rpartition('/')[2]}", "/api/about", "/api/games", LIVE, f"{LIVE}/frame.jpg"):
        assert viewer.get(path).status_code == 403
    assert [viewer.post(path, json={"kind": "toss"}).status_code for path in (LIVE, f"/api/page{link}")] == [403, 405]
    assert link not in ok(host.post(f"{LIVE}/link", json={"renew": True}))["link"]
    assert "withdrawn or replaced" in viewer.get(link).text
    assert viewer.get("/static/js/live/scoreboard.js").status_code == 403


def test_bad_frames_and_words_are_explained_and_the_newest_camera_has_the_table(shared, connect):
    api, other = connect(shared), connect(shared)
    for guest in (api, other):
        guest.get(shared.links[0])
    one, two = f"{LIVE}/cameras/one", f"{LIVE}/cameras/two"
    assert ok(api.post(one, content=frame_at(0))) == {"camera": "none"}
    assert [api.put(path).status_code for path in (one, two)] == [204, 204]
    assert [ok(api.post(path, content=frame_at(0)))["camera"] for path in (one, two)] == ["other", "this"]
    assert ok(other.get(LIVE))["guide"] is None
    for content in (b"", b"text", frame_at(0)[:200]):
        assert refusal(api.post(two, content=content))[:2] == (415, "unreadable")
    for word in ({}, {"kind": "toss"}, {"kind": "pause"}, {"kind": "settings", "changes": {"rules": "chess"}}):
        assert refusal(api.post(LIVE, json=word))[:2] == (400, "usage")


def test_silent_cameras_are_given_up_and_idle_tables_unloaded(tmp_path):
    async def play():
        kept = tables.Tables(Library(tmp_path), watched=Table(TableConfig()))
        with pytest.raises(UsageError, match="referee watch"):
            kept.connect(await kept.of("host"), "camera", GameOptions())
        *places, late = [await kept.of(f"guest{number}") for number in range(4)]
        for place in places:
            kept.connect(place, "camera", GameOptions())
        with pytest.raises(BusyError, match="up to 4 live games"):
            kept.connect(late, "camera", GameOptions())
        await kept.go_round(time.monotonic() + tables.SILENCE_S + 1)
        assert (places[0].table.standing.outage, views.screen_view(places[0])["guide"]) == (tables.NO_FRAMES, None)
        kept.connect(late, "camera", GameOptions())
        await kept.go_round(math.inf)
        assert (await kept.of("guest0") is places[0], (await kept.of("host")).has_own_camera) == (False, True)

    with ThreadPoolExecutor(1) as thread:  # this one may be running the browser's event loop
        thread.submit(asyncio.run, play()).result()


def test_scoreboard_links_of_version_1_still_work(tmp_path):
    path = tmp_path / "live" / "scoreboards.json"
    path.parent.mkdir()
    shutil.copy(Path(__file__).with_name("scoreboards-version-1.json"), path)
    links = ScoreboardTokens(Database(tmp_path))
    assert (links.token_of("host"), links.owner_of("A" * 22), links.owner_of("")) == ("A" * 22, "host", None)
    assert links.token_of("host", renew=True) != "A" * 22
    assert links.owner_of("A" * 22) is None
