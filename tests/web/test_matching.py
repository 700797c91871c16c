"""Aligning and following, on boards that need no photo."""

from dataclasses import replace

import numpy as np
import pytest

from referee.game.aligning import Pieces, align
from referee.game.board import opponent
from referee.game.following import follow, moved, still_pending
from tests.game.builders import LEVEL, miss, shot, square

SHAPES = (square("A1"), square("A2", (120, 100), 30), square("B1", (70, 200)), square("B2", (160, 250), 30))
EARLIER = Pieces(SHAPES, (shot("a1", (70, 200)), miss("b1")))


def half_turn(points):
    return (210, 297) - points


def tented(points):
    return points - np.abs(points[:, 1:] - 148.5) * (0.03, 0.05)


def with_sides_changed(pieces):
    names = str.maketrans("ABab", "BAba")
    return Pieces(
        tuple(replace(s, id=s.id.translate(names), owner=opponent(s.owner)) for s in pieces.shapes),
        tuple(replace(s, id=s.id.translate(names), by=opponent(s.by)) for s in pieces.shots),
    )


@pytest.mark.parametrize("move", [half_turn, tented, lambda p: p[:, ::-1] * (-1.2, 1.2) + (400, 3)])
def test_the_move_between_two_looks_is_recovered(move):
    found = align(EARLIER, LEVEL, moved(EARLIER, move))
    points = np.array([blot.centre_mm for each in EARLIER.shots for blot in (each.dot, each.mark)])
    assert found(points) == pytest.approx(move(points), abs=0.5)


def test_the_dots_tell_the_ends_of_a_symmetric_sheet():
    alike = (square("A1", (50, 60)), square("A2", (150, 90)), square("B1", (160, 237)), square("B2", (60, 207)))
    earlier = Pieces(alike, (miss("a1"),))
    point = np.array([[30.0, 40.0]])
    for move in (half_turn, np.array):
        assert align(earlier, LEVEL, moved(earlier, move))(point) == pytest.approx(move(point), abs=0.1)


def test_another_sheet_does_not_align():
    other = (square("A1", (40, 30), 24), square("A2", (180, 40), 14), square("B1", (30, 270), 24), square("B2"))
    assert align(EARLIER, LEVEL, Pieces(other, (miss("a4"),))) is None


def test_players_and_ids_are_kept_and_new_shots_take_the_next():
    seen = Pieces(SHAPES, (replace(miss("a5"), id="a1"), replace(EARLIER.shots[0], id="a2"), miss("b1")))
    followed = follow(EARLIER, with_sides_changed(seen), EARLIER.ids)
    assert (followed.turned, followed.fresh, followed.pieces.shapes) == (True, ("a2",), SHAPES)
    assert followed.pieces.shots == (EARLIER.shots[0], replace(miss("a5"), id="a2"), miss("b1"))


def test_the_id_of_a_shot_that_is_not_seen_goes_to_no_other():
    followed = follow(EARLIER, Pieces(SHAPES, (replace(miss("a5"), id="a1"),)), EARLIER.ids)
    assert (followed.fresh, followed.absent.ids) == (("a2",), ("a1", "b1"))


def test_the_blot_that_was_there_first_is_the_dot():
    fired = miss("a1")
    backwards = replace(fired, id="b1", by="B", dot=fired.mark, mark=fired.dot)
    known = Pieces(SHAPES, (miss("a1", seen=False),))
    assert follow(known, Pieces(SHAPES, (backwards,)), known.ids).pieces.shots == (fired,)


@pytest.mark.parametrize(
    ("seen", "later", "pending"),
    [
        ([miss("a1", seen=False)], True, ("a1",)),
        ([miss("a1")], True, ()),
        ([miss("a1", seen=False), miss("b1", seen=False)], True, ("a1", "b1")),
        ([miss("a1", seen=False), miss("b1")], True, ()),  # the new mark proves a fold
        ([miss("a1", seen=False), miss("b1", p_real=0.7)], True, ("a1",)),
        ([miss("a1", seen=False), miss("b1")], False, ("a1",)),  # unless it was in the photo all along
        ([miss("a1"), miss("b1", seen=False)], True, ("b1",)),
        ([], True, ("a1",)),
    ],
)
def test_a_dot_is_pending_until_a_fold_is_seen(seen, later, pending):
    known = Pieces(SHAPES, (miss("a1", seen=False),))
    assert still_pending(follow(known, Pieces(SHAPES, tuple(seen)), known.ids), ["a1"], later=later) == pending
