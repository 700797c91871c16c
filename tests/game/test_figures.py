from dataclasses import replace

import pytest

from referee.common.errors import UsageError
from referee.game.corrections import Corrections
from referee.game.figures import without_part
from referee.game.judgement import rule_board
from referee.game.margin import margin_mm
from referee.game.rules import FOLDSHOT, RULE_SETS, Agreement
from tests.game.builders import board, drawn, miss, shot, square, stick_man

SAIL = drawn("B1", [(20, 190), (30, 202), (20, 202)])
BOAT = replace(square("B1"), inside_mm=square("B1").inside_mm + SAIL.inside_mm, strokes_mm=(((20, 202), (20, 210)),))


def call(shape, at, agreement=None, **more):
    return rule_board(board([square("A1"), shape], shot("a1", at, **more)), agreement).rulings[0]


@pytest.mark.parametrize("rules", RULE_SETS.values())
@pytest.mark.parametrize(
    ("at", "margin"), [((30, 220), 0.25), ((30, 221.2), 0.05), ((29, 223), -1.75), ((25, 209), 3.0)]
)
def test_any_touch_hits_a_stick_man_under_any_rules(rules, at, margin):
    assert margin_mm(shot("a1", at).mark, stick_man("B1"), rules) == pytest.approx(margin, abs=0.05)


def test_a_headless_stick_figure_has_no_inside():
    assert call(stick_man("B1", head=False), (25, 209)).call == "miss"
    assert call(stick_man("B1", head=False), (25, 214)).call == "hit"


def test_a_line_through_a_mark_is_sure_and_one_that_grazes_it_is_not():
    assert not call(stick_man("B1"), (30, 220), spread=0.1).contested
    assert call(stick_man("B1"), (30, 221.1), spread=0.01).contested


@pytest.mark.parametrize(
    ("at", "plain", "touch"),
    [((22, 199), "hit", "hit"), ((20, 206), "miss", "hit"), ((36.2, 220), "miss", "hit"), ((37, 220), "miss", "miss")],
)
def test_a_mast_and_an_outline_are_hit_only_under_the_house_rule(at, plain, touch):
    assert (call(BOAT, at).call, call(BOAT, at, Agreement(FOLDSHOT, touch=True)).call) == (plain, touch)


def test_figures_are_not_held_to_each_others_kind_or_size():
    judgement = rule_board(board([stick_man("A1"), square("A2"), BOAT, square("B2")]), Agreement(FOLDSHOT, touch=True))
    assert [kind.name for kind in judgement.kinds.values()] == ["figure", "square", "figure", "square"]
    assert judgement.warnings == ()


def test_stick_men_overlap_only_if_their_ink_does():
    def codes(centre):
        shapes = [stick_man("A1"), stick_man("A2", centre), stick_man("B1"), stick_man("B2")]
        return [warning.code for warning in rule_board(board(shapes)).warnings]

    assert (codes((31, 75)), codes((40, 60))) == ([], ["shapes-overlap"])


@pytest.mark.parametrize(("at", "won"), [("B1", True), ("B3", True), ((45, 220), False)])
def test_joined_parts_fall_together_and_enclose_nothing_between_them(at, won):
    position = board("A1 B1 B2 B3", shot("a1", at), miss("b1"))
    judgement = rule_board(position, corrections=Corrections(joined=(("B1", "B2"), ("B3", "B2"))))
    assert [shape.id for shape in judgement.board.shapes] == ["A1", "B1"]
    assert (judgement.outcome.state == "won", judgement.certain) == (won, True)


@pytest.mark.parametrize(("parts", "words"), [(("A1", "B1"), "different halves"), (("A1", "a1"), "no shape 'a1'")])
def test_a_join_that_cannot_be_is_refused(parts, words):
    with pytest.raises(UsageError, match=words):
        rule_board(board("A1 B1", miss("a1")), corrections=Corrections(joined=(parts,)))


@pytest.mark.parametrize("shift", [0, 0.2])
def test_a_part_is_taken_out_of_its_whole_however_it_was_traced(shift):
    whole = drawn("B1", [(20, 200), (60, 200), (60, 220), (20, 220)])
    part = drawn("B2", [(35 + shift, 200), (60 + shift, 200), (60 + shift, 220), (35 + shift, 220)])
    rest = without_part(whole, part)
    assert not rest.stick
    assert call(rest, (27, 210)).call == "hit"
    assert call(rest, (50, 210)).call == "miss"
