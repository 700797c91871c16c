"""Finished children's sheets, read with the shipped networks. These are floors under what they do today."""

import pytest

from calibration.marking import mark_game
from calibration.render import children_mix
from tests.vision.photos import judged, rendered

pytestmark = pytest.mark.slow


SEEDS = range(31, 36)
PORTHOLES = pytest.mark.xfail(reason="portholes that the fold lays on portholes pass for a sure hit")


def marked(seed):
    job = (seed, *sorted(children_mix(seed, trouble=0) - {"12mp"} | {"struck-out"}))
    return mark_game(rendered(*job).truth, judged(*job))


def test_seeded_childrens_sheets_are_mostly_read_rightly():
    games = [marked(seed) for seed in SEEDS]
    clear = [shot.right for game in games for shot in game.shots if shot.clear]
    assert sum(not game.faults for game in games) >= 3
    assert sum(game.shapes_found for game in games) > 0.85 * sum(len(game.truth["shapes"]) for game in games)
    assert sum(clear) / len(clear) > 0.9


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[PORTHOLES] * (seed == 32)) for seed in SEEDS])
def test_no_wrong_outcome_is_called_certain(seed):
    game = marked(seed)
    assert game.outcome_right or not game.verdict.outcome.certain
