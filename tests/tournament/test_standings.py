"""Which games count, and the order of the players."""

from dataclasses import replace

import pytest

from referee.game.board import Doubt
from referee.report.failure import Failure
from referee.storage.records import Decision, Notes, Seat
from referee.tournament.entries import Entry
from referee.tournament.pile import Pile
from referee.tournament.tables import roster_template, standings_csv
from referee.tournament.text import pile_text
from tests.tournament.piles import entry, position


def order(*entries):
    return [(line.place, line.name) for line in Pile.of(entries).standings.lines]


def test_a_line_adds_up_every_spelling_of_a_name():
    games = [entry("Ana Ben", position(2, 1, misses=2)), entry("Ben ANA"), entry("Ana Cy", decision=Decision("draw"))]
    lines = {cells[1]: cells for cells in Pile.of(games).standings.rows}
    assert lines["Ana"] == ("1", "Ana", "3", "1", "1", "1", "3", "4", "50%", "0")
    assert lines["Ben"] == ("2", "Ben", "2", "1", "0", "1", "2", "3", "50%", "0")


def test_ties_are_broken_in_the_stated_order():
    met = entry("Zed Ben", position(2, 1)), entry("Ben Cy"), entry("Top Zed"), entry("Top Cy")
    assert order(*met)[1:3] == [(2, "Zed"), (3, "Ben")]  # though Ben took more shapes
    assert order(entry("Ana Cy"), entry("Ben Zed", position(2, 1)))[2:] == [(3, "Zed"), (4, "Cy")]
    assert order(entry("Ana Cy", position(misses=1)), entry("Zed Di")) == [(1, "Zed"), (2, "Ana"), (3, "Cy"), (3, "Di")]


@pytest.mark.parametrize(
    ("played", "headline", "remark", "in_doubt"),
    [
        (position(0, 1), "Ben wins", "by the shapes left, 2 to 1", False),
        (position(1, 1), "A draw", "by the shapes left, 1 to 1", False),
        (position(2, 2), "A draw", "first", True),
        (position(doubtful=True), "Ana wins", "not certain", True),
    ],
)
def test_every_game_counts_as_ruled_and_a_doubtful_one_is_marked(played, headline, remark, in_doubt, nothing_missed):
    pile = Pile.of([entry(played=played)])
    assert (pile.results[0].status, pile.results[0].headline) == ("counted", headline)
    assert remark in " ".join(pile.results[0].remarks)
    assert [cells[6].endswith("?") for cells in pile.standings.rows] == [in_doubt] * 2
    assert (pile.summary == "1 of 1 game counted (1 in doubt).") == in_doubt
    pile = Pile.of([entry(played=played, decision=Decision("as-played"))])
    assert (pile.results[0].headline, pile.results[0].doubt) == (headline, None)
    assert "accepted" in pile.summary and "accepted" in pile.results[0].remarks[0]


def test_the_doubts_that_could_change_the_standings_come_first(nothing_missed):
    games = [entry(players, position(doubtful=True)) for players in ("Cy Di", "Eve Fay")]
    pile = Pile.of([*games, entry("Eve Gil")])
    assert [result.pairing for result in pile.to_settle] == ["Eve v Fay", "Cy v Di"]


@pytest.mark.parametrize("decision", [Decision("won", "ben"), Decision("won", "Red"), Decision("won", half="B")])
def test_an_entered_result_overrules_and_says_so(decision):
    (result,) = Pile.of([entry(played=position(doubtful=True), decision=decision)]).results
    assert (result.status, result.headline, result.open_calls) == ("counted", "Ben wins", ())
    assert "entered" in result.remarks[0] and "Ana wins" in result.remarks[1]


def test_names_with_no_half_count_only_with_an_entered_result():
    seats = Seat("Ana"), Seat("Ben")
    for decision in (None, Decision("as-played"), Decision("won", "blue"), Decision("won", "Cy")):
        assert Pile.of([entry(seats=seats, decision=decision)]).results[0].status == "set-apart"
    unread = Entry("x.jpg", Failure("no-game", "No fold."), Notes(seats, Decision("won", "Ben")))
    first, _ = Pile.of([entry(seats=seats, decision=Decision("won", "Ben")), unread]).standings.lines
    assert (first.name, first.won, first.details["Hit rate"]) == ("Ben", 2, "")


def test_nobody_plays_themselves():
    assert Pile.of([entry("Ana ana")]).results[0].status == "set-apart"


@pytest.mark.parametrize(
    ("uses", "statuses"),
    [
        ((None, None), ["set-apart", "set-apart"]),
        ((None, True), ["left-out", "counted"]),
        ((None, False), ["counted", "left-out"]),
        ((True, True), ["set-apart", "set-apart"]),
    ],
)
def test_photos_of_one_sheet_wait_for_a_choice(uses, statuses):
    played = position(misses=4)
    twins = [entry(played=played, alike=True, use=use) for use in uses]
    # The third has the very same shapes, as a copy of a printed board has.
    pile = Pile.of([*twins, entry(played=position(misses=4), alike=True)])
    assert [result.status for result in pile.results] == [*statuses, "counted"]
    assert {result.headline for result in pile.results} == {"Ana wins"}


@pytest.mark.parametrize("unsettles", [True, False])
def test_the_referees_warnings_reach_the_text_and_the_spreadsheets(unsettles):
    pile = Pile.of([entry(played=replace(position(), doubts=(Doubt("covered", "A finger.", unsettles=unsettles),)))])
    assert (pile.results[0].status, bool(pile.results[0].doubt)) == ("counted", unsettles)
    for shown in (pile_text(pile, 100), standings_csv(pile).decode(), roster_template(pile).decode()):
        assert "A finger." in shown


def test_a_pile_says_once_if_its_sheets_were_taken_for_different_games():
    games = [entry(), entry(), entry()]
    games[0] = replace(games[0], found=replace(games[0].found, ruled_by="Foldshot"))
    told = "the referee judged 2 games by Fold to Fire rules and 1 game by Foldshot rules"
    assert pile_text(Pile.of(games), 300).count(told) == 1
    assert Pile.of(games[1:]).notices == ()


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [("Zoë", "Zoe", True), ("Jo-Li", "JoLi", True), ("Ben", "Ben2", True), ("P1", "P2", False), ("★", "♥", False)],
)
def test_names_that_may_be_one_player_are_told_and_not_joined(first, second, told):
    pile = Pile.of([entry(f"{first} Cy"), entry(f"{second} Cy")])
    assert len(pile.standings.lines) == 3
    assert any(f'"{first}"' in notice and f'"{second}"' in notice for notice in pile.notices) == told
