"""What the turns tell of the order of shots."""

from dataclasses import replace

import pytest

from referee.game.order import continued, with_lost_shot
from tests.game.builders import miss


def shots(names):
    """A name that ends in ? has left no mark."""
    fired = [(miss(name.rstrip("?")), name[-1] != "?") for name in names.split()]
    return [replace(shot, mark=replace(shot.mark, seen=seen)) for shot, seen in fired]


@pytest.mark.parametrize(
    ("known", "new", "order"),
    [
        ("a1", "a2 b1", "a1 b1 a2"),
        ("", "a1? b1", "b1 a1"),
        ("", "a1 b1", None),
        ("a1", "a2", None),
        ("a1", "b1 b2 a2", None),
        ("a1", "b1? a2", None),
    ],
)
def test_a_later_photo_continues_the_order_only_where_it_is_sure(known, new, order):
    found = continued(shots(known), shots(new))
    assert (found and " ".join(shot.id for shot in found)) == order


@pytest.mark.parametrize(("known", "order"), [("a1 b1 a2 a3", "a1 b1 a2 b9 a3"), ("a1 b1", "b9 a1 b1")])
def test_a_lost_shot_takes_the_turn_that_was_skipped(known, order):
    assert [shot.id for shot in with_lost_shot(shots(known), miss("b9"))] == order.split()
