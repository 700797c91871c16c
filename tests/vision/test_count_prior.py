"""Doubtful candidates, weighed against their number on the two halves."""

from itertools import product

import numpy as np
import pytest

from referee.game.evidence import expit
from referee.vision.count_prior import settle


def equal(a, b):
    return np.where(a == b, 1.0, 0.02)


def test_a_weak_candidate_is_listed_where_it_evens_the_counts():
    listed, chances = settle(np.array([20, 20, 20, -1.0, -6]), np.array([0, 0, 1, 1, 1]), equal)
    assert listed.tolist() == [True, True, True, True, False]
    assert chances[3] > 0.9


def test_of_two_rivals_for_one_place_one_is_listed_and_both_stay_doubtful():
    listed, chances = settle(np.array([20, -0.1, -0.2]), np.array([0, 1, 1]), equal)
    assert listed.tolist() == [True, True, False]
    assert chances[1:] == pytest.approx([0.5, 0.5], abs=0.05)


def test_many_unlikely_candidates_do_not_add_up_to_one():
    listed, _ = settle(np.full(10, -1.0), np.arange(10) % 2, equal)
    assert not listed.any()


@pytest.mark.parametrize("seed", range(5))
def test_the_chances_are_those_of_counting_every_case(seed):
    rng = np.random.default_rng(seed)
    odds, sides, cases = rng.normal(0, 3, 7), rng.integers(2, size=7), np.array(list(product((0, 1), repeat=7)))
    weights = np.where(cases, expit(odds), expit(-odds)).prod(1) * equal(cases @ (1 - sides), cases @ sides)
    assert settle(odds, sides, equal)[1] == pytest.approx(weights @ cases / weights.sum())
