"""A screenshot's bars are cut away, and no part of a photo or a scan is."""

import cv2
import numpy as np
import pytest

from referee.photo import Photo
from referee.vision.sheet import trim_borders
from tests.vision.sheet.tabletop import HEIGHT, WIDTH, Pose, as_photo, cover, lay, shoot

PHOTO = shoot(lay(Pose()))


def screenshot(level, left, top):
    pixels = np.pad(PHOTO.pixels, ((top, top), (left, left), (0, 0)), constant_values=level)
    pixels[:40] = (90, 110, 20)
    for row in (30, 80, len(pixels) - 30):
        cv2.putText(pixels, "12:41   Share   Edit   Delete", (20, row), 0, 0.9, (255 - level,) * 3, 2)
    return pixels


@pytest.mark.parametrize("level", [0, 30, 255])
@pytest.mark.parametrize(("left", "top"), [(0, 301), (35, 250), (450, 101)])
def test_bars_and_buttons(level, left, top):
    pixels, box = screenshot(level, left, top), (left, top, left + WIDTH, top + HEIGHT)
    assert trim_borders(as_photo(pixels)) == box
    sent_on = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_COLOR)
    assert trim_borders(as_photo(sent_on)) == pytest.approx(box, abs=1)


def test_the_box_is_at_full_size():
    assert trim_borders(Photo(screenshot(0, 0, 200), (1200, 2400))) == (0, 400, 1200, 2000)


def test_a_photo_is_whole():
    assert trim_borders(PHOTO) == (0, 0, WIDTH, HEIGHT)


def test_a_clean_scan_with_a_frame_is_whole():
    pixels = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    cv2.rectangle(pixels, (40, 80), (560, 740), (0, 0, 0), 3)
    pixels[90:730:3, 50:550:4] = 0
    assert trim_borders(as_photo(pixels)) == (0, 0, WIDTH, HEIGHT)


def test_a_burnt_out_half_is_kept():
    pixels = PHOTO.pixels.copy()
    pixels[: HEIGHT // 2] = 255
    assert trim_borders(as_photo(pixels)) == (0, 0, WIDTH, HEIGHT)


def test_a_sheet_slightly_askew_on_a_flat_background_is_not_cut():
    pixels = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    pixels[:] = np.where(cover([[30, 50], [570, 60], [560, 770], [20, 760]]) > 0.5, shoot(pixels + 230).pixels, 0)
    assert trim_borders(as_photo(pixels)) == (0, 0, WIDTH, HEIGHT)
