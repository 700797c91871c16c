import cv2
import numpy as np
import pytest

from calibration.render import play_game
from calibration.render.several import shoot_together
from referee.common.errors import UsageError
from referee.photo import load_photo
from referee.photo.reading import NO_HINTS, Hints
from referee.vision import read
from referee.vision.sheet.framing import frame_sheets
from tests.vision.photos import rendered, rgb


def test_every_sheet_on_a_table_is_found_in_reading_order():
    sheets = shoot_together(3, [play_game(seed) for seed in (1, 2, 3)], columns=2)
    _, found = frame_sheets(load_photo(sheets[0].jpeg), NO_HINTS)
    middles = [np.mean(sheet.truth["corners_px"], axis=0) for sheet in sheets]
    np.testing.assert_allclose([framing.corners_px.mean(0) for framing in found], middles, atol=5)


def test_one_sheet_is_not_taken_for_its_two_halves():
    photo = load_photo(rendered(13).jpeg)
    assert frame_sheets(photo, NO_HINTS)[1] == []
    with pytest.raises(UsageError, match="no sheet 2"):
        read(photo, Hints(sheet=1))


def test_two_sheets_on_a_flat_dark_ground_are_both_found():
    pages = [cv2.resize(rgb(rendered(seed, "scan")), (840, 1188), interpolation=cv2.INTER_AREA) for seed in (11, 13)]
    picture = np.hstack([np.pad(page, ((80, 80), (60, 60), (0, 0)), constant_values=20) for page in pages])
    assert len(frame_sheets(load_photo(picture), NO_HINTS)[1]) == 2
