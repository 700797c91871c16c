"""Whether another sheet lies beside the one that is ruled on."""

import cv2
import numpy as np
import shapely

from referee.game.board import Doubt
from referee.photo import Photo
from referee.vision.sheet import find_sheet
from referee.vision.sheet.framing import Framing

MOST_SHARE = 0.42  # of the picture; a larger sheet leaves no room for another
SEARCH_PX = 1000
SECOND_SHEET = Doubt(
    "second-sheet",
    "There seems to be another sheet in the photo. Only one was ruled on: take one photo of each.",
    unsettles=False,
)


def has_second_sheet(photo: Photo, framing: Framing) -> bool:
    """Paint the sheet out in the table's colour, and look for one of about its size."""
    first = shapely.Polygon(framing.edge_px).convex_hull
    if first.area > MOST_SHARE * shapely.Polygon(framing.picture_px).area:
        return False
    pixels = photo.halved(int(np.log2(max(photo.pixels.shape) / SEARCH_PX))).copy()
    scale = pixels.shape[1] / photo.size_px[0]
    painted = shapely.get_coordinates(first.buffer(0.01 * first.length)) * scale
    columns, rows = np.clip(painted, 0, np.array(pixels.shape[1::-1]) - 1).astype(int).T
    cv2.fillPoly(pixels, [painted.astype(np.int32)], np.median(pixels[rows, columns], axis=0).tolist())
    left, top, right, bottom = np.rint(framing.picture_px[[0, 2]] + 0.5).astype(int).ravel().tolist()
    sheet = find_sheet(Photo(pixels, photo.size_px), (left, top, right, bottom))
    if sheet is None or sum(sheet.seen) < 3:
        return False
    second = shapely.Polygon(sheet.corners_px)
    return bool(0.5 < second.area / first.area < 2 and (second & first).area < 0.2 * first.area)
