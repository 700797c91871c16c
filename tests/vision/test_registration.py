"""A nearer photo is placed on the sheet, whatever lies beyond the sheet's edge."""

from functools import cache

import cv2
import numpy as np
import pytest

from referee.photo import load_photo
from referee.photo.reading import NO_HINTS
from referee.photo.sheetmap import project
from referee.vision.ink.segmentation import segment_sheet
from referee.vision.sheet.framing import box_corners, frame_photo, homography
from referee.vision.shots.registration import place_photo
from tests.vision.photos import rendered
from tests.vision.sheet.tabletop import WHITE, WHITE_DESK, WOOD, cloth, shoot

pytestmark = pytest.mark.slow

GAME, OTHER = 16, 13  # seeds; the first has whole shapes near its first corner
SHAPE, SPAN_MM = (720, 720), 120
TABLES = {
    "wood": cv2.resize(np.random.default_rng(1).uniform(0.6, 1.4, (4, 90)), SHAPE)[..., None] * WOOD,
    "white": WHITE_DESK,
    "spots": cloth("spots", 40, WHITE, (120, 50, 30), 20, SHAPE),
    "gingham": cloth("gingham", 70, WHITE, (50, 50, 190), 10, SHAPE),
    "white spots": cloth("spots", 40, (70, 40, 30), (250, 250, 250), 0, SHAPE),
}


@cache
def segmented(seed):
    photo = load_photo(rendered(seed).jpeg)
    framing = frame_photo(photo, NO_HINTS)
    return photo, framing, segment_sheet(photo, framing)


def close_up(seed, table, beyond_mm):
    """A photo of a corner of the sheet that reaches so far beyond two sides, and its map to millimetres."""
    photo, framing, _ = segmented(seed)
    square = box_corners(0, 0, *[SPAN_MM + max(beyond_mm)] * 2) - beyond_mm + [[2, -3], [1, 2], [-3, 1], [0, -2]]
    to_mm = homography(box_corners(0, 0, *SHAPE), np.roll(square, 1, axis=0))
    to_px = framing.sheet_map.planes[0] @ to_mm
    seen = cv2.warpPerspective(photo.pixels, to_px, SHAPE, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC)
    edge = project(np.linalg.inv(to_px), framing.edge_px).astype(np.int32)
    paper = cv2.fillPoly(np.zeros(SHAPE, np.float32), [edge], 1)[..., None]
    shadow = 1 - 0.5 * cv2.GaussianBlur(paper, (0, 0), 6)[..., None]
    return shoot(seen * paper + np.multiply(table, shadow) * (1 - paper)), to_mm


@pytest.mark.parametrize(
    ("table", "beyond_mm"),
    [("white", (6, 8)), ("spots", (30, -15)), ("gingham", (25, 25))],
)
def test_table_along_one_or_two_sides(table, beyond_mm):
    near, to_mm = close_up(GAME, TABLES[table], beyond_mm)
    inner = box_corners(250, 250, 470, 470)
    found = place_photo(near, segmented(GAME)[2])
    assert found is not None
    np.testing.assert_allclose(project(found, inner), project(to_mm, inner), atol=0.5)


@pytest.mark.parametrize("table", ["wood", "white spots"])
def test_another_sheet_on_the_same_table_is_refused(table):
    assert place_photo(close_up(GAME, TABLES[table], (6, 8))[0], segmented(OTHER)[2]) is None
