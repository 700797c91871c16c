"""What one visitor sends, or leaks, spoils nothing for the rest."""

import io
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas
from starlette.testclient import TestClient

from referee import vision
from referee.service import library as library_module
from referee.service.library import Library
from referee.storage.records import HOST
from referee.storage.tournaments import Match
from referee.tournament.adding import most_sheets
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from referee.web.app import make_app
from referee.web.live.tables import Tables
from tests.report.readings import reading
from tests.storage import keeping
from tests.tournament.piles import position
from tests.web.calls import ok, refusal

TOURNAMENTS = "/api/page/tournaments"


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(vision, "read", keeping.read)
    monkeypatch.setattr("referee.tournament.rounds.collecting.recognise", lambda *_: None)
    return Library(tmp_path)


@pytest.fixture
def api(library):
    return TestClient(make_app(library, Tables(library)), "http://localhost")


@pytest.fixture
def cup(api):
    """The path of a tournament whose first round is out."""
    path = f"{TOURNAMENTS}/{ok(api.post(TOURNAMENTS, json={'players': ['Ana', 'Ben']}))['id']}"
    ok(api.patch(path, json={"kind": "pair"}))
    return path


def link(library, kind):
    tournaments = Tournaments(Piles(library))
    return f"/api/page/{kind}/{tournaments.token(tournaments.every(None)[0], kind)}"


def test_junk_through_a_send_link_takes_no_place(api, library, cup, monkeypatch):
    monkeypatch.setattr("referee.tournament.rounds.collecting.MOST_UNKNOWN", 2)
    send = link(library, "send")
    assert refusal(api.post(send, content=b"junk"))[0] == 415
    assert "not sent on" in ok(api.post(send, content=keeping.photo(keeping.NO_GAME)))["words"]
    said = [ok(api.post(send, content=keeping.photo(number)))["words"] for number in range(3)]
    assert "Hand the sheet in" in said[2] and len(ok(api.get(cup))["uncredited"]) == len(library.games.ids()) == 2


def test_a_guests_pdf_that_is_refused_leaves_no_alert(api, library, cup):
    (canvas := Canvas(blank := io.BytesIO())).showPage()
    canvas.save()
    assert refusal(api.post(link(library, "send"), content=blank.getvalue()))[:2] == (422, "no-game")
    assert ok(api.get(cup))["alerts"] == []


def test_several_sheets_in_one_photo_each_credit_their_own_match(api, monkeypatch):
    readings = [reading(position(2, 0, 6), sheets=2), reading(position(0, 2, 6), sheets=2)]

    def recognise(photo, seen, state):
        (table,) = (index for index, each in enumerate(readings) if each.shots == seen.shots)
        return state.rounds[0][table].code, "A"

    monkeypatch.setattr(vision, "read", lambda _, hints: readings[hints.sheet])
    monkeypatch.setattr("referee.tournament.rounds.collecting.recognise", recognise)
    cup = f"{TOURNAMENTS}/{ok(api.post(TOURNAMENTS, json={'players': list('WXYZ')}))['id']}"
    ok(api.patch(cup, json={"kind": "pair"}))
    said = ok(api.post(f"{cup}/sheets", content=keeping.photo(1)))["words"]
    assert [table["result"] for table in ok(api.get(cup))["tables"]] == ["A", "B"] and said.count(" wins") == 2


def test_only_the_organiser_brings_a_binned_sheet_back(api, library, cup):
    ok(api.post(link(library, "send"), content=keeping.photo(1)))
    ok(api.delete(f"{cup}/sheets/{ok(api.get(cup))['uncredited'][0]['id']}"))
    assert "took this photo out" in refusal(api.post(link(library, "send"), content=keeping.photo(1)))[2]
    assert ok(api.get(cup))["uncredited"] == []
    ok(api.post(f"{cup}/sheets", content=keeping.photo(1)))
    assert len(ok(api.get(cup))["uncredited"]) == 1


@pytest.mark.parametrize(("kind", "other"), [("send", "room"), ("room", "send")])
def test_a_leaked_link_is_withdrawn_and_the_other_stands(api, library, cup, kind, other):
    leaked, kept = link(library, kind), link(library, other)
    ok(api.patch(cup, json={"kind": "renew-link", "link": kind}))
    assert [api.get(each).is_success for each in (leaked, kept, link(library, kind))] == [False, True, True]


def test_a_seasons_link_opens_no_other_season_and_none_outlives_its_replacement(api):
    asked = [{"players": ["Ana", "Ben"], "season": season} for season in ("", "Autumn")]
    earlier, later = (f"{TOURNAMENTS}/{ok(api.post(TOURNAMENTS, json=each))['id']}" for each in asked)

    def room():
        return "/api/page/room/" + ok(api.get(f"{later}/season"))["room"].rpartition("/")[2]

    leaked = room()
    ok(api.patch(earlier, json={"kind": "options", "season": "Autumn"}))
    ok(api.patch(earlier, json={"kind": "renew-link", "link": "season"}))
    assert api.get(autumns := room()).is_success and not api.get(leaked).is_success
    ok(api.patch(earlier, json={"kind": "options", "season": "Spring"}))
    assert not api.get(autumns).is_success


def test_a_swiss_of_three_hundred_has_room_for_its_sheets(library):
    pile = Tournaments(Piles(library)).start(HOST, "", [f"P{n}" for n in range(300)], {})
    rounds = (tuple(Match(n, n + 150) for n in range(150)),) * pile.tournament.planned
    assert most_sheets(replace(pile, tournament=replace(pile.tournament, rounds=rounds))) > 2 * 1350


def test_odd_requests_are_refused_clearly(api, cup):
    Image.new("1", (2_000_000, 3)).save(strip := io.BytesIO(), "PNG")
    answers = [
        api.post("/api/games", content=strip.getvalue()),
        api.patch(cup, content=rb'{"kind": "rename", "player": "\ud800", "name": "Zed"}'),
        api.post(TOURNAMENTS, json={"players": ["Ana", "Ben"], "shapes": False}),
        api.post("/api/page/players", content=b"a\n" * 10**6),
        api.post("/api/page/players", content=b"a\n" * 10**7),
    ]
    assert [refusal(answer)[0] for answer in answers] == [415, 400, 400, 400, 413]


def test_a_damaged_or_locked_pdf_is_told_so(api, cup):
    (canvas := Canvas(locked := io.BytesIO(), encrypt="secret")).showPage()
    canvas.save()
    said = [ok(api.post(f"{cup}/sheets", content=pdf))["words"] for pdf in (b"%PDF-1.7 torn", locked.getvalue())]
    assert "cut short or damaged" in said[0] and "locked with a password" in said[1]


def test_others_can_write_while_a_piles_games_are_ruled_anew(api, library, monkeypatch):
    pile, ruled, settle = keeping.pile_of(Piles(library), 1, 2, 3), [], library_module._settled

    def ruling(game):
        with closing(sqlite3.connect(library.database.path, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        ruled.append(game.id)
        return settle(game)

    monkeypatch.setattr(library_module, "_settled", ruling)
    ok(api.patch(f"/api/page/piles/{pile}", json={"rules": "foldshot"}))
    assert [library.games.load(each, None).settings.rules for each in ruled] == ["foldshot"] * 3


def test_a_locked_database_is_not_blamed_on_the_disk(api, library, monkeypatch):
    monkeypatch.setattr("referee.storage.database.LOCKED_S", 0)
    with closing(sqlite3.connect(library.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        status, code, message = refusal(api.post("/api/games", content=keeping.photo(1)))
    assert (status, code, "disk" in message) == (503, "busy", False)


def test_the_page_restores_from_the_bin_and_judges_back_a_lost_game(api, library):
    game = keeping.start(library, 1).id
    library.delete(game, None)
    assert api.post(f"/api/bin/{game}/restore").status_code == 204 and ok(api.get("/api/bin")) == {"deleted": []}
    keeping.execute(library.folder, "PRAGMA foreign_keys = ON; DELETE FROM games; INSERT INTO notices VALUES ('Lost.')")
    assert ok(api.get("/api/page/repairs")) == {"notices": ["Lost."], "unclaimed": [game]}
    assert api.post(f"/api/page/repairs/{game}").status_code == 204
    assert ok(api.delete("/api/page/repairs")) == {"notices": [], "unclaimed": []}


def test_a_phones_share_menu_works_with_no_service_worker(api):
    form = {"files": [("photos", ("sheet.png", keeping.photo(1)))], "follow_redirects": False}
    answer = api.post("/share", headers={"origin": "null", "sec-fetch-site": "none"}, **form)
    (game,) = ok(api.get("/api/games"))["games"]
    assert (answer.headers["location"], game["source"]) == (f"/#game={game['id']}", "sheet.png")
    assert api.post("/share", headers={"origin": "null", "sec-fetch-site": "cross-site"}, **form).status_code == 403
    assert refusal(api.post("/share", content=b"no form"))[0] == 400
