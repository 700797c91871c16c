"""What is measured from rendered pictures of the card, against the renderer's truth."""

import cv2
import numpy as np
import pytest

from calibration.film.card import card_film
from referee.common.errors import UsageError
from referee.profile.detection import detect_in_film, find_card
from referee.profile.distortion import Distortion
from referee.profile.measuring import measure
from referee.profile.wording import advice, headline
from tests.profile.cameras import SIZE_PX, ordinary, photo_of, wide

pytestmark = pytest.mark.slow


def test_a_wide_lens_is_recovered():
    lens, profile = wide().film.camera.lens, wide().measurement.profile
    line_px = lens.bend(np.linspace([100, 20], [1180, 20], 21))

    def sag_px(points):
        return np.abs(points[:, 1] - np.polyval(np.polyfit(*points.T, 1), points[:, 0])).max()

    assert sag_px(line_px) > 10
    assert sag_px(profile.undistortion(SIZE_PX).to_straight(line_px)) < 1.5


def test_an_ordinary_lens_is_left_alone_and_its_resolution_measured():
    profile = ordinary().measurement.profile
    assert profile.distortion == Distortion()
    assert profile.undistortion(SIZE_PX) is None
    assert profile.px_per_mm == pytest.approx(ordinary().film.camera.px_per_mm, rel=0.08)


def test_pens_are_named_and_poor_ones_settle_less():
    good, poor = wide().measurement, ordinary().measurement
    assert [(pen.name, pen.transfers) for pen in good.profile.pens] == [("purple", "well"), ("red", "well")]
    assert [pen.transfers for pen in poor.profile.pens] == ["faintly", "badly"]
    assert poor.profile.closest_call_mm > good.profile.closest_call_mm
    assert f"{good.profile.closest_call_mm:g} mm" in headline(good)
    assert "poor-transfer" in advice(poor).keys() - advice(good).keys()


@pytest.mark.parametrize("pens", [0, 1])
def test_only_the_pens_that_were_tried_are_reported(pens):
    card, times_s = card_film(wide().film, pens)
    measurement = measure([find_card(photo_of(next(card.frames(times_s))))])
    assert len(measurement.profile.pens) == pens
    assert "few-pictures" in advice(measurement)
    assert ("no-pens" in advice(measurement)) == (not pens)


def test_a_blurred_picture_settles_less_and_says_why():
    blurred = measure([find_card(photo_of(cv2.GaussianBlur(wide().cards[0], (0, 0), 2.0)))])
    assert blurred.profile.closest_call_mm > wide().measurement.profile.closest_call_mm
    assert "blurred" in advice(blurred).keys() - advice(wide().measurement).keys()


def test_mirrored_and_turned_pictures_measure_the_same():
    changed = [np.rot90(pixels) if n % 2 else pixels[:, ::-1] for n, pixels in enumerate(wide().cards)]
    profile = measure(find_card(photo_of(np.ascontiguousarray(pixels))) for pixels in changed).profile
    assert profile.distortion.percent == pytest.approx(wide().measurement.profile.distortion.percent, abs=1)
    assert [pen.transfers for pen in profile.pens] == ["well", "well"]


def test_pictures_of_two_shapes_are_refused():
    cropped = find_card(photo_of(np.ascontiguousarray(wide().cards[0][:, 160:-160])))
    with pytest.raises(UsageError, match="1280 × 720 and 960 × 720"):
        measure([wide().detections[0], cropped])


def test_a_film_gives_each_place_of_rest_once():
    first, passing, second = wide().cards[:3]
    seen = list(detect_in_film(enumerate([first, first, first, passing, second, second, first, first])))
    assert [each.distance_mm(wide().detections[n]) for each, n in zip(seen, (0, 2), strict=True)] == [0, 0]
