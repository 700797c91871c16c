"""The stages that are plain geometry: make a known truth, and recover it."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from calibration.render.paint import cover
from referee.game.board import Fold
from referee.photo.sheetmap import SheetMap, grid_to_mm
from referee.vision.ink.density import PAPER, density, estimate_paper, even_light
from referee.vision.ink.pens import name_ink, odds_by_colour
from referee.vision.sheet.framing import box_corners, homography
from referee.vision.shots.blots import Blots
from referee.vision.shots.mirror import pair_blots
from referee.vision.tracing import trace

FOLD = Fold((0, 148.5), (210, 148.5))
PLAIN = np.ones(6, bool)
RED, BLUE = np.array([1.7, 1.9, 0.2]), np.array([0.5, 1.5, 2.0])


@pytest.mark.parametrize("centre", [(4, 4), (3.53, 4.31)])
def test_a_traced_disc_has_its_true_place_and_size(centre):
    disc = shapely.Point(centre).buffer(1.3)
    (found,) = trace(cover(disc, np.zeros(2), (64, 64), 8) / np.float32(255), grid_to_mm((0, 0), 8))
    assert found.centroid.distance(disc.centroid) < 0.01
    assert np.sqrt(found.area / np.pi) == pytest.approx(1.3, abs=0.015)


def test_a_bent_sheet_maps_to_pixels_and_back():
    hinge_px = [[950, 690], [60, 720]]
    top = homography(box_corners(0, 0, 210, 148.5), np.array([[100, 100], [900, 120], *hinge_px]))
    bottom = homography(box_corners(0, 148.5, 210, 297), np.array([*hinge_px[::-1], [880, 1200], [130, 1250]]))
    sheet_map, points = SheetMap((top, bottom), FOLD), np.array([[0, 0], [30, 140], [200, 160], [210, 297]])
    assert sheet_map.to_px(points[[0, -1]]) == pytest.approx(np.array([[100, 100], [880, 1200]]), abs=1e-3)
    assert sheet_map.to_mm(sheet_map.to_px(points)) == pytest.approx(points)


def test_ink_keeps_its_share_of_the_paper_under_a_tinted_shadow():
    flat = np.full((300, 600, 3), 240.0)
    flat[140:146, 100:106] = flat[140:146, 500:506] = 120
    flat[:, 300:] *= (0.3, 0.5, 0.6)
    even = even_light(flat.astype(np.uint8), estimate_paper(flat.astype(np.uint8), 3))
    assert even[[143, 143, 50, 50], [103, 503, 103, 503]] == pytest.approx(
        np.outer([0.5, 0.5, 1, 1], [PAPER] * 3), abs=3
    )


def bent_mirror(dots):
    x, y = (dots - (105, 148.5)).T
    return np.c_[x + 0.02 * y + 2e-4 * x * y, -1.04 * y + 2 + 0.015 * x] + np.array([105, 148.5])


@pytest.mark.parametrize("seed", range(5))
def test_pairs_are_found_on_a_bent_sheet_among_false_blots(seed):
    rng = np.random.default_rng(seed)
    dots = rng.uniform((10, 15), (200, 140), (20, 2))
    centres = np.r_[dots, bent_mirror(dots) + rng.normal(0, 0.15, (20, 2)), rng.uniform((0, 0), (210, 297), (40, 2))]
    beliefs = np.repeat([0.95, 0.8, 0.4], [20, 20, 40])
    blots = replace(Blots.known(centres.reshape(-1, 2, 2)), beliefs=beliefs, dot_chances=np.full(80, 0.5))
    mirror = pair_blots(blots, FOLD)
    assert {(i, i + 20) for i in range(20)} <= set(map(tuple, mirror.pairs.tolist()))
    fresh = np.array([[100.0, 80.0]])
    assert np.abs(mirror.land(fresh)[0] - bent_mirror(fresh)).max() < 0.5
    assert mirror.land(mirror.land(fresh)[0])[0] == pytest.approx(fresh, abs=0.01)


def test_with_no_pairs_the_mirror_is_the_fold_and_is_less_sure():
    mirror = pair_blots(Blots.known(np.zeros((0, 2, 2))), FOLD)
    landed, spread = mirror.land(np.array([[50.0, 48.5]]))
    assert landed == pytest.approx(np.array([[50, 248.5]]))
    assert spread[0] > 1


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        ((30, 50, 150), "blue"),
        ((200, 40, 45), "red"),
        ((25, 125, 80), "green"),
        ((230, 125, 30), "orange"),
        ((105, 45, 135), "purple"),
        ((230, 85, 150), "pink"),
        ((100, 62, 34), "brown"),
        ((25, 25, 32), "black"),
        ((95, 95, 100), "pencil"),
    ],
)
def test_an_ink_is_named_in_plain_words(rgb, name):
    assert name_ink(density(np.array(rgb[::-1]) * PAPER / 255)).name == name


def test_colour_tells_who_fired_when_dot_and_mark_look_alike():
    odds = odds_by_colour(np.array([RED, BLUE] * 3), np.zeros(6), np.array([BLUE, RED]) * 0.6, PLAIN)
    assert (odds[::2] < -4).all()
    assert (odds[1::2] > 4).all()


def test_plain_dots_outweigh_the_colour_of_the_shapes():
    looks = np.array([8.0, -8.0] * 3)
    assert (odds_by_colour(np.array([RED, BLUE] * 3), looks, np.array([BLUE, RED]), PLAIN) * looks > 0).all()


def test_one_pen_says_nothing_of_who_fired():
    assert not odds_by_colour(np.array([RED] * 6), np.zeros(6), np.array([RED, RED]), PLAIN).any()
