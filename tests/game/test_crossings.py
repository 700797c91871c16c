"""A crossing-out is evidence of a hit, within limits."""

import pytest

from referee.game.chance import chance_positive, margin_for
from referee.game.judgement import rule_board
from tests.game.builders import board, shot, square


def ruled(dx, *, crossed=0.99, others=()):
    """The mark's edge is `dx` less 10.5 mm outside B1."""
    shapes = [square("A1"), square("B1", p_crossed=crossed, crossed_out=crossed > 0.5)]
    return rule_board(board(shapes, shot("a1", "B1", dx, spread=0.2), *others))


def test_a_cross_tips_a_close_call_and_leaves_it_contested():
    plain, crossed = (ruled(10.6, crossed=chance).rulings[0] for chance in (0, 0.99))
    assert (plain.call, crossed.call) == ("miss", "hit")
    assert plain.margin_mm == pytest.approx(-0.1, abs=0.01)
    assert 0 < crossed.margin_mm < 0.3
    assert crossed.contested


def test_a_cross_never_outweighs_a_mark_that_is_plainly_outside():
    judgement = ruled(12)
    assert judgement.rulings[0].call == "miss"
    assert judgement.rulings[0].margin_mm == pytest.approx(-1.5, abs=0.01)
    assert "crossed-out-not-hit" in {warning.code for warning in judgement.warnings}


def test_a_cross_that_another_hit_explains_says_nothing():
    ruling = ruled(10.6, others=[shot("a2", "B1", spread=0.2)]).rulings[0]
    assert ruling.p_hit == pytest.approx(chance_positive(-0.1, 0.2), abs=0.01)


def test_where_others_are_crossed_out_a_clean_shape_was_likelier_missed():
    shapes = [square("A1", p_crossed=0.99), square("B1")]
    ruling = rule_board(board(shapes, shot("a1", "B1", 10.45, spread=0.2))).rulings[0]
    assert ruling.call == "miss"


@pytest.mark.parametrize("margin", [-1, -0.1, 0, 0.3, 2])
def test_a_chance_gives_its_margin_back(margin):
    assert margin_for(chance_positive(margin, 0.25), 0.25) == pytest.approx(margin, abs=1e-6)
