"""Laws that hold for every position."""

import math
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from referee.game.board import Blot, Fold, opponent
from referee.game.corrections import Corrections
from referee.game.judgement import rule_board
from referee.game.margin import Contacts, margin_mm
from referee.game.rules import RULE_SETS, Agreement
from tests.game.builders import board, drawn, shot

seeded = settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
points = st.tuples(st.floats(0, 300), st.floats(0, 300))
agreements = st.builds(
    Agreement, st.sampled_from(list(RULE_SETS.values())), st.sampled_from(["ask", "mirror", "miss"]), st.booleans()
)


@st.composite
def spiky_shapes(draw):
    radii = draw(st.lists(st.floats(4, 15), min_size=4, max_size=10))
    turns = [math.tau * step / len(radii) for step in range(len(radii))]
    outline = [(r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)]
    return drawn("A1", outline, draw(st.floats(0.3, 1.5)))


@st.composite
def boards(draw):
    count, shots = draw(st.integers(1, 2)), []
    for number in range(draw(st.integers(0, 6))):
        by = draw(st.sampled_from("AB"))
        target = f"{opponent(by)}{draw(st.integers(1, count))}"
        doubts = draw(st.sampled_from([{}, {}, {}, {"seen": False}, {"p_by": 0.9}, {"p_real": 0.7}]))
        dx = draw(st.sampled_from([0, 0, 8.4, 10.1, 10.4, 10.6, 18]))
        shots.append(shot(f"{by.lower()}{number}", target, dx, spread=0.15, **doubts))
    return board(" ".join(f"{player}{n + 1}" for player in "AB" for n in range(count)), *shots)


@seeded
@given(points, st.floats(0, math.tau), points)
def test_mirroring_twice_is_the_identity(start, turn, point):
    fold = Fold(start, (start[0] + 200 * math.cos(turn), start[1] + 200 * math.sin(turn)))
    assert fold.mirror(fold.mirror(point)) == pytest.approx(point, abs=1e-9)
    assert fold.offset_mm(fold.mirror(point)) == pytest.approx(-fold.offset_mm(point), abs=1e-9)


@seeded
@given(spiky_shapes(), st.floats(-12, 12), st.floats(-12, 12), st.floats(0.3, 2))
def test_a_foldshot_hit_is_a_hit_under_both_other_rule_sets(shape, x, y, radius):
    mark = Blot.disc((x, y), radius)
    deepest, outermost, centre = margins = [margin_mm(mark, shape, rules) for rules in RULE_SETS.values()]
    assert outermost <= min(deepest, centre) + 1e-9
    for rules, margin in zip(RULE_SETS.values(), margins, strict=True):
        assert abs(margin) < 1e-9 or Contacts.of([mark], [shape]).hits(rules)[0] == (margin > 0)


@seeded
@given(boards(), agreements)
def test_swapping_the_players_swaps_the_outcome(position, agreement):
    swapped = replace(
        position,
        fold=Fold(position.fold.end_mm, position.fold.start_mm),
        shapes=tuple(replace(shape, owner=opponent(shape.owner)) for shape in position.shapes),
        shots=tuple(replace(fired, by=opponent(fired.by)) for fired in position.shots),
    )
    first, second = rule_board(position, agreement), rule_board(swapped, agreement)
    assert second.outcome == replace(first.outcome, winner=first.outcome.winner and opponent(first.outcome.winner))
    assert second.certain == first.certain
    assert [(r.call, r.p_hit, r.contested) for r in second.rulings] == [
        (r.call, r.p_hit, r.contested) for r in first.rulings
    ]


@seeded
@given(boards(), agreements)
def test_a_shot_that_could_change_the_outcome_brings_a_question_whose_answers_all_fit(position, agreement):
    judgement = rule_board(position, agreement)
    assert not (judgement.certain and judgement.question) or judgement.pending
    assert judgement.question or not any(ruling.could_change_outcome for ruling in judgement.rulings)
    for answer in judgement.question.answers if judgement.question else ():
        if answer.command:
            after = rule_board(position, agreement, Corrections.of([answer.command]))
            assert after.question != judgement.question


@seeded
@given(boards(), agreements)
def test_the_order_of_shots_changes_nothing(position, agreement):
    first, second = (rule_board(replace(position, shots=position.shots[::step]), agreement) for step in (1, -1))
    assert (first.outcome, first.certain, first.rulings) == (second.outcome, second.certain, second.rulings[::-1])
