import pytest

from referee.game.board import Blot, Shape
from referee.game.margin import margin_mm
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, FOLDSHOT_DIGITAL, RULE_SETS
from tests.game.builders import drawn, square

BOX = square("A1", (0, 0))


@pytest.mark.parametrize(
    ("x", "deepest", "outermost", "centre"),
    [(0, 9.5, 8.5, 10), (8, 2.5, 0.5, 2), (9, 1.5, -0.5, 1), (10.3, 0.2, -1.8, -0.3), (15, -4.5, -6.5, -5)],
)
def test_each_rule_set_measures_its_own_point_of_the_mark(x, deepest, outermost, centre):
    margins = [margin_mm(Blot.disc((x, 0), 1), BOX, rules) for rules in RULE_SETS.values()]
    assert margins == pytest.approx([deepest, outermost, centre], abs=0.01)


def test_a_mark_that_covers_a_tiny_shape_is_a_hit_by_its_interior():
    assert margin_mm(Blot.disc((0, 0), 3), square("A1", (0, 0), side=3), FOLD_TO_FIRE) == pytest.approx(1)


def test_a_needle_of_paper_that_enters_a_mark_is_a_hit():
    needle = ((0.9, 0.065), (30, 0), (30, 1))
    assert 0 < margin_mm(Blot.disc((0, 0), 1), Shape("A1", "A", needle, (needle,), 0.5), FOLD_TO_FIRE) < 0.01


def test_a_mark_in_the_bay_of_a_shape_is_outside():
    cup = drawn("A1", [(0, 0), (10, 0), (10, 20), (20, 20), (20, 0), (30, 0), (30, 30), (0, 30)])
    assert margin_mm(Blot.disc((15, 5), 1), cup, FOLD_TO_FIRE) == pytest.approx(-4.5)
    assert margin_mm(Blot.disc((15, 5), 1), cup, FOLDSHOT) == pytest.approx(-5.5)


def test_both_parts_of_a_pinched_shape_are_inside():
    pinched = drawn("A1", [(0, 0), (10, 9.8), (20, 0), (20, 20), (10, 10.2), (0, 20)])
    assert len(pinched.inside_mm) == 2
    assert [margin_mm(Blot.disc((x, 10), 1), pinched, FOLDSHOT) for x in (2, 18)] == pytest.approx([0.5, 0.5])


def test_a_shape_with_no_bare_paper_still_gives_a_margin():
    filled = square("A1", (0, 0), side=0.8)
    assert margin_mm(Blot.disc((5, 0), 1), filled, FOLDSHOT_DIGITAL) == pytest.approx(-4.5, abs=0.01)


@pytest.mark.parametrize("edge", [(), ((15, 0),), ((15, 0), (16, 0)), ((15, 0), (17, 1), (17, -1), (19, 0), (16, 2))])
def test_a_mark_with_a_collapsed_or_tangled_edge_still_gives_a_margin(edge):
    assert margin_mm(Blot((15, 0), edge), BOX, FOLD_TO_FIRE) == pytest.approx(-5.5, abs=0.01)
