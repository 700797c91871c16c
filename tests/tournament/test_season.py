"""Several events in one table, by Python and by the command."""

import json
import threading

import pytest

import referee
from referee.cli import main


@pytest.fixture
def autumn(tmp_path, monkeypatch):
    """Ana wins the first week, in which Ben beats Cy. Ben beats her in the second, which Cy sits out."""
    monkeypatch.setenv("REFEREE_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    first = referee.Tournament.new("Week 1", ["Ana", "Ben", "=Cy"], system="round-robin", season="Autumn")
    for _ in range(3):
        (match,) = first.pair()["matches"]
        first.result(1, "Ana" if "Ana" in match.values() else "Ben")
    second = referee.Tournament.new("Week 2", rounds=1, season="autumn")
    second.player("=Cy", "sits-out")
    second.pair()
    second.result(1, "Ben", forfeit=True)
    referee.Tournament.new("Another club", ["Ana", "Zed"])
    return referee.Season("Autumn")


def test_a_season_carries_its_players_over_and_adds_their_points(autumn):
    table = autumn.standings()
    lines = [[line[key] for key in ("place", "name", "points", "events", "events_won")] for line in table["standings"]]
    assert lines == [[1, "Ana", 4, 2, 1], [1, "Ben", 4, 2, 1], [3, "=Cy", 0, 1, 0]]
    assert table["headline"] == "Ana and Ben share the lead after 2 events."
    assert autumn.player("ben")["history"][1]["games"] == ["Beat Ana by forfeit."]
    referee.Tournament.new("Week 3", season="Autumn")
    assert autumn.standings()["headline"] == table["headline"]
    referee.Tournament("Week 2").set(season="")
    assert autumn.standings()["headline"] == "Ana leads after 1 event."


def test_one_who_left_unpaired_is_not_carried_over_and_one_who_went_home_early_is(tmp_path):
    first = referee.Tournament.new("Week 1", ["Ana", "Ben", "Cy"], season="Autumn", data=tmp_path)
    first.player("Ana", "leaves")
    first.pair()
    first.player("Ben", "leaves")
    table = referee.Tournament.new("Week 2", season="Autumn", data=tmp_path).standings()["standings"]
    assert [line["name"] for line in table] == ["Ben", "Cy"]


def test_the_command_shows_and_saves_the_same(autumn, tmp_path, capsys):
    assert main(["season", "Autumn", "--json", "--csv", "s.csv", "--html", "s.html"]) == 0
    assert json.loads(capsys.readouterr().out) == autumn.standings()
    assert "'=Cy" in (tmp_path / "s.csv").read_text("utf-8") and "Beat Ana by forfeit." in (
        tmp_path / "s.html"
    ).read_text("utf-8")
    assert main(["season", "Autumn", "--player", "Ana"]) == 0 and "Lost to Ben by forfeit." in capsys.readouterr().out
    assert [main(["season", *more]) for more in (["Spring"], ["Autumn", "--player", "Zed"])] == [3, 3]


def test_two_at_once_do_not_make_two_of_one_name(tmp_path):
    referee.Tournament("None yet", data=tmp_path)
    together, started = threading.Barrier(4), []

    def start():
        together.wait()
        try:
            started.append(referee.Tournament.new("7B", ["Ana", "Ben"], data=tmp_path))
        except referee.UsageError:
            started.append(None)

    for thread in (threads := [threading.Thread(target=start) for _ in range(4)]):
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(map(bool, started)) == [False, False, False, True]
