"""The renderer's truth is true of its pixels, and the marking and the fit can tell right from wrong."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.benchmark import stages
from calibration.benchmark.settling import argue
from calibration.render import children_mix, folk_mix, mix, play_game, render
from calibration.render.conditions import DRILLS, KNOWN, SPOILERS, STRANGERS
from calibration.train.evidence import Example, try_game
from calibration.train.spread import fit_spread
from calibration.train.weights import regress
from calibration.trials import kept_photo
from referee import vision
from referee.game.evidence import expit, weights
from referee.photo import load_photo
from tests.vision.photos import faults, judged, rendered, rgb

pytestmark = pytest.mark.slow


def test_a_seed_gives_the_same_photo():
    again = render(14, ["chat"])
    assert (again.jpeg, again.truth) == (rendered(14, "chat").jpeg, rendered(14, "chat").truth)


def test_dots_are_dark_where_the_truth_puts_them_on_a_tented_sheet():
    photo = rendered(11, "tented", "steep")
    grey = rgb(photo).min(2)
    for shot in photo.truth["shots"]:
        x, y = np.round(shot["dot_px"]).astype(int)
        assert grey[y, x] < 0.6 * np.percentile(grey[y - 30 : y + 30, x - 30 : x + 30], 80)


def test_mixes_reach_every_condition_and_never_a_spoiler_or_a_stranger():
    met = set().union(*map(mix, range(600)), *(folk_mix(seed, real=True) for seed in range(600)))
    met |= set().union(*(children_mix(seed, real=True) for seed in range(600)))
    assert met == KNOWN - {*SPOILERS, *STRANGERS, *DRILLS, "scan", "foldshot-digital"}


def test_real_ink_says_where_its_photos_are_looked_for(monkeypatch):
    monkeypatch.delenv("REFEREE_MATERIALS", raising=False)
    with pytest.raises(ValueError, match="REFEREE_MATERIALS"):
        play_game(1, ["real-dots"])


def test_an_unknown_condition_is_named():
    with pytest.raises(ValueError, match="rainy"):
        play_game(1, ["rainy"])


def test_marking_finds_each_kind_of_fault():
    photo, verdict = rendered(13), judged(13)
    miss = min(verdict.shots, key=lambda shot: shot.margin_mm)
    others = tuple(shot for shot in verdict.shots if shot is not miss)
    wrong = {
        "lost shot": replace(verdict, shots=others),
        "phantom shot": replace(verdict, shots=(*verdict.shots, replace(miss, dot_px=(0, 0)))),
        "wrong ruling": replace(verdict, shots=(*others, replace(miss, ruling="hit"))),
        "misplaced mark": replace(verdict, shots=(*others, replace(miss, mark_px=(0, 0)))),
        "wrong outcome": replace(verdict, outcome=replace(verdict.outcome, state="draw", winner=None)),
    }
    assert {fault: faults(photo, each) for fault, each in wrong.items()} == {fault: [fault] for fault in wrong}


def test_the_fit_recovers_a_known_spread():
    rng = np.random.default_rng(0)
    raw = rng.uniform(0, 0.3, 3000)
    errors = rng.standard_t(4, 3000) * np.hypot(0.05, 0.8 * raw)
    fitted = fit_spread(lambda own: np.hypot(own[0], own[1] * raw), np.array([0.3, 1]), errors)
    assert np.abs(fitted) == pytest.approx((0.05, 0.8), rel=0.15)


def test_the_regression_recovers_known_weights():
    rng = np.random.default_rng(0)
    x, y = rng.normal(0, 1, (2, 4000))
    holds = rng.random(4000) < expit(1 + 2 * x - y)
    examples = [Example("shot", {"x": a, "y": b}, c) for a, b, c in zip(x, y, holds, strict=True)]
    assert regress(examples)["shot"] == pytest.approx({"bias": 1, "x": 2, "y": -1}, abs=0.15)


def test_every_feature_has_a_shipped_weight_and_true_shots_are_labelled_so():
    photo = rendered(13)
    examples = try_game(photo.jpeg, photo.truth).examples
    named = {example.hypothesis: {"bias", *example.features} for example in examples}
    assert named.keys() >= {"shape", "shot", "shooter", "mark"}
    assert named == {name: set(weights()[name]) for name in named}
    assert sum(example.holds for example in examples if example.hypothesis == "shot") == len(photo.truth["shots"])


def test_the_true_ink_makes_a_game_wholly_right_and_the_stage_at_fault_is_named(tmp_path, monkeypatch):
    jpeg, truth = kept_photo(13, frozenset(), tmp_path)
    whole = vision.read(photo := load_photo(jpeg))
    reading = replace(whole, shots=whole.shots[1:])
    monkeypatch.setattr(vision, "read", lambda *_: reading)
    game, mended = stages.mended_by(photo, reading, truth)
    assert "lost shot" in game.faults
    assert mended == {stages.SHOTS, stages.INK}
    assert argue(whole, vision.read, truth).is_settled
