"""A photo of several sheets gives a verdict for each, wherever it is handed in."""

import json
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

import referee
from referee import vision
from referee.cli import main
from referee.common.errors import UsageError
from referee.game.board import Doubt
from referee.service.library import Library
from referee.service.unclaimed import judge_back
from referee.storage.records import HOST
from referee.tournament.adding import add_sheet
from referee.tournament.piles import Piles
from referee.web.app import make_app
from referee.web.live.tables import Tables
from tests.report.readings import reading
from tests.storage.keeping import execute, photo
from tests.tournament.piles import position
from tests.web.calls import at, correct, ok, start

SHEETS = [
    reading(position(2, 0, 6)),
    reading(fold=None, shapes=(), shots=(), why_no_game="It is blank."),
    reading(position(0, 2, 6)),
]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Blue has won the first sheet and red the third."""
    doubts = (Doubt("second-sheet", "There are others.", unsettles=False),)
    monkeypatch.setattr(vision, "read", lambda _, hints: replace(SHEETS[hints.sheet], sheets=3, doubts=doubts))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Eve-blue vs Fay-red.png").write_bytes(photo(1))
    return "Eve-blue vs Fay-red.png"


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_judge_gives_a_line_and_a_picture_for_each_played_sheet(table, tmp_path, capsys):
    assert main(["judge", table, "--json", "--picture", "out.png"]) == 0
    told = [(v["source"], v["sheet"]["number"], v["outcome"]["winner"], v["pictures"]) for v in lines(capsys)]
    assert told == [(table, 1, "A", ["out-sheet-1.png"]), (table, 3, "B", ["out-sheet-3.png"])]


def test_a_correction_says_which_sheet_it_is_for(table, capsys):
    assert main(["judge", table, "--json", "--call", "b1=miss"]) == 2
    assert "sheets 1 and 3" in lines(capsys)[0]["error"]["message"]
    assert main(["judge", table, "--json", "--call", "b1=miss", "--sheet", "3"]) == 0
    assert [verdict["outcome"]["state"] for verdict in lines(capsys)] == ["in-progress"]


def test_python_gives_one_verdict_and_tells_of_the_rest(table):
    said = " ".join(str(referee.judge(table)).split())
    assert "shows 3 sheets, and this is sheet 1" in said and "No game was found on sheet 2" in said
    assert referee.judge(table, sheet=3).outcome.winner == "B"
    with pytest.raises(UsageError, match="which sheet"):
        referee.judge(table, drop=["a1"])


def test_a_roster_names_each_sheet_and_a_file_name_none(table, tmp_path):
    assert [game.players for game in referee.score(table).games] == [(), ()]
    rows = ["Photo,Blue,Red", f"{table} (sheet 1),Ana,Ben", f'"{table}, sheet 3",Cy,Di', f"{table},Gil,Hal"]
    (tmp_path / "roster.csv").write_text("\n".join(rows))
    results = referee.score(table, roster="roster.csv")
    assert [(game.label[-7:], game.winner) for game in results.games] == [("sheet 1", "Ana"), ("sheet 3", "Di")]
    assert [notice for notice in results.notices if "is not used" in notice]


def test_the_page_keeps_a_game_for_each_sheet(tmp_path):
    api = TestClient(make_app(library := Library(tmp_path / "data"), Tables(library)), "http://localhost")
    first = start(api, photo(1))
    second = ok(api.get(at({"id": first["sheets"][1]})))
    assert second["sheets"] == [first["id"], second["id"]]
    second = correct(api, second, "shapes", count=2)  # which reads the same sheet again
    assert [game["verdict"]["outcome"]["winner"] for game in (first, second)] == ["A", "B"]


def test_a_pile_counts_each_sheet_once_and_each_is_recovered(tmp_path):
    piles = Piles(library := Library(tmp_path / "data"))
    pile = piles.start(HOST).id
    assert [bool(add_sheet(piles, pile, "table.png", photo(1), None)) for _ in range(2)] == [False, True]
    rows = piles.score(pile, None).rows
    assert [row.entry.label for row in rows] == ["table.png, sheet 1", "table.png, sheet 3"]
    execute(library.folder, "PRAGMA foreign_keys = ON; DELETE FROM games")
    for row in rows:
        judge_back(library, row.sheet.id)
    assert [row.entry.play.outcome.winner for row in piles.score(pile, None).rows] == ["A", "B"]
