import numpy as np
import pytest

from referee.photo.sheetmap import SheetMap
from referee.report.names import name_players
from tests.game.builders import LEVEL
from tests.report.readings import BLUE, reading

ONE_PEN = {"A": BLUE, "B": BLUE}
SIDEWAYS = SheetMap((np.array([[0.0, 3, 0], [-3, 0, 700], [0, 0, 1]]),))


@pytest.mark.parametrize(
    ("seen", "given", "names", "titles"),
    [
        ({}, {}, "blue red", "Blue Red"),
        ({"pens": ONE_PEN}, {}, "top bottom", "Top Bottom"),
        ({"pens": {}, "sheet_map": SIDEWAYS}, {}, "left right", "Left Right"),
        ({}, {"red": "ben", "a": "Ana"}, "Ana ben", "Ana ben"),
        ({"pens": ONE_PEN}, {"bottom": "Ben"}, "top Ben", "Top Ben"),
        ({}, {"blue": "\x1b[2J\u202e"}, "\x1b[2J\u202e red", r"\x1b[2J\u202e Red"),
    ],
)
def test_players_are_named_by_pen_or_place_unless_a_name_is_given(seen, given, names, titles):
    found = name_players(reading(**seen), LEVEL, given)
    assert (list(found.names.values()), list(found.titles.values())) == (names.split(), titles.split())
    assert found.warnings == ()


@pytest.mark.parametrize(("key", "why"), [("blue", "both players are"), ("green", "neither player is")])
def test_a_name_that_fits_no_single_player_is_reported_and_not_guessed(key, why):
    found = name_players(reading(pens=ONE_PEN), LEVEL, {key: "Ana"})
    assert found.names == {"A": "top", "B": "bottom"}
    assert [(w.code, why in w.message) for w in found.warnings] == [("name-not-used", True)]
