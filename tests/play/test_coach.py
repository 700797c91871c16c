"""What the coach finds on a sheet, and what it keeps from claiming."""

from itertools import product

import numpy as np
import pytest

from calibration.benchmark.coach import played_game, steady
from referee.game.judgement import rule_board
from referee.game.rules import Agreement
from referee.play.aim import Aim
from referee.play.coach import review_game
from referee.play.coach.aiming import FALSE_CLAIM, FEWEST_SHOTS, chance_of_lean
from referee.play.hiding import exposure, misplaced
from referee.report.coach.charts import aim_plot, half_map
from referee.report.coach.findings import findings
from tests.game.builders import board, shot, square

TARGET = (105.0, 70.0)
FAR = square("B1", (105, 222))


def coached(steps, *, own=(FAR,), order=None, others=(), **more):
    """B's review and findings when B's marks fall at these steps from A1's middle, and A hits all of B's shapes."""
    shots = [shot(f"b{n}", tuple(np.add(TARGET, step))) for n, step in enumerate(steps, 1)]
    replies = [shot(f"a{n}", tuple(np.mean(shape.outline_mm, axis=0))) for n, shape in enumerate(own, 1)]
    judgement = rule_board(board([square("A1", TARGET), *others, *own], *shots, *replies, **more), Agreement())
    review = review_game(judgement, [each.id for each in shots] if order is True else order or ())[1]
    return review, {finding.code: finding for finding in findings(review, judgement)}


def leaning(x, y, count):
    """Steps that lean one way, and are spread evenly across it."""
    return [(x * (12 + n) + y * (-1) ** n * n, y * (12 + n) + x * (-1) ** n * n) for n in range(count)]


@pytest.mark.parametrize(
    ("way", "lean", "remedy"),
    [
        ((0, 1), "short", "farther from the fold"),
        ((0, -1), "long", "nearer the fold"),
        ((-1, 0), "left", "to the right"),
        ((1, 0), "right", "to the left"),
    ],
)
def test_a_lean_is_named_with_its_size_and_remedy(way, lean, remedy):
    review, said = coached(leaning(*way, FEWEST_SHOTS))
    assert review.grouping.leans == (lean,)
    assert "about 1.5 cm" in said[f"lands-{lean}"].message and said[f"lands-{lean}"].message.endswith(f"{remedy}.")
    assert aim_plot(review).lean == pytest.approx(np.multiply(way, 15), abs=0.5)


def test_the_plot_draws_no_more_of_a_lean_than_is_claimed():
    review, _ = coached([(x + 30 * (n < 2), y) for n, (x, y) in enumerate(leaning(0, 1, FEWEST_SHOTS))])
    assert review.grouping.leans == ("short",) and review.grouping.mean_mm[1] > 5
    assert aim_plot(review).lean == (0, 15)


def test_too_few_shots_support_no_lean_however_plain():
    review, said = coached(leaning(0, 1, FEWEST_SHOTS - 1))
    assert "too-few-shots" in said and not review.grouping.leans and aim_plot(review).lean is None


def test_of_all_the_ways_that_even_errors_can_fall_few_enough_pass_for_a_lean():
    chances = [chance_of_lean(np.arange(1, 10) * signs) for signs in product((-1, 1), repeat=9)]
    assert FALSE_CLAIM / 2 < np.mean(np.less_equal(chances, FALSE_CLAIM)) <= FALSE_CLAIM


def test_simulated_players_are_told_of_a_bias_only_if_they_have_one():
    matches = [played_game(seed, 6, steady, Aim(long_mm=-15)) for seed in range(20)]
    reviews = [review_game(rule_board(match.board, match.agreement), match.order) for match in matches]
    assert sum("short" in biased.grouping.leans for biased, _ in reviews) >= 12
    assert sum(bool(fair.grouping.leans) for _, fair in reviews) <= 2


def test_a_miss_between_two_shapes_or_far_from_all_has_no_target():
    review, _ = coached([(12, 0), (20, 0), (-60, 0)], others=[square("A2", (145, 70))])
    assert [(each.shot_id, each.target) for each in review.grouping.offsets] == [("b1", "A1")]


def test_a_shape_that_is_known_to_have_fallen_is_no_longer_a_target():
    steps, others = [(0, 0), (18, 0)], [square("A2", (145, 70)), square("A3", (20, 20))]
    targets = [
        [each.target for each in coached(steps, others=others, order=order)[0].grouping.offsets]
        for order in (None, True, ["b2"])
    ]
    assert targets == [["A1"], ["A1", "A2"], ["A1"]]


@pytest.mark.parametrize(
    ("steps", "code"), [([(-20, 60), (0, 65), (20, 55)], "near-fold"), ([(-70, 0), (70, 5), (60, -50)], "scattered")]
)
def test_three_slips_are_a_habit_and_two_are_not(steps, code):
    assert coached(steps)[1][code].ids == ("b1", "b2", "b3")
    assert code not in coached(steps[:2])[1]


@pytest.mark.parametrize(
    ("steps", "codes"),
    [
        ([(-44, 0), (-26, 0), (-15, 0), (-30, 0), (0, 0)], {"stayed-on-target", "corrected"}),
        ([(-15, 0), (-16, 3), (-14, -3), (-17, 5), (-15, -6)], {"stayed-on-target", "did-not-correct"}),
        ([(-15, 0), (85, 0), (-15, 5), (85, 5), (-15, -5)], {"changed-target"}),
        ([(-15, 0), (-16, 3)], {"after-misses", "second-shots"}),
    ],
)
def test_what_followed_a_miss_is_told_only_where_the_order_is_known(steps, codes):
    others, always = [square("A2", (175, 70))], {"too-few-shots", "well-placed"}
    assert set(coached(steps, others=others, order=True)[1]) - always == codes
    assert set(coached(steps, others=others)[1]) == always
    assert set(coached(steps, others=others, order=[{f"b{n}" for n in range(1, 6)}])[1]) == always


def test_easy_shapes_are_named_and_moved_to_places_that_are_lawful_and_hard():
    own = [square("B1", (100, 220)), square("B2", (125, 220)), square("B3", (15, 250)), square("B4", (170, 260))]
    review, said = coached([], own=own)
    assert (said["grouped"].ids, said["near-edge"].ids) == (("B1", "B2"), ("B3",))
    moved = list({shape.id: shape for shape in (*own, *review.placing.safer)}.values())
    assert misplaced(moved, review.placing.half) == ([], None)
    assert all(exposure(shape, moved, review.placing.half.exterior).cover >= 1 for shape in moved)


def test_each_safer_place_is_safer_though_no_other_shape_moves():
    places = (105, 175), (105, 275), (130, 225), (130, 275), (155, 225), (180, 225)
    own = [square(f"B{n}", place) for n, place in enumerate(places, 1)]
    placing = coached([], own=own)[0].placing
    assert len(placing.safer) > 1
    assert all(exposure(shape, own, placing.half.exterior).cover >= 1 for shape in placing.safer)


def test_with_no_edges_in_the_picture_no_safer_place_is_made_up():
    position = board("A1 B1 B2", shot("b1", "A1"), area=None)
    assert half_map(review_game(judgement := rule_board(position, Agreement()))[1], judgement) is None
    review, said = coached([], own=[square("B1", (100, 162))], area=None)
    assert "near-edge" in said and not review.placing.safer


def test_it_says_nothing_while_the_game_goes_on():
    assert review_game(rule_board(board("A1 A2 B1", shot("b1", "A1")), Agreement())) == ()
