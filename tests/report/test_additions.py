import pytest
import shapely

from referee.common.errors import UsageError
from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.photo.reading import Hints
from referee.report.data import verdict_of
from referee.service.ruling import rule
from tests.game.builders import board, maybe, miss, shot
from tests.report.readings import UPRIGHT, reading

FOUND = shot("b1", "A1")  # its dot is at (25, 237) and its mark at (25, 60)
MAYBE = maybe(4, shot("b9", "A1", seen=False), 0.2)


def with_added(added, found=FOUND, dropped=()):
    seen = reading(board("A1 A2 B1 B2", found, added), added_ids=(added.id,))
    hints = Hints(dots_px=(tuple(UPRIGHT.to_px(added.dot.centre_mm)),))
    return [
        r.shot.id for r in rule(seen, GameOptions(corrections=Corrections(dropped=dropped)), hints).judgement.rulings
    ]


@pytest.mark.parametrize(
    ("added", "words"),
    [
        (shot("b2", "A1", 0.9), "That is the dot of b1"),
        (shot("a1", (25, 237), 0.9), "That is the mark of b1, and not a lost shot's dot"),
    ],
)
def test_a_shot_is_added_on_another_only_if_that_one_is_dropped(added, words):
    with pytest.raises(UsageError, match=words):
        with_added(added)
    assert with_added(added, dropped=("b1",)) == [added.id]


def test_a_shot_may_be_added_beside_another_or_where_no_mark_shows():
    assert with_added(shot("b2", "A1", 1.2)) == ["b1", "b2"]
    assert with_added(shot("a1", (25, 237)), found=shot("b1", "A1", seen=False)) == ["b1", "a1"]


def test_a_shot_added_in_an_earlier_photo_may_since_have_been_marked_over():
    seen = reading(board("A1 B1", FOUND, shot("a1", (25, 237))), added_ids=("a1",))
    assert len(rule(seen).judgement.rulings) == 2


def test_a_blot_that_the_outcome_hangs_on_is_placed_by_its_dot():
    verdict = verdict_of(rule(reading(board("A1 B1", miss("a1")), maybe_shots=(maybe(2, miss("b8"), 0.2), MAYBE))))
    [warning] = verdict.warnings
    assert (warning.code, warning.ids, warning.unsettles) == ("unexplained-ink", ("maybe4",), True)
    assert warning.message.startswith("A blot on Red's half may be a shot, which could change the result.")
    assert shapely.Polygon(warning.region_px).bounds == (73, 719, 97, 743)


def test_adding_a_possible_shot_settles_it():
    seen = reading(board("A1 B1", miss("a1"), FOUND), maybe_shots=(MAYBE,), added_ids=("b1",))
    verdict = verdict_of(rule(seen, GameOptions(corrections=Corrections({"b1": "miss"}))))
    assert (verdict.warnings, verdict.outcome.certain) == ((), True)
