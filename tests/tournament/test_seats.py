"""Names from file names, and which half each has."""

from pathlib import Path

import pytest

from referee.storage.records import Notes, Seat
from referee.tournament.inputs import PileInput
from referee.tournament.run import notes_for
from referee.tournament.seats import place_names, seats_in_file_name, seats_in_file_names
from tests.report.readings import BLUE, reading


@pytest.mark.parametrize(
    ("name", "seats"),
    [
        ("Ana-blue vs Ben-red.jpg", [("Ana", "blue"), ("Ben", "red")]),
        ("Ana-top vs Ben-bottom.JPEG", [("Ana", "top"), ("Ben", "bottom")]),
        ("Anne-Marie-Blue VS. Jo Li - RED (2).jpg", [("Anne-Marie", "blue"), ("Jo Li", "red")]),
        ("Round 2 - Ana (blue) v Ben (red).heic", [("Ana", "blue"), ("Ben", "red")]),
        ("03_Ana_blue_vs_Ben_red_final.png", [("Ana", "blue"), ("Ben", "red")]),
        ("Zoe\u0308-left vs Ben.jpg", [("Zoë", "left"), ("Ben", None)]),
        ("Ana Green vs Ben Black copy.jpg", [("Ana Green", None), ("Ben Black", None)]),
        ("Sam-B vs Al-Redding.jpg", [("Sam-B", None), ("Al-Redding", None)]),
        ("Jo Smith-Green-blue vs Ben.jpg", [("Jo Smith-Green", "blue"), ("Ben", None)]),
        ("Ana-blue-top vs Ben-red-bottom.jpg", [("Ana", "top"), ("Ben", "bottom")]),
        ("Ana Lloyd-Green vs Ben.jpg", [("Ana Lloyd-Green", None), ("Ben", None)]),
        ("Ana Lloyd-Green vs Ben Li-Red.jpg", [("Ana Lloyd", "green"), ("Ben Li", "red")]),
        ("Round 2 Ana-Green vs Ben.jpg", [("Ana", "green"), ("Ben", None)]),
        ("IMG_0042.jpg", []),
        ("a vs b vs c.jpg", []),
    ],
)
def test_file_names(name, seats):
    assert seats_in_file_name(name) == tuple(Seat(*seat) for seat in seats)


@pytest.mark.parametrize(
    ("ana", "ben", "placed"),
    [
        ("red", "blue", {"b": "Ana", "a": "Ben"}),
        ("top", "bottom", {"a": "Ana", "b": "Ben"}),
        (None, "top", {"b": "Ana", "a": "Ben"}),
        (None, None, {}),
        ("blue", "green", {"a": "Ana"}),
        ("blue", "top", {}),
        ("left", "right", {}),
    ],
)
def test_a_half_is_never_guessed(ana, ben, placed):
    assert place_names(reading(), [Seat("Ana", ana), Seat("Ben", ben)]) == placed


@pytest.mark.parametrize(
    ("roster", "name", "seats"),
    [
        ("Cy-top vs Di", "Ana-top vs Ben", "Cy-top vs Di"),
        ("Cy vs Di", "Ana-top vs Ben", "Cy vs Di"),
        ("ben vs ana", "Ana-top vs Ben", "Ana-top vs Ben"),
        ("", "Ben vs Ana", "Ana-blue vs Ben-red"),
        ("", "Ana vs Cy", "Ana vs Cy"),
        ("", "IMG_1", "Ana-blue vs Ben-red"),
    ],
)
def test_the_roster_comes_before_the_file_name_and_that_before_the_usual_names(roster, name, seats):
    source, usual = PileInput(Path(f"{name}.jpg"), name, name), [Seat("Ana", "blue"), Seat("Ben", "red")]
    assert notes_for(source, Notes(seats_in_file_name(roster)), usual).seats == seats_in_file_name(seats)


def test_one_pen_for_both_tells_nothing():
    assert place_names(reading(pens={"A": BLUE, "B": BLUE}), [Seat("Ana", "blue"), Seat("Ben")]) == {}


@pytest.mark.parametrize(
    ("other", "agreed"),
    [
        ("IMG_1", "Ana-blue vs Ben"),
        ("Ana vs Ben", "Ana-blue vs Ben"),
        ("Ben-red vs Ana-blue", "Ben-red vs Ana-blue"),
        ("Ana-red vs Ben", None),
        ("Ana vs Ben-blue", None),
        ("Ana-blue vs Cy", None),
    ],
)
def test_identical_files_name_the_players_only_if_they_agree(other, agreed):
    names = ["Ana-blue vs Ben", other]
    assert seats_in_file_names(names) == seats_in_file_names(names[::-1]) == (agreed and seats_in_file_name(agreed))
