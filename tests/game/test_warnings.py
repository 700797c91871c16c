import pytest

from referee.game.board import Fold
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
    ],
)
def test_a_warning_names_its_shapes_and_shots(position, code, ids):
    assert {warning.code: warning.ids for warning in rule_board(position).warnings}[code] == ids
