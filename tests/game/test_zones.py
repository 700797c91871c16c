import pytest
import shapely

from referee.game.board import Fold
from referee.game.judgement import rule_board
from referee.game.zones import no_play_zones
from tests.game.builders import LEVEL, SHEET, TILTED, board, shot


def test_a_fold_at_45_degrees_leaves_a_strip_at_each_end():
    bounds = sorted(shapely.Polygon(zone).bounds for zone in no_play_zones(SHEET, TILTED))
    assert sorted(bounds, key=lambda box: box[1]) == [
        pytest.approx((0, 0, 210, 43.5)),
        pytest.approx((0, 253.5, 210, 297)),
    ]


@pytest.mark.parametrize("fold", [LEVEL, Fold((0, 151), (210, 155)), Fold((107, 297), (104, 0))])
def test_a_fold_meant_to_be_level_or_upright_leaves_no_zones(fold):
    assert no_play_zones(SHEET, fold) == ()


@pytest.mark.parametrize(
    ("dot", "seen", "area", "call"),
    [
        ((100, 20), False, SHEET, "void"),
        ((100, 20), True, SHEET, "void"),  # it printed in a board's margin
        ((100, 42), False, SHEET, "miss"),  # too near the zone's edge to be sure
        ((100, 60), False, SHEET, "miss"),
        ((100, 20), False, None, "miss"),
    ],
)
def test_a_dot_is_void_only_if_it_is_clearly_in_a_zone(dot, seen, area, call):
    fired = shot("a1", TILTED.mirror(dot), seen=seen, fold=TILTED)
    judgement = rule_board(board("A2 B1", fired, fold=TILTED, area=area))
    assert judgement.rulings[0].call == call
    assert ("void-dot" in [warning.code for warning in judgement.warnings]) == (call == "void")


def test_a_mark_seen_on_the_playable_area_shows_that_its_dot_was_legal():
    fired = shot("a1", (2, 140), fold=Fold((0, 37.5), (210, 247.5)))
    assert fired.dot.centre_mm[1] == pytest.approx(39.5)
    assert rule_board(board("A2 B1", fired, fold=TILTED)).rulings[0].call == "miss"
