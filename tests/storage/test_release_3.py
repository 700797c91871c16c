"""What the release with database version 3 stored opens whole, as a folder and as an export.

That release wrote the export, and beside it what it said itself of each game, pile and tournament.
"""

import json
import zipfile
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from referee import vision
from referee.cli import main
from referee.service.games import RuledGame
from referee.service.library import Library
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from referee.web.app import make_app
from referee.web.documents import game_dict
from referee.web.live.tables import Tables
from tests.web.calls import ok

EXPORT = Path(__file__).with_name("export-version-3.zip")
EXPECTED = json.loads(EXPORT.with_suffix(".json").read_text("utf-8"))


@pytest.fixture(params=["folder", "export"])
def library(request, tmp_path, monkeypatch):
    monkeypatch.delattr(vision, "read")
    monkeypatch.setenv("REFEREE_DATA", str(tmp_path))
    if request.param == "folder":
        zipfile.ZipFile(EXPORT).extractall(tmp_path)
    else:
        assert main(["import", str(EXPORT)]) == 0
    return Library(tmp_path)


def told(kept):
    game = game_dict(RuledGame.of(kept))
    verdict = game["verdict"]
    return {key: game["settings"][key] for key in ("names", "rules")} | {
        "headline": game["page"]["headline"],
        "undo": game["undo"],
        "shots": {shot["id"]: shot["ruling"] for shot in verdict["shots"]},
        "changes": [change["message"] for change in verdict["changes"]],
    }


def test_every_step_of_every_game_is_an_entry_of_its_log(library):
    for game_id, game in EXPECTED["games"].items():
        onward = range(-game["depth"], len(game["steps"]) - game["depth"])
        assert [told(library.games.load(game_id, None, onward=each)) for each in onward] == game["steps"]


def test_a_pile_and_a_running_tournament_have_their_standings(library):
    piles, pile, cup = Piles(library), EXPECTED["pile"], EXPECTED["tournament"]
    assert list(map(list, piles.score(pile["id"], None).pile.standings.rows)) == pile["standings"]
    assert list(map(list, Tournaments(piles).state(cup["id"], None).standings.rows)) == cup["standings"]


def test_an_unfinished_live_game_goes_on_with_the_calls_of_the_table_and_of_its_own_page(library):
    api = TestClient(make_app(library, Tables(library)), "http://localhost")
    board = ok(api.get("/api/page/live"))["board"]
    assert [shot["call"] for shot in board["shots"]] == ["hit", "void", "miss"]
    assert [player["title"] for player in board["players"]] == ["Blue", "Ben"]
    ok(api.post("/api/page/live", json={"kind": "call", "id": "b2", "call": "hit"}))
    assert ok(api.get(f"/api/games/{EXPECTED['live']}"))["page"]["headline"] == "Ben wins"
