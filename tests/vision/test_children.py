"""Finished children's sheets, read with the shipped networks. These are floors under what they do today."""

import pytest

from calibration.marking import mark_game
from calibration.render import children_mix
from tests.vision.photos import judged, rendered

pytestmark = pytest.mark.slow


def test_seeded_childrens_sheets_are_mostly_read_rightly():
    jobs = [(seed, *sorted(children_mix(seed, trouble=0) - {"12mp"} | {"struck-out"})) for seed in range(31, 36)]
    games = [mark_game(rendered(*job).truth, judged(*job)) for job in jobs]
    clear = [shot.right for game in games for shot in game.shots if shot.clear]
    shapes = sum(game.shapes_found for game in games) / sum(len(game.truth["shapes"]) for game in games)
    assert shapes > 0.75
    assert sum(clear) / len(clear) > 0.9
    assert all(game.outcome_right for game in games if game.verdict.outcome.certain)
