import pytest

from referee.game.board import Fold
from referee.game.corrections import Corrections
from referee.game.judgement import rule_board
from referee.game.rules import FOLDSHOT, Agreement
from tests.game.builders import TILTED, board, drawn, miss, shot, square

TRIANGLE = drawn("B1", [(10, 210), (40, 210), (25, 236)])
SLANT = Fold((0, 128.5), (210, 168.5))


def warnings(position, agreement=None):
    return [(w.code, w.message) for w in rule_board(position, agreement, titles={"A": "Blue", "B": "Red"}).warnings]


def test_a_fair_game_by_an_unsteady_hand_has_no_warnings():
    shapes = [square("A1", side=18), square("A2", (100, 139)), square("B1", side=24), square("B2", side=19)]
    position = board(shapes, miss("a1"), miss("b1"), miss("b2"), fold=Fold((0, 146), (210, 154)))
    assert warnings(position) == warnings(position, Agreement(FOLDSHOT)) == []


@pytest.mark.parametrize(
    ("position", "code", "words"),
    [
        (board("A1 B1 B2"), "sets-differ", "Blue drew 1 shape and Red drew 2."),
        (board([square("A1"), TRIANGLE]), "sets-differ", "Blue drew 1 square; Red drew 1 triangle."),
        (board([square("A1"), square("B1", side=36)]), "sets-differ", "B1 is about 41 mm across"),
        (board([*board("A1 B1 B2").shapes, square("A2", (40, 65))]), "shapes-overlap", "A1 and A2"),
        (board([square("A1", (50, 145)), square("B1")]), "shape-on-fold", "A1"),
        (board([square("A1", (100, 45)), square("B1")], fold=TILTED), "shape-in-no-play-zone", "A1"),
        (board("A1 B1", fold=Fold((0, 165.5), (210, 165.5))), "fold-off-centre", "17 mm"),
        (board("A1 B1", miss("a1"), miss("a2")), "turns-uneven", "Blue fired 2 times and Red 0 times"),
        (board("A1 B1", miss("b1"), shot("a1", "B1"), miss("b2")), "turns-uneven", "the winner fires in the last"),
        (board("A1 B1", miss("a1", seen=False)), "unseen-marks", "No mark shows for a1"),
        (board([square("A1", crossed_out=True), square("B1")]), "crossed-out-not-hit", "A1"),
    ],
)
def test_each_fault_is_named(position, code, words):
    [(found, message)] = warnings(position)
    assert found == code
    assert words in message


def test_all_faults_are_reported_together():
    position = board("A1 B1 B2", miss("a1"), miss("a2", seen=False), fold=Fold((0, 170), (210, 170)))
    assert [code for code, _ in warnings(position)] == [
        "sets-differ",
        "fold-off-centre",
        "turns-uneven",
        "unseen-marks",
    ]


def test_foldshot_asks_for_like_shapes_and_a_level_fold():
    shapes = [square("A2"), square("A3", side=8), square("A4"), square("B2"), square("B3", side=8), square("B4")]
    assert warnings(board(shapes, fold=SLANT)) == []
    (alike, level) = warnings(board(shapes, fold=SLANT), Agreement(FOLDSHOT))
    assert alike == (
        "shapes-not-alike",
        "In Foldshot all shapes are of one kind and size, but A3 and B3 are unlike the rest.",
    )
    assert level == ("fold-not-level", "In Foldshot the fold is level on an upright sheet; it is 11 degrees off.")


def test_the_extra_shot_explains_uneven_counts():
    position = board("A1 A2 A3 B1 B2 B3", shot("a1", "B1"), shot("a2", "B2"), miss("a3"), miss("b1"))
    assert "turns-uneven" in dict(warnings(position))
    assert warnings(position, Agreement(extra_shot=True)) == []


def test_another_winner_under_other_rules_is_named():
    position = board("A1 B1", shot("a1", "B1", 10.3), shot("b1", "A1"))
    assert "Under Foldshot or Digital Foldshot rules Red would win" in dict(warnings(position))["other-rules"]


def test_that_stricter_rules_give_no_winner_yet_is_no_news():
    assert warnings(board("A1 B1", shot("a1", "B1", 9), miss("b1"))) == []


def test_an_unseen_mark_is_flagged_only_if_the_other_choice_names_a_winner():
    position = board("A1 B1", shot("a1", "B1", seen=False), miss("b1"))
    assert "unseen-decides" not in dict(warnings(position))
    assert "Blue would win." in dict(warnings(position, Agreement(unseen="miss")))["unseen-decides"]


@pytest.mark.parametrize(
    ("position", "code", "ids"),
    [
        (board("A1 B1 B2"), "sets-differ", ()),
        (board([square("A1"), square("B1", side=36)]), "sets-differ", ("A1", "B1")),
        (board([*board("A1 B1 B2").shapes, square("A2", (40, 65))]), "shapes-overlap", ("A1", "A2")),
        (board([square("A1", (50, 145)), square("B1")]), "shape-on-fold", ("A1",)),
        (board([square("A1", (100, 45)), square("B1")], fold=TILTED), "shape-in-no-play-zone", ("A1",)),
        (
            board("A2 B1", shot("a1", TILTED.mirror((100, 20)), seen=False, fold=TILTED), fold=TILTED),
            "void-dot",
            ("a1",),
        ),
        (board([square("A1", crossed_out=True), square("B1")]), "crossed-out-not-hit", ("A1",)),
        (board("A1 B1", shot("a1", "B1", 9), shot("b1", "A1")), "other-rules", ("a1",)),
        (board("A1 B1", shot("a1", "B1", seen=False), shot("b1", "A1")), "unseen-decides", ("a1",)),
    ],
)
def test_a_warning_names_its_shapes_and_shots(position, code, ids):
    assert {warning.code: warning.ids for warning in rule_board(position).warnings}[code] == ids


@pytest.mark.parametrize(
    ("shapes", "dropped", "misread"),
    [("A2 B1 B2", (), True), ("A1 A2 B1 B2", ("A1",), False), ("A1 A2 B1 B2 B3", ("A1",), True)],
)
def test_only_a_difference_that_was_read_hints_at_a_misread_shape(shapes, dropped, misread):
    judgement = rule_board(board(shapes, miss("a1"), shot("b1", "A2")), corrections=Corrections(dropped=dropped))
    assert any("misread" in clause for clause in judgement.unsettled_by) == misread
    assert [(warning.code, warning.unsettles) for warning in judgement.warnings] == [("sets-differ", misread)]


def test_uneven_turns_unsettle_only_an_outcome_that_the_lost_shot_could_change():
    for shapes, unsettles in (("A1 B1", True), ("A1 A2 B1 B2", True), ("A1 A2 A3 B1 B2 B3", False)):
        [warning] = rule_board(board(shapes, miss("a1"), miss("a2"))).warnings
        assert (warning.code, warning.unsettles) == ("turns-uneven", unsettles)


def test_a_cross_with_no_mark_unsettles_only_an_outcome_that_it_would_change(nothing_missed):
    crossed = square("A1", crossed_out=True)
    assert not rule_board(board([crossed, square("B1")])).certain
    assert rule_board(board([crossed, square("A2"), square("B1"), square("B2")])).certain
