"""Every sheet on a table. Smooth regions that hold ink say where to look, and each is sought with the rest hidden."""

import cv2
import numpy as np
import shapely

from referee.photo import Photo
from referee.vision.sheet.borders import Box
from referee.vision.sheet.find import find_sheet
from referee.vision.sheet.sheet import SheetOutline
from referee.vision.sheet.view import View, contrast, make_view, to_lightness, to_tones

_SMOOTH = 0.05  # the most that the tones of paper change over three pixels of the view
_LEAST_SHARE = 0.012  # of the picture, for a half of a sheet: a smaller one has too few pixels to be read
_SOLIDITY = 0.85  # of its convex hull, unlike the table between sheets
_INK_DEPTH, _LEAST_INK = 0.1, 0.002  # how much darker ink is, and the share of a sheet that it covers
_FOLD_PX = 2.5  # regions that are parted by no more than twice this are the halves of one sheet
_MOST_SHARE = 0.42  # of the picture; a larger sheet leaves no room for another
_UNLIKE = 3  # times in area; a smaller thing is a label or a card
_SEARCH_PX = 2000


def _inked_regions(view: View) -> list[shapely.Polygon]:
    """The hulls, in the photo's pixels, of the smooth and convex regions that hold ink."""
    step = cv2.morphologyEx(to_tones(cv2.blur(view.ground, (2, 2))), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    smooth = cv2.erode((contrast(step) < _SMOOTH).view(np.uint8), np.ones((2, 2), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
    ink, hulls = to_lightness(view.ground) - to_lightness(view.pixels) > _INK_DEPTH, []
    for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > _LEAST_SHARE * labels.size):
        own, area = labels == label, stats[label, cv2.CC_STAT_AREA]
        hull = shapely.MultiPoint(cv2.convexHull(cv2.findNonZero(own.view(np.uint8)))[:, 0]).convex_hull
        if area > _SOLIDITY * hull.area and (ink & own).sum() > _LEAST_INK * area:
            hulls.append(hull.buffer(_FOLD_PX, quad_segs=1))
    wholes = [whole.convex_hull for whole in shapely.get_parts(shapely.union_all(hulls))]
    return [shapely.transform(whole, lambda index: view.to_px(index - view.half_size + 0.5)) for whole in wholes]


def _hiding(photo: Photo, regions: list[shapely.Polygon]) -> Photo:
    """The photo with these regions painted out, each in the colour of the table round it."""
    pixels = photo.halved(int(np.log2(max(photo.pixels.shape) / _SEARCH_PX))).copy()
    for region in regions:
        edge = shapely.get_coordinates(region.buffer(0.004 * region.length)) * pixels.shape[1] / photo.size_px[0]
        columns, rows = np.clip(edge, 0, np.array(pixels.shape[1::-1]) - 1).astype(int).T
        cv2.fillPoly(pixels, [edge.astype(np.int32)], np.median(pixels[rows, columns], axis=0).tolist())
    return Photo(pixels, photo.size_px)


def _region(sheet: SheetOutline) -> shapely.Polygon:
    return shapely.Polygon(sheet.corners_px)


def find_sheets(photo: Photo, box_px: Box, first: SheetOutline | None) -> list[SheetOutline]:
    """The sheets in reading order if there are several, or else none. `first` is what `find_sheet` makes of it all."""
    view, picture = make_view(photo, box_px), shapely.box(*box_px)
    regions, sheets = _inked_regions(view) if view else [], []
    for region in regions if len(regions) > 1 else ():
        left, top, right, bottom = map(round, (region.buffer(0.04 * region.length).envelope & picture).bounds)
        sheet = find_sheet(_hiding(photo, [r for r in regions if r is not region]), (left, top, right, bottom))
        if sheet and (_region(sheet) & region).area > 0.6 * _region(sheet).area:
            sheets.append(sheet)
    sheets = sheets or ([first] if first else [])
    # Sheets that touch, or lie on a table as white as they are, make no region of their own.
    while sheets and _region(sheets[0]).area < _MOST_SHARE * picture.area:
        known = [_region(sheet) for sheet in sheets]
        more = find_sheet(_hiding(photo, known), box_px)
        if not more or sum(more.seen) < 3 or not 0.5 < _region(more).area / known[0].area < 2:
            break
        if (_region(more) & shapely.union_all(known)).area > 0.2 * _region(more).area:
            break
        sheets.append(more)
    largest = max((_region(sheet).area for sheet in sheets), default=0)
    sheets = [sheet for sheet in sheets if _region(sheet).area > largest / _UNLIKE]
    return _in_reading_order(sheets) if len(sheets) > 1 else []


def _in_reading_order(sheets: list[SheetOutline]) -> list[SheetOutline]:
    """Row by row. A row is the highest sheet, and those whose middles are above its lowest corner."""
    if not sheets:
        return []
    foot = min(sheets, key=lambda sheet: sheet.corners_px[:, 1].mean()).corners_px[:, 1].max()
    row = [sheet for sheet in sheets if sheet.corners_px[:, 1].mean() < foot]
    rest = _in_reading_order([sheet for sheet in sheets if sheet not in row])
    return sorted(row, key=lambda sheet: sheet.corners_px[:, 0].mean()) + rest
