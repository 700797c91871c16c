"""Photos, frames and events through a profile: better rulings, in the input's own pixels."""

from functools import cache

import cv2
import numpy as np
import pytest

import referee
from calibration.marking import mark_game
from calibration.render.scene import centre
from referee.common.errors import UsageError
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, Hints
from referee.profile import Profile, save_profile
from referee.profile.distortion import Distortion
from referee.profile.reading import UndistortedPhoto, undistorted
from tests.profile.cameras import SIZE_PX, ordinary, photo_of, wide

pytestmark = pytest.mark.slow

PROFILE = Profile(SIZE_PX, Distortion(0.2), 3.0, 0.5)


@cache
def look():
    return undistorted(photo_of(wide().game[0]), wide().measurement.profile)


def furthest_px(points, others):
    return np.linalg.norm(np.array(points)[:, None] - others, axis=2).min(1).max()


def test_a_profile_measures_the_sheet_better_and_answers_in_the_photo_s_pixels(tmp_path):
    (pixels, truth), path = wide().game, save_profile(wide().measurement.profile, tmp_path / "wide.json")
    verdict = referee.judge(pixels[..., ::-1], profile=path)
    assert not mark_game(truth, verdict).faults
    assert furthest_px(truth["corners_px"], verdict.sheet.corners_px) < 4
    assert furthest_px([shot["dot_px"] for shot in truth["shots"]], [shot.dot_px for shot in verdict.shots]) < 1.5

    def worst_mm(reading):
        """Of the distances between dots and marks, as measured on the sheet."""
        seen = reading.sheet_map.to_mm([shot[key] for shot in truth["shots"] for key in ("dot_px", "mark_px")])
        real = np.array([centre(blot) for s in wide().film.timeline.games[0].scene.shots for blot in (s.dot, s.mark)])
        return np.abs(np.subtract(*(np.linalg.norm(each[:, None] - each, axis=2) for each in (seen, real)))).max()

    assert worst_mm(look().read(NO_HINTS)) < 0.5 * worst_mm(UndistortedPhoto(look().photo, None).read(NO_HINTS))


def test_hints_and_pictures_take_the_photo_as_it_was_taken():
    truth = wide().game[1]
    reading = look().read(Hints(corners_px=tuple(map(tuple, truth["corners_px"]))))
    assert furthest_px(truth["corners_px"], reading.corners_px) < 0.1
    for shot in truth["shots"]:
        patch = reading.sheet_map.flatten(look().photo, reading.sheet_map.to_mm(shot["dot_px"]) - 3, (6, 6), 4).min(2)
        assert patch[12, 12] < 0.7 * np.median(patch)


def test_a_spot_is_given_and_answered_in_the_photo_s_pixels():
    shot = next(shot for shot in wide().game[1]["shots"] if shot["ruling"] == "hit")
    spot = look().read_spot(shot["mark_px"], NO_HINTS)
    assert furthest_px([shot["mark_px"]], spot.sheet_map.to_px([spot.mark.centre_mm])) < 2
    with pytest.raises(UsageError, match="outside the photo"):
        look().read_spot((5000, 10), NO_HINTS)


def test_a_photo_from_another_camera_is_read_without_the_profile_and_says_so():
    other = undistorted(photo_of(ordinary().game[0]), wide().measurement.profile)
    assert other.straight is other.photo
    warning = other.read(NO_HINTS).doubts[0]
    assert warning.code == "profile-unused"
    assert "edges" in warning.message


def test_another_size_is_used_and_other_proportions_are_not():
    pixels = wide().game[0]
    for same in (cv2.resize(pixels, (960, 540)), np.ascontiguousarray(np.rot90(pixels))):
        assert undistorted(photo_of(same), wide().measurement.profile).undistortion
    (warning,) = undistorted(photo_of(pixels[:, :960]), PROFILE).doubts
    assert "960 × 720" in warning.message


def test_frames_reduced_photos_and_points_are_straightened_alike():
    frame, dot_px = cv2.circle(np.zeros((720, 1280, 3), np.uint8), (1100, 120), 4, (255,) * 3, -1), (1100, 120)

    def middle(pixels):
        return np.argwhere(pixels[..., 0] > 127).mean(0)[::-1]

    lens, doubled = PROFILE.undistortion(SIZE_PX), PROFILE.undistortion((2560, 1440))
    straight_px = lens.to_straight(dot_px)
    assert middle(lens.straighten(frame, cv2.INTER_LINEAR)) == pytest.approx(straight_px, abs=0.4)
    assert lens.to_input(straight_px) == pytest.approx(dot_px, abs=0.01)
    large = UndistortedPhoto(Photo(frame, (2560, 1440)), doubled).straight
    assert middle(large.pixels) / large.scale == pytest.approx(doubled.to_straight((2200, 240)), abs=1.5)
